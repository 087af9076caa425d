"""Tells, from inside a program, what it has done with CUDA."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Callable


def note_card_use(note: Callable[[str, str], None]) -> None:
    if _has_context():
        note("context", "")
    # The library may be broken, which the probe then explains.
    with contextlib.suppress(Exception):
        if "cupy" in sys.modules:
            # runtimeGetVersion() would give the version that was linked into the wheel.
            note("runtime", str(sys.modules["cupy"].cuda.get_local_runtime_version()))
        elif "numba.cuda" in sys.modules:
            major, minor = sys.modules["numba.cuda"].runtime.get_version()
            note("runtime", str(1000 * major + 10 * minor))


def has_started_cuda() -> bool:
    """Whether a fork of this process can no longer use the card."""
    driver = _loaded_driver()
    if driver is None or driver.cuDeviceGetCount(ctypes.byref(ctypes.c_int())):
        return False
    if (child := os.fork()) == 0:
        os._exit(bool(driver.cuInit(0)))
    return os.waitpid(child, 0)[1] != 0


def _has_context() -> bool:
    """That the driver is loaded, or even started, says nothing."""
    if (driver := _loaded_driver()) is None:
        return False
    count, flags, active = (ctypes.c_int() for _ in range(3))
    current = ctypes.c_void_p()
    with contextlib.suppress(AttributeError):
        driver.cuDeviceGetCount(ctypes.byref(count))
        for device in range(count.value):
            driver.cuDevicePrimaryCtxGetState(device, ctypes.byref(flags), ctypes.byref(active))
            if active.value:
                return True
        # PyCUDA makes contexts of its own.
        driver.cuCtxGetCurrent(ctypes.byref(current))
    return bool(current.value)


def _loaded_driver() -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD)
    except OSError:
        return None
