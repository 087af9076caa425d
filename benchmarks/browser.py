"""In Chromium: a repeated Run against nvcc's compile, and the heaviest page against a lesson."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.rows import Row
from kerneldocs.system.nvidia import nvcc

REPOSITORY = Path(__file__).parents[1]
# A plain one, the two slowest, and the slowest of those with counts.
EXERCISES = ("guard", "blur-tile", "tiled-product", "pad-the-tile")
NOTE, LESSON = "archive/cuda-thread-indexing-explained/", "lessons/images/"
ROUNDS = 9

# From the start of the navigation to the frame after the load event.
LOADED = "new Promise(resolve => requestAnimationFrame(() => resolve(performance.now())))"

# From the click to the frame after the verdict, on the page's own clock.
TIMED_RUN = """bench => new Promise((resolve) => {
  const status = bench.querySelector("[role=status]");
  const start = performance.now();
  bench.querySelector("[data-part=run]").click();
  new MutationObserver((_, observer) => {
    if (!/^(Passed|Failed|This cannot)/.test(status.textContent)) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve([status.textContent, performance.now() - start]));
  }).observe(status, { childList: true });
})"""


def measure() -> list[Row]:
    sys.path.insert(0, os.fspath(REPOSITORY / "tests"))
    from support.browser import chromium
    from support.server import serve

    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        build = [sys.executable, "-m", "mkdocs", "build", "-q", "--site-dir", site]
        subprocess.run(build, cwd=REPOSITORY, check=True)
        with serve(site) as url, chromium() as browser:
            rows = [_run(name, browser.new_page(base_url=url), Path(scratch)) for name in EXERCISES]
            return [*rows, _load(browser, url)]


def _load(browser, url: str) -> Row:
    seconds = {NOTE: [], LESSON: []}
    for _ in range(ROUNDS):
        for address, times in seconds.items():
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(url + address)
                times.append(page.evaluate(LOADED) / 1000)
    note, lesson = map(statistics.median, seconds.values())
    return Row("Loading the archived note", note, "a lesson", lesson, "s", "at most", 2)


def _run(name: str, page, scratch: Path) -> Row:
    solution = REPOSITORY / f"snippets/exercises/{name}/solution.cu"
    page.goto(f"exercises/{name}/")
    ours, peer = [], []
    # In turns, so that both meet the same machine. The first round loads the compiler.
    for round_number in range(1 + ROUNDS):
        page.get_by_label("Code editor").fill(f"{solution.read_text()}// {round_number}\n")
        verdict, milliseconds = page.locator("kd-exercise").evaluate(TIMED_RUN)
        assert verdict.startswith("Passed"), verdict
        ours.append(milliseconds / 1000)
        start = time.perf_counter()
        subprocess.run([nvcc(), "-c", solution, "-o", scratch / "kernel.o"], check=True)
        peer.append(time.perf_counter() - start)
    page.close()
    ours_s, peer_s = (statistics.median(times[1:]) for times in (ours, peer))
    return Row(f"Repeated Run of the exercise {name}", ours_s, "nvcc -c", peer_s, "s", "at most", 1)
