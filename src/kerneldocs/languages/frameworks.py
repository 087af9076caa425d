"""The Python libraries that reach CUDA.

Every Python snippet imports the list of names, so the rules live apart, in routes.py.
"""

# The route of each module that the emulator can stand in for.
EMULATED = {"cupy": "cupy", "cupyx": "cupy", "numba.cuda": "numba"}
# The frameworks have no emulator, and each is a route of its own name. These take a GPU
# wherever they find one.
EAGER = frozenset((
    "triton", "jax", "tensorflow", "tinygrad", "warp", "pycuda", "cuda.bindings", "cuda.core",
    "cudf", "cuml", "cugraph",
))  # fmt: skip
# These stay on the CPU unless the code asks for a GPU.
ON_REQUEST = frozenset(("torch", "taichi", "paddle", "onnxruntime"))
FRAMEWORKS = EAGER | ON_REQUEST
