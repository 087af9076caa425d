"""What pytest says after the site's tests, in the terminal and in a job's summary on GitHub.

It travels in each test's properties, which also come back from a worker of pytest-xdist.
"""

import os
import shlex
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from natsort import natsorted

from kerneldocs.model.errors import counted
from kerneldocs.model.snippet import Snippet
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.snippet_test import SnippetTest

ANNOTATION, _SUMMARY = "kerneldocs-annotation", "kerneldocs-summary"
_OWED, _NOT_MEASURED = "kerneldocs-owed", "kerneldocs-not-measured"
_PAY = "kerneldocs record --device gpu"


def properties_of(
    snippet: Snippet, site: Site, tester: SnippetTest
) -> Iterator[tuple[str, object]]:
    where = snippet.location
    for what, reasons in {
        "NVIDIA's compilers did not check": tester.unchecked,
        "The emulator's checks were skipped for": tester.not_emulated,
        "The GPU was passed by for": tester.passed_by,
    }.items():
        if where in reasons:
            yield _SUMMARY, (what, reasons[where])
    if snippet in site.owed:
        yield _OWED, (str(where), where.file, snippet.recording)
    for quote in tester.not_measured.get(where, ()):
        yield _NOT_MEASURED, f"{quote.location}: {quote.span}"


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    if hasattr(terminalreporter.config, "workerinput"):
        return  # A worker of pytest-xdist has seen only some of the tests.
    noted: dict[str, list[Any]] = defaultdict(list)
    for outcome in ("passed", "skipped", "failed"):
        for report in terminalreporter.stats.get(outcome, ()):
            for name, note in getattr(report, "user_properties", ()):
                noted[name].append(note)
    for command in noted[ANNOTATION]:
        terminalreporter.write_line(command)
    for (what, why), count in sorted(Counter(map(tuple, noted[_SUMMARY])).items()):
        terminalreporter.write_line(f"{what} {counted(count, 'snippet')}: {why}", yellow=True)
    if noted[_OWED]:
        _report_owed(terminalreporter, noted[_OWED], noted[_NOT_MEASURED])


def _report_owed(
    terminal: pytest.TerminalReporter, owed: list[tuple[str, str, str]], values: list[str]
) -> None:
    # The fences of a session share one run.
    runs, files = defaultdict(list), set()
    for place, file, recording in natsorted(owed):
        runs[recording].append(place)
        files.add(file)
    heading = f"{counted(len(runs), 'GPU run')} owed"
    terminal.write_line(f"{heading}; on a machine with a GPU, run: {_PAY}", yellow=True)
    if not (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    sections = {
        f"### {heading}": [", ".join(places) for places in runs.values()],
        "These values in prose are not measured yet:": natsorted(values),
        "On a machine with a GPU, run this in the site's folder, and commit the recordings:": [
            f"{_PAY} {shlex.join(sorted(files))}"
        ],
    }
    try:
        with Path(summary).open("a", encoding="utf-8", errors="backslashreplace") as out:
            for title, lines in sections.items():
                # In an indented block, no name can be read as markup or end the block.
                if block := textwrap.indent("\n".join(lines), "    "):
                    out.write(f"\n{title}\n\n{block}\n")
    except OSError as error:
        terminal.write_line(f"cannot write the job summary {summary}: {error.strerror}", red=True)
