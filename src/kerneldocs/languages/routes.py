"""The routes by which a program reaches a GPU, as its code and its errors show them."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from kerneldocs.languages.comments import without_comments
from kerneldocs.languages.frameworks import FRAMEWORKS, ON_REQUEST
from kerneldocs.model.program import TOOLKIT, Program
from kerneldocs.model.result import Failure

# NVIDIA's commands that work only with a card, and those that need none.
GPU_TOOLS = (
    "nvidia-smi", "ncu", "nsys", "compute-sanitizer", "cuda-gdb", "cuda-memcheck", "nvprof",
)  # fmt: skip
TOOLKIT_TOOLS = ("cuobjdump", "nvdisasm", "ptxas", "cu++filt", "nvprune", "fatbinary", "nvlink")
# Only NVIDIA's nvcc can answer these, and it needs no card to.
NVCC_QUESTIONS = frozenset((
    "-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin", "-optix-ir", "--optix-ir",
    "-ltoir", "--ltoir", "-cuda", "--cuda", "-E", "--preprocess", "-M", "--generate-dependencies",
    "-MM", "--generate-nonsystem-dependencies", "-dryrun", "--dryrun", "-h", "--help",
    "-V", "--version", "-arch-ls", "--list-gpu-arch", "-code-ls", "--list-gpu-code",
))  # fmt: skip

_ASKS_FOR_GPU = re.compile(r"cuda|\bgpu\b|accelerator|device_map", re.I)
# How an installed package shows that it takes a GPU on its user's behalf.
_PACKAGE_ASKS = {
    "torch": re.compile(r"torch\.(?:cuda|accelerator)\.is_available\("),
    "jax": re.compile(r"^(?:import|from) jax\b", re.M),
}
_TORCH_HAS_NO_CARD = re.compile(r"not compiled with CUDA|No CUDA GPUs|Found no NVIDIA driver")
_BLAMES_MACHINE = re.compile(r"cuda|gpu|nvidia|driver|accelerator|backend|No module named", re.I)


def route_of(module: str) -> str | None:
    """The GPU library that a dotted name lies in."""
    parts = module.split(".")
    if parts[0] in ("cupy", "cupyx"):
        return "cupy"
    if parts[:2] == ["numba", "cuda"]:
        return "numba"
    return next((name for name in (parts[0], ".".join(parts[:2])) if name in FRAMEWORKS), None)


def wanted_routes(imported: Iterable[str], program: Program, more_code: str = "") -> frozenset[str]:
    """Leave out a framework that stays on the CPU, or that only shares a name with a file."""
    own = {Path(source.path.removesuffix("/__init__.py")).stem for source in program.sources[1:]}
    routes = frozenset(imported) - (own & FRAMEWORKS)
    if routes & ON_REQUEST and not _ASKS_FOR_GPU.search(_code(program, more_code)):
        return routes - ON_REQUEST
    return routes


def frameworks_of_run(
    tried: Collection[str], program: Program, own_code: str, installed: Iterable[str], error: str
) -> frozenset[str]:
    """Of the frameworks that a run tried to import, those that it wanted a GPU from.

    `own_code` is that of the project's modules which it loaded, and `installed` are the files that
    it loaded of other packages. Those import frameworks for many reasons, so the bar is higher.
    """
    code = _code(program, own_code)
    named = (name for name in tried if re.search(rf"\b{re.escape(name)}\b", code))
    found = {*wanted_routes(named, program, own_code), *program.gpu_libraries.intersection(tried)}
    found.update(["torch"] if _TORCH_HAS_NO_CARD.search(error) else [])
    undecided = _PACKAGE_ASKS.keys() & (set(tried) - found)
    for file in installed if undecided else ():
        package = file.rpartition("-packages/")[2].partition("/")[0].removesuffix(".py")
        if package in program.imports and package not in FRAMEWORKS:
            text = Path(file).read_text("utf-8", "replace")
            found.update(name for name in undecided if _PACKAGE_ASKS[name].search(text))
    return frozenset(found)


def lacked_gpu(failure: Failure, error: str) -> bool:
    """Whether a framework's run on the CPU may have failed for that reason alone."""
    if failure.kind in ("timeout", "memory"):
        return True
    is_typo = failure.kind != "failure" or failure.exception == "NameError"
    return not is_typo and bool(_BLAMES_MACHINE.search(error))


def command_routes(commands: str) -> frozenset[str]:
    routes = set()
    for name, words in _commands(commands):
        if name in GPU_TOOLS or (name == "nvcc" and NVCC_QUESTIONS.isdisjoint(words)):
            routes.add("cuda")
        elif name in ("nvcc", *TOOLKIT_TOOLS):
            routes.add(TOOLKIT)
    return frozenset(routes)


def toolkit_commands(commands: str) -> list[str]:
    return [name for name, _ in _commands(commands) if name in TOOLKIT_TOOLS]


def _commands(text: str) -> Iterator[tuple[str, list[str]]]:
    """The name and the other words of each simple command, roughly."""
    bare = re.sub(r"""\\\n|'[^'\n]*'|"[^"\n$]*"|(?<!\S)#.*""", " ", text)
    for command in re.split(r"[\n;&|(`]", bare):
        words = re.sub(r"^\s*(?:(?:\w+=\S*|time|do|then)\s+)*", "", command).split()
        if words:
            yield words[0].rstrip(")"), words[1:]


def _code(program: Program, more_code: str) -> str:
    texts = (without_comments(source.text, source.path) for source in program.code)
    return "\n".join([*texts, more_code, *program.args])
