"""Runs Numba's CUDA kernels on the emulator, from the LLVM IR that Numba itself compiles.

Numba's own arrays, streams and dispatcher stay in place. Only what lies under them is replaced: the
driver's functions (driver.py), and the step from IR to a launch (kernels.py, translation.py).
"""

import functools
import importlib.machinery
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

# With this folder first on its path, a Python calls install() when it imports Numba.
PATH = Path(__file__).with_name("path")
# Names a file that is made when a program imports numba.cuda, unless it asks for Numba's simulator.
# The file is empty if the emulator has taken over, and otherwise says what to install.
MARKER_VARIABLE = "KERNELDOCS_NUMBA_MARKER"
_SIMULATOR = "NUMBA_ENABLE_CUDASIM"


@functools.cache
def what_is_missing() -> str:
    """What the emulator needs to run Numba's kernels and lacks here, and how to get it."""
    # Only a program that uses numba.cuda needs these.
    from importlib.metadata import version

    from kerneldocs.system.compiler import HOW_TO_GET, find_compiler

    if not importlib.util.find_spec("numba_cuda"):
        return "Numba's kernels need the package numba-cuda; install kerneldocs[numba]"
    if tuple(map(int, version("numpy").split(".")[:2])) >= (2, 5):
        return "numba-cuda compiles nothing under NumPy 2.5 or later; install kerneldocs[numba]"
    return "" if find_compiler() else f"Numba's kernels need a C++ compiler; {HOW_TO_GET}"


def install() -> None:
    """Call before Numba is imported. A program that asks for Numba's simulator still gets it."""
    sys.meta_path.insert(0, _AfterImport())


class _AfterImport:
    """Has numba.cuda imported as usual, and then replaces what needs a GPU."""

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name != "numba.cuda":
            return None
        if (
            os.environ.get(_SIMULATOR, "0") != "0"
            or sys.modules["numba.core.config"].ENABLE_CUDASIM
        ):
            return None
        missing = what_is_missing()
        if marker := os.environ.get(MARKER_VARIABLE):
            Path(marker).write_text(missing, "utf-8")
        if missing:
            raise ImportError(missing)
        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(name)
        execute = spec.loader.exec_module

        def execute_and_replace(module: ModuleType) -> None:
            execute(module)
            _take_over()

        spec.loader.exec_module = execute_and_replace
        return spec  # type: ignore[no-any-return]


def _take_over() -> None:
    from numba.cuda.core import config

    from kerneldocs.emulator.numba_front import driver, kernels

    # They warn of a GPU's speed, of which the emulator knows nothing.
    config.CUDA_LOW_OCCUPANCY_WARNINGS = config.CUDA_WARN_ON_IMPLICIT_COPY = 0
    driver.install()
    kernels.install()
