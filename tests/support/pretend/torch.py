"""A PyTorch that makes a context for the device "cuda", and otherwise needs no driver."""

import multiprocessing  # noqa: F401 (as the real one does)
from types import SimpleNamespace

import pretend

pretend.log_import("torch", 2)
cuda = SimpleNamespace(is_available=lambda: not pretend.call("cuInit", 0))


def ones(count, device="cpu"):
    if device == "cuda":
        pretend.make_context()
    return f"{count} ones on {device}"
