"""PyTorch, JAX and the like, which reach CUDA by themselves and have no emulator.

Every Python snippet imports the list of names, so the rules live apart, in routes.py.
"""

# These take a GPU wherever they find one.
EAGER = frozenset((
    "triton", "jax", "tensorflow", "tinygrad", "warp", "pycuda", "cuda.bindings", "cuda.core",
    "cudf", "cuml", "cugraph",
))  # fmt: skip
# These stay on the CPU unless the code asks for a GPU.
ON_REQUEST = frozenset(("torch", "taichi", "paddle", "onnxruntime"))
FRAMEWORKS = EAGER | ON_REQUEST
