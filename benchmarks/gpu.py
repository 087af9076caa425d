"""Cold builds on a card against markdown-exec or, with no card, on a pretend one."""

import importlib.util
import os
import re
import shlex
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rows import Row
from benchmarks.site import WAYS, build, site_of
from kerneldocs.model.errors import Unavailable
from kerneldocs.system import nvidia

REPEATS = 3
# On an H100: the part of making a context that cannot overlap with another's.
CONTEXT_SECONDS = 0.07


@dataclass(frozen=True)
class Work:
    name: str
    count: int
    # The module or command that it needs.
    needs: str
    # NUMBER makes each snippet another.
    code: str
    goal: float

    def snippets(self) -> list[str]:
        return [self.code.replace("NUMBER", str(n)).strip() for n in range(2, 2 + self.count)]


KERNELS = Work(
    "CuPy snippets that each compile kernels",
    32,
    "cupy",
    """
import cupy as cp

source = 'extern "C" __global__ void fill(int* out) { out[threadIdx.x] = NUMBER * threadIdx.x; }'
out = cp.empty(8, cp.int32)
cp.RawKernel(source, "fill")((1,), (8,), (out,))
print("result", cp.ElementwiseKernel("int32 x", "int32 y", "y = x + NUMBER", "shift")(out))
""",
    0.6,
)
TORCH = Work(
    "PyTorch snippets",
    16,
    "torch",
    'import torch\n\nprint("result", torch.ones(NUMBER, device="cuda"))',
    1,
)
ONE_LINE = Work(
    "CuPy snippets of one line",
    32,
    "cupy",
    'import cupy as cp\n\nprint("result", (cp.arange(1000) * NUMBER).sum())',
    2,
)
PROGRAMS = Work(
    "CUDA C++ programs",
    16,
    "nvcc",
    """
#include <cstdio>
__global__ void show() { printf("result %d\\n", NUMBER); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
""",
    0.2,
)


def page_of(root: Path, way: str, work: Work, plugins: str = "") -> Path:
    header, usual = WAYS[way]
    snippets = work.snippets()
    if work.needs == "nvcc" and way == "kerneldocs":
        header = "cuda run"
    elif work.needs == "nvcc":
        header = header.replace("python", "bash")
        nvcc = shlex.join(
            [*nvidia.nvcc_command(nvidia.card()), *nvidia.architecture_flags(nvidia.card())]
        )
        snippets = [f"cat > a.cu <<'END'\n{code}\nEND\n{nvcc} a.cu && ./a.out" for code in snippets]
    return site_of(
        root, plugins or usual, ["\n".join(f"```{header}\n{code}\n```\n" for code in snippets)]
    )


def cold_seconds(site: Path, **variables: str) -> float:
    """With empty kernel caches too."""
    with tempfile.TemporaryDirectory() as caches:
        empty = {"CUPY_CACHE_DIR": f"{caches}/cupy", "CUDA_CACHE_PATH": f"{caches}/driver"}
        return build(site, cold=True, KERNELDOCS_DEVICE="gpu", **empty, **variables).seconds


def results_in(site: Path) -> list[str]:
    """The lines that the snippets printed. Their code has a quote before the word."""
    return re.findall(r">(result [^<\n]+)", (site / "site/page0/index.html").read_text("utf-8"))


def is_installed(name: str) -> bool:
    try:
        return bool(nvidia.nvcc() if name == "nvcc" else importlib.util.find_spec(name))
    except Unavailable:
        return False


def against_markdown_exec(root: Path, works: tuple[Work, ...]) -> Iterator[Row]:
    for work in works:
        if not is_installed(work.needs):
            print(f"{work.name}: not measured, as {work.needs} is not installed", file=sys.stderr)
            continue
        sites = [page_of(root, way, work) for way in ("kerneldocs", "markdown-exec")]
        # In turns, since a machine's speed drifts.
        times = [[cold_seconds(site) for site in sites] for _ in range(REPEATS)]
        ours, peer = map(statistics.median, zip(*times, strict=True))
        if not all(len(results_in(site)) == work.count for site in sites):
            sys.exit(f"{work.name}: a page lacks some of its outputs")
        yield Row(
            f"{work.count} {work.name}", ours, "markdown-exec", peer, "s", "at most", work.goal
        )


def against_the_least_possible(root: Path) -> Iterator[Row]:
    """A process for each snippet needs a context for each, one import, and the build itself."""
    if importlib.util.find_spec("tests") is None:  # A bundle holds no pretend card.
        sys.exit("there is no GPU here")
    from tests.support.pretend_card import pretend_card

    card = pretend_card(root / "card") | {"CUDA_PRETEND_SLOW": "1"}
    python = shlex.join(
        ["env", *(f"{name}={value}" for name, value in card.items()), sys.executable]
    )
    for work, import_seconds, how, variables in (
        (ONE_LINE, 0.4, "", card),
        (ONE_LINE, 0.4, ", `--via`", {"KERNELDOCS_VIA": python}),
        (TORCH, 2, "", card),
    ):
        # The pretend costs are pauses, so a small machine can stand in for one with eight cores.
        site, plain = (
            page_of(root, "kerneldocs", work, "[search, kerneldocs: {jobs: 8}]"),
            page_of(root, "plain", work),
        )
        times = [(cold_seconds(site, **variables), build(plain).seconds) for _ in range(REPEATS)]
        ours, bare = map(statistics.median, zip(*times, strict=True))
        least = bare + import_seconds + work.count * CONTEXT_SECONDS
        name = f"Pretend card: {work.count} {work.name}{how}"
        yield Row(name, ours, "no plugin, one import and the contexts", least, "s", "at most", 1.25)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        if nvidia.card_count():
            print(f"{nvidia.card().origin().place}, {os.cpu_count()} cores", file=sys.stderr)
            yield from against_markdown_exec(Path(folder), (KERNELS, TORCH, ONE_LINE, PROGRAMS))
        else:
            yield from against_the_least_possible(Path(folder))
