"""What the pretend libraries share, and ways for a snippet to see who else is on its card."""

import ctypes
import os
import time
from pathlib import Path

_STATE = Path(__file__).with_name("state")


def log_import(name, seconds):
    """`seconds` is about what the real library takes."""
    time.sleep(seconds if os.environ.get("CUDA_PRETEND_SLOW") else 0)
    # Through C, or the log would count among what a snippet has read.
    call("pretendLog", os.fsencode(f"{_STATE}/imports-{name}"))


def call(function, *arguments):
    """The driver's error code."""
    try:
        return getattr(ctypes.CDLL("libcuda.so.1"), function)(*arguments)
    except OSError:
        return 35


def make_context():
    if call("cuInit", 0):
        raise RuntimeError("No CUDA GPUs are available")
    if call("cuDevicePrimaryCtxRetain", None, 0):
        raise RuntimeError("CUDA-capable device(s) is/are busy or unavailable")


def take_all_memory():
    make_context()
    if call("cuMemAlloc_v2", None, 0):
        raise MemoryError("the card is full")


def company(at_least=0, seconds=0.0):
    """Stay on the card until that many others have come, and that long. Gives the most seen."""
    make_context()
    own = _STATE / f"on-{os.environ['CUDA_VISIBLE_DEVICES'][0]}" / str(os.getpid())
    own.mkdir(parents=True)
    most, end = 0, time.monotonic() + seconds
    while most < at_least or time.monotonic() < end:
        most = max(most, len(list(own.parent.iterdir())) - 1)
        time.sleep(0.005)
    if not at_least:  # Otherwise the others may not have seen this one yet.
        own.rmdir()
    return most
