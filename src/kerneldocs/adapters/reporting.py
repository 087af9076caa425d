"""Tells people and CI what is going on."""

import itertools
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kerneldocs.model.errors import UserError, counted, in_order
from kerneldocs.model.settings import Settings


@contextmanager
def progress_bar(runs: Sequence[Future[Any]], settings: Settings) -> Iterator[None]:
    """On a terminal, counts the runs as they end."""
    if not runs or not sys.stderr.isatty():
        yield
        return
    if settings.via:
        # A bar redraws its line, which would erase ssh's prompt for a password.
        ended, total = itertools.count(1), len(runs)
        for run in runs:
            run.add_done_callback(
                lambda done: done.exception() or sys.stderr.write(f"Ran {next(ended)}/{total}\n")
            )
        yield
        return
    # Rich is slow to import, and CI has no terminal.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("Running snippets", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=len(runs))
        for run in runs:
            run.add_done_callback(lambda _: bar.advance(task))
        yield


def problem_report(problems: Iterable[UserError], root: Path) -> str:
    """All of a build's problems. In GitHub Actions, this also shows each on its line."""
    distinct = in_order(problems)
    for command in filter(None, (annotation(problem, root) for problem in distinct)):
        print(command, flush=True)
    return "\n\n".join([f"{counted(len(distinct), 'problem')}:", *map(str, distinct)])


def annotation(problem: UserError, root: Path) -> str | None:
    """In GitHub Actions, the command that shows this problem on its line."""
    if os.environ.get("GITHUB_ACTIONS") != "true" or problem.where is None:
        return None
    workspace = os.environ.get("GITHUB_WORKSPACE") or root
    where = problem.where.written
    file = _escaped(os.path.relpath(root / where.file, workspace), "%\r\n:,")
    message = _escaped(problem.message, "%\r\n")
    return f"::error file={file},line={where.line},title=kerneldocs::{message}"


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(letter):02X}" if letter in special else letter for letter in text)
