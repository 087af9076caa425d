"""A CuPy that makes a context, and has next to nothing else."""

from types import SimpleNamespace

import pretend

pretend.log_import("cupy", 0.4)
cuda = SimpleNamespace(get_local_runtime_version=lambda: 12090)


class ndarray(list):
    def __mul__(self, factor):
        return ndarray(factor * each for each in self)

    def get(self):
        return list(self)

    def sum(self):
        return sum(self)


def arange(count):
    pretend.make_context()
    return ndarray(range(count))
