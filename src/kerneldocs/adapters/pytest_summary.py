"""What pytest says after the site's tests.

It travels in each test's properties, which also come back from a worker of pytest-xdist.
"""

from collections import Counter
from collections.abc import Iterator

import pytest

from kerneldocs.model.errors import counted
from kerneldocs.model.snippet import Snippet
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.snippet_test import SnippetTest

ANNOTATION, _SUMMARY = "kerneldocs-annotation", "kerneldocs-summary"


def properties_of(
    snippet: Snippet, site: Site, tester: SnippetTest
) -> Iterator[tuple[str, object]]:
    for what, reasons in {
        "NVIDIA's compilers did not check": tester.unchecked,
        "The emulator's checks were skipped for": tester.not_emulated,
        "The GPU was passed by for": tester.passed_by,
    }.items():
        if snippet.location in reasons:
            yield _SUMMARY, (what, reasons[snippet.location])


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for report in terminalreporter.stats.get("failed", ()):
        for name, command in getattr(report, "user_properties", ()):
            if name == ANNOTATION:
                terminalreporter.write_line(command)
    outcomes = ("passed", "skipped", "failed")
    reports = (each for outcome in outcomes for each in terminalreporter.stats.get(outcome, ()))
    properties = (pair for report in reports for pair in getattr(report, "user_properties", ()))
    counts = Counter(tuple(note) for name, note in properties if name == _SUMMARY)
    for (what, why), count in sorted(counts.items()):
        terminalreporter.write_line(f"{what} {counted(count, 'snippet')}: {why}", yellow=True)
