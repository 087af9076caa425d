"""Fails, with the reason, if the named library cannot use a card."""

import importlib
import sys

name = sys.argv[1]
library = importlib.import_module("numba.cuda" if name == "numba" else name)
# The first two compile and launch a kernel, which a half-installed toolkit cannot.
if name == "cupy":
    library.arange(2).get()
elif name == "numba":
    numpy = importlib.import_module("numpy")
    try:
        library.jit(lambda: None)[1, 1]()
    except AttributeError as error:
        if error.obj is not numpy:
            raise
        sys.exit(f"numba-cuda compiles nothing under NumPy {numpy.__version__}; install numpy<2.5")
    library.synchronize()
elif (
    (name == "torch" and not library.cuda.is_available())
    or (name == "jax" and library.default_backend() == "cpu")
    or (name == "tensorflow" and not library.config.list_physical_devices("GPU"))
):
    sys.exit("it finds no GPU; install a build of it for this driver's CUDA")
