"""Starts the monitor in every Python that has this folder on its PYTHONPATH."""

import os
import sys

_HERE = os.path.dirname(__file__)
_OUR_PARENT = os.path.normpath(os.path.join(_HERE, *[".."] * 4))

sys.path[:] = [entry for entry in sys.path if entry != _HERE]
# A snippet may start any Python, also one that is too old for our code.
if sys.version_info >= (3, 10):  # noqa: UP036
    # This very copy of kerneldocs, even if another is installed.
    sys.path.insert(0, _OUR_PARENT)
    __import__("kerneldocs")
    del sys.path[0]
    from kerneldocs.languages.scripts import monitor

    monitor.start()

# This file hides any other of its name, which must still run.
_this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = _this
