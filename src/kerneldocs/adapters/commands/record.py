"""`kerneldocs record`."""

import contextlib
from collections.abc import Iterable, Sequence
from concurrent.futures import as_completed
from pathlib import Path

import click

from kerneldocs.adapters.commands.sites import report
from kerneldocs.adapters.reporting import progress_bar
from kerneldocs.model.errors import Location, Unavailable, UserError, counted, in_order
from kerneldocs.model.result import Result
from kerneldocs.system import nvidia
from kerneldocs.workflows.pack import receive
from kerneldocs.workflows.record import Group, Recorder, chosen
from kerneldocs.workflows.site import Site


def record_site(
    site: Site,
    paths: Sequence[str],
    *,
    prune: bool = False,
    force: bool = False,
    results_file: Path | None = None,
) -> int:
    groups, problems = chosen(site, paths)
    recorder = Recorder(site, force=force)
    _say(recorder.resolve_conflicts())
    given: dict[str, Result | None] = {}
    if results_file:
        received = receive(site, results_file, groups)
        given, problems = received.results, problems + received.problems
        groups = [group for group in groups if group[0].recording in given]
    elif site.settings.device == "gpu" and not site.settings.is_remote:
        _require_card()
    with contextlib.closing(site.runner(live=True)) as runner:
        started = {runner.start(recorder.run(g, given.get(g[0].recording))): g for g in groups}
        with progress_bar(list(started), site.settings):
            # As they come, so that an interruption keeps what a GPU has finished.
            for runs in as_completed(started):
                where = started[runs][0].location
                try:
                    _say(recorder.record(started[runs], runs.result()), where)
                except UserError as error:
                    problems.append(error.placed(where))
    # A fence with a problem was not found, so its recording would look unused.
    if not (problems or site.found.problems):
        problems += _tidy(
            recorder, groups, prune=prune, whole_site=not paths and (prune or not results_file)
        )
    elif prune:
        problems.append(UserError("nothing was pruned, because a page has an error; fix it first"))
    problems = in_order(problems)
    for problem in problems:
        report(problem, site.settings.root)
    failed = f", {counted(len(problems), 'problem')}" if problems else ""
    owed = sum(first in site.owed for first, *_ in groups)
    rest = (f", {owed} owed a GPU run" if owed else "") + failed
    click.echo(f"{counted(len(groups), 'recording')}: {len(recorder.written)} written{rest}")
    return 1 if problems else 0


def _require_card() -> None:
    try:
        nvidia.card()
    except Unavailable as why:
        raise UserError(
            f"cannot record on a GPU: {why.message}; leave out --device, or reach one with --via"
        ) from why


def _tidy(
    recorder: Recorder, groups: list[Group], *, prune: bool, whole_site: bool
) -> list[UserError]:
    try:
        for first, *_ in groups if prune else ():
            _say(recorder.prune_stale(first), first.location)
        _say(recorder.remove_unused(prune=prune) if whole_site else ())
    except UserError as error:
        return [error]
    return []


def _say(notes: Iterable[str], where: Location | None = None) -> None:
    for note in notes:
        print(f"{where}: {note}" if where else note, flush=True)
