"""Calls the site's own scripts in an embedded engine, with no Node.js.

Maps and verdicts are made both here and in a reader's browser. This way each is written once.
"""

import json
import threading
from pathlib import Path
from typing import TypeVar

import msgspec

_ASSETS = Path(__file__).parents[1] / "assets"
_Returned = TypeVar("_Returned")
# An interpreter belongs to the thread that made it.
_local = threading.local()


def call_javascript(
    module: str, function: str, *arguments: object, returns: type[_Returned]
) -> _Returned:
    """Call a function that a module in assets/ exports. Values travel as JSON."""
    if not hasattr(_local, "interpreter"):
        import dukpy  # It is slow to import, and few sites have maps or exercises.

        _local.interpreter = dukpy.JSInterpreter()
        _local.interpreter.loader.register_path(_ASSETS)
    _local.interpreter.evaljs(f"import({json.dumps(module)}).then((m) => globalThis.loaded = m); 0")
    call = f"loaded.{function}(...JSON.parse(dukpy.values))"
    values = msgspec.json.encode(arguments).decode()
    return msgspec.convert(_local.interpreter.evaljs(call, values=values), returns)
