"""Whole `mkdocs build` processes on generated sites, against markdown-exec and no plugin."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rows import Row
from kerneldocs import emulator

SNIPPETS_A_PAGE = 5
SNIPPET_SECONDS = 0.2
REPEATS = 15
# Each way of building: its fence's header, and its plugins.
WAYS = {
    "kerneldocs": ("python run", "[search, kerneldocs]"),
    "markdown-exec": ('python exec="on" source="above" result="text"', "[search, markdown-exec]"),
    "plain": ("python", "[search]"),
}
HEAVY_IMPORTS = {
    "CuPy": "import cupy as cp\n\ncp.arange(4).sum()",
    "Matplotlib": "import matplotlib.pyplot as plt\n\nplt.get_cmap()",
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def sleeping(seconds: float) -> str:
    return f"import time\n\ntime.sleep({seconds})"


def site_of(root: Path, plugins: str, pages: Iterable[str]) -> Path:
    site = Path(tempfile.mkdtemp(prefix="site", dir=root))
    (site / "docs").mkdir()
    (site / "mkdocs.yml").write_text(
        f"site_name: Benchmark\ntheme: material\nplugins: {plugins}\n"
        "markdown_extensions: [pymdownx.superfences]\n"
    )
    for number, text in enumerate(pages):
        (site / "docs" / f"page{number}.md").write_text(f"# Page {number}\n\n{text}")
    return site


def make_site(root: Path, way: str, pages: int, start: str, options: str = "") -> Path:
    """Each snippet begins with the code `start`."""
    header, plugins = WAYS[way]
    texts = (
        "\n".join(
            f"Step {step}.\n\n```{header}{options}\n{start}\n"
            f"for i in range(4):\n    print({page}, {step}, i * i)\n```\n"
            for step in range(SNIPPETS_A_PAGE)
        )
        for page in range(pages)
    )
    return site_of(root, plugins, texts)


def build(site: Path, *, cold: bool = False, **variables: str) -> Cost:
    if cold:
        shutil.rmtree(site / ".cache", ignore_errors=True)
    start = time.perf_counter()
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet"]
    with subprocess.Popen(command, cwd=site, env={**os.environ, **variables}) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"the build of {site.name} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def edit_and_build(site: Path) -> Cost:
    page = site / "docs" / "page10.md"
    page.write_text(page.read_text().replace("i * i", "i * i + 1", 1))
    return build(site)


def one_snippet() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", sleeping(SNIPPET_SECONDS)], check=True)
    return time.perf_counter() - start


def against_peers(root: Path) -> list[Row]:
    ours, peer, plain = (make_site(root, way, 20, sleeping(SNIPPET_SECONDS)) for way in WAYS)
    build(plain)  # Brings Python's own files into the disk cache.
    cold, peer_cold = build(ours, cold=True).seconds, build(peer).seconds
    again, edited = [], []
    for _ in range(REPEATS):
        # Side by side, since a machine's speed drifts by more than these differ.
        rebuilt, bare, after_edit = build(ours), build(plain), edit_and_build(ours)
        work, limit = "Rebuild, nothing changed", ("no plugin", bare.seconds)
        again.append(Row(work, rebuilt.seconds, *limit, "s", "at most", 1.3))
        work = "Rebuild, one snippet edited"
        limit = ("1.3 × no plugin + the snippet", 1.3 * bare.seconds + one_snippet())
        edited.append(Row(work, after_edit.seconds, *limit, "s", "at most", 1))
    first = Row("Cold build, 100 snippets", cold, "markdown-exec", peer_cold, "s", "at most", 0.6)
    return [first, median_row(again), median_row(edited)]


def median_row(rows: list[Row]) -> Row:
    return sorted(rows, key=lambda row: row.ratio)[len(rows) // 2]


def at_scale(root: Path) -> list[Row]:
    small, large = (make_site(root, "kerneldocs", pages, sleeping(0)) for pages in (20, 200))
    rows = []
    for name, cold in (("cold", True), ("again", False)):
        few, many = build(small, cold=cold), build(large, cold=cold)
        work = f"1,000 snippets, {name}"
        rows += [
            Row(f"{work}: time", many.seconds, "100 snippets", few.seconds, "s", "at most", 11),
            Row(
                f"{work}: memory", many.megabytes, "100 snippets", few.megabytes, "MB", "at most", 2
            ),
        ]
    return rows


def with_heavy_imports(root: Path) -> list[Row]:
    rows = []
    for library, start in HEAVY_IMPORTS.items():
        site = make_site(root, "kerneldocs", 20, start)
        build(site)  # Builds the emulator and Matplotlib's list of fonts, if they are missing.
        ours, began = build(site, cold=True, KERNELDOCS_DEVICE="cpu").seconds, time.perf_counter()
        for _ in range(20 * SNIPPETS_A_PAGE):
            variables = {**os.environ, "PYTHONPATH": str(emulator.STANDIN)}
            subprocess.run([sys.executable, "-c", start], env=variables, check=True)
        peer = "the 100 Pythons in turn", time.perf_counter() - began
        rows.append(Row(f"Cold build, 100 that import {library}", ours, *peer, "s", "at most", 0.5))
    return rows


def time_pytest(site: Path, status: int) -> float:
    began, command = time.perf_counter(), [sys.executable, "-m", "pytest", "--kerneldocs"]
    if subprocess.run(command, cwd=site, capture_output=True).returncode != status:
        sys.exit("pytest misjudged the snippets")
    return time.perf_counter() - began


def with_large_inputs(root: Path) -> list[Row]:
    site = make_site(root, "kerneldocs", 1, "open('data.bin', 'rb').read(1)")
    (site / "snippets").mkdir()
    peaks = []
    for megabytes in (1, 200):
        with (site / "snippets/data.bin").open("wb") as data:
            data.truncate(megabytes << 20)
        peaks.append(build(site, cold=True).megabytes)
    memory = Row("A 200 MB data file: memory", peaks[1], "1 MB", peaks[0], "MB", "at most", 1.2)

    page, seconds = site / "docs/page0.md", []
    fence = "```python run order=any tolerance=1e-6\nfor i in range(10000): print(i, i + {})\n```"
    page.write_text(fence.format(0.5))
    subprocess.run([sys.executable, "-m", "kerneldocs", "record"], cwd=site, capture_output=True)
    for fraction, status in ((0.5, 0), (0.25, 1)):
        page.write_text(fence.format(fraction))
        seconds.append(min(time_pytest(site, status) for _ in range(5)))
    work = "pytest, 10,000 rows that all differ"
    return [memory, Row(work, seconds[1], "all agree", seconds[0], "s", "at most", 1.25)]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        parts = against_peers, with_heavy_imports, at_scale, with_large_inputs
        return [row for part in parts for row in part(Path(folder))]
