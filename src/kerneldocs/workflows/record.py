"""Runs snippets and brings their recordings up to date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kerneldocs.compare.expectation import NotReached, check_outcome
from kerneldocs.engines.netpbm import with_png
from kerneldocs.engines.runner import Steps
from kerneldocs.find import Found
from kerneldocs.languages.registry import language_of
from kerneldocs.model.errors import Location, Unavailable, UserError
from kerneldocs.model.result import Result
from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings import format1
from kerneldocs.recordings.file import Unreadable
from kerneldocs.recordings.recording import Recorded, Recording, time_of
from kerneldocs.render.omissions import lacks_stderr
from kerneldocs.workflows.devices import Devices, NeedsGpu, NotRunYet, shortcoming
from kerneldocs.workflows.site import Site

# The fences that share one recording.
Group = Sequence[Snippet]


@dataclass(frozen=True)
class Runs:
    live: Result
    # After a run on a GPU: the emulator's result, or why there is none.
    emulated: Result | UserError | None = None


class Recorder:
    """Its methods yield the lines to show to the user."""

    def __init__(self, site: Site, *, force: bool = False) -> None:
        """With `force`, a result replaces one that agrees with it, or is newer."""
        self._settings, self._recordings = site.settings, site.recordings
        self._site, self._force = site, force
        self._devices = Devices(site.settings, site)
        self.written: set[str] = set()

    def run(self, group: Group, given: Result | None = None) -> Steps[Runs | Unavailable]:
        """`given` is a result that another machine has computed."""
        first = group[0]
        try:
            live = with_png(given) if given else (yield from self._devices.live(first))
        except Unavailable as why:
            return why
        is_emulated = language_of(first.program).is_emulated and not first.run.needs_gpu
        if not (live.origin.saw_gpu and is_emulated):
            return Runs(live)
        try:
            return Runs(live, (yield self._devices.job(first, "cpu")))
        except UserError as error:
            return Runs(live, error)

    def record(self, group: Group, runs: Runs | Unavailable) -> Iterator[str]:
        """Update the one recording of these fences."""
        if isinstance(runs, Unavailable):
            yield self._not_run(group[0], runs)
            return
        live, emulated = runs.live, runs.emulated
        _check_outcomes(group, live)
        if isinstance(emulated, Result):
            # NVRTC opens a kernel's headers unseen, while the emulator's reads are observed.
            live = replace(
                live, reads=live.reads + tuple(r for r in emulated.reads if r.kind == "code")
            )
        yield from self._update(group, live)
        if isinstance(emulated, UserError):
            yield f"the emulator could not be compared: {emulated.message}"
        elif emulated and (emulated.broke_down(live.faults) or emulated.lacked_gpu):
            yield f"the emulator could not be compared: {shortcoming(emulated)}"
        elif emulated:
            if diff := self._difference(
                group, live, emulated, (live.origin.label, emulated.origin.label)
            ):
                yield f"the emulator disagrees with the GPU\n{diff}"
            if emulated.faults == live.faults:
                yield from self._update(group, emulated)
        elif live.gpu_libraries and not live.origin.saw_gpu and group[0].may_use_gpu:
            yield from self._compare_with_gpu(group, live)

    def resolve_conflicts(self) -> Iterator[str]:
        name = self._settings.name_of
        resolved = self._recordings.resolve_conflicts()
        # Before the runs start, whose threads look up recordings while this one writes them.
        self._recordings.assign_files()
        for path, files in resolved.items():
            self.written.update(map(name, files))
            yield f"resolved the conflict in {name(path)}; git add {' '.join(map(name, files))}"

    def remove_unused(self, *, prune: bool) -> Iterator[str]:
        self._recordings.remove_drafts()
        for path, stored in self._recordings.unused().items():
            name, reason = self._settings.name_of(path), "which no page uses"
            if isinstance(stored, Unreadable):
                if not (stored.yields_to_cpu or (prune and stored.yields_to_gpu)):
                    continue
            elif stored.gpu and not prune:
                yield (
                    f"kept {name}, {reason}: it holds a GPU's result "
                    f"({stored.gpu.result.origin.place}), which only --prune removes"
                )
                continue
            elif stored.gpu:
                reason += f", with its GPU result ({stored.gpu.result.origin.place})"
            if self._recordings.remove(path):
                yield f"removed {name}, {reason}"

    def prune_stale(self, snippet: Snippet) -> Iterator[str]:
        recorded = self._recordings.get(snippet).gpu
        is_stale = recorded and not self._recordings.freshness.is_fresh(snippet, recorded)
        if recorded and is_stale and self._recordings.drop_gpu(snippet):
            place, name = recorded.result.origin.place, self._recordings.name(snippet)
            yield f"removed the stale GPU result ({place}) from {name}"

    def _not_run(self, snippet: Snippet, why: Unavailable) -> str:
        try:
            self._devices.fallback(snippet, why)
        except NotRunYet:
            is_owed = isinstance(why, NeedsGpu) or snippet in self._site.owed
            if self._settings.requires_gpu or not is_owed:
                raise
            return f"is owed a GPU run: {why.message}"
        return f"kept its fresh recording, as it cannot run here: {why.message}"

    def _update(self, group: Group, result: Result) -> list[str]:
        first, recordings = group[0], self._recordings
        on_gpu, replaces = result.origin.saw_gpu, ""
        new = recordings.freshness.record(first, result)
        with recordings.updating(first):
            try:
                stored = recordings.get(first)
            except Unreadable as error:
                if not (error.yields_to_gpu if on_gpu else error.yields_to_cpu):
                    raise
                stored, replaces = Recording(), ", replacing a damaged file"
            if not self._force:
                if self._adds_nothing(group, stored, new):
                    return []
                if on_gpu and stored.gpu:
                    self._refuse_if_older(first, stored.gpu, result)
            recordings.put(first, new)
        self.written.add(recordings.name(first))
        return [f"wrote {recordings.name(first)} from {result.origin.place}{replaces}"]

    def _adds_nothing(self, group: Group, stored: Recording, new: Recorded) -> bool:
        first, result = group[0], new.result
        old = stored.gpu if result.origin.saw_gpu else stored.cpu
        read = {name for name, state in new.inputs.items() if not state.endswith("missing")}
        if kept := format1.result_to_keep(stored, result, first):
            old, is_complete = kept, format1.covers(read, first.program)
        elif old:
            # A CPU's result tells whether a GPU run is owed.
            has_routes = result.origin.saw_gpu or old.result.gpu_libraries == result.gpu_libraries
            is_complete = has_routes and read <= old.inputs.keys()
        if old is None or not (is_complete and self._recordings.freshness.is_fresh(first, old)):
            return False
        has_stderr = any(output.kind == "stderr" for output in result.outputs)
        wanted = (lacks_stderr(s, old.result) or (s.display.stderr and has_stderr) for s in group)
        if result.has_kept_stderr and not old.result.has_kept_stderr and any(wanted):
            return False
        return self._difference(group, old.result, result, ("", "")) is None

    def _difference(
        self, group: Group, old: Result, new: Result, names: tuple[str, str]
    ) -> str | None:
        return next(filter(None, (self._site.difference(s, old, new, names) for s in group)), None)

    def _refuse_if_older(self, snippet: Snippet, old: Recorded, new: Result) -> None:
        if time_of(new) < time_of(old.result):
            why = f"it is from {_when(new)}, and the recording from {_when(old.result)}"
        elif not new.time and self._recordings.freshness.is_fresh(snippet, old):
            why = "its file does not tell when it ran, and the recording is fresh"
        else:
            return
        raise UserError(f"left out, as {why}; --force replaces the recording all the same")

    def _compare_with_gpu(self, group: Group, result: Result) -> Iterator[str]:
        first = group[0]
        if on_gpu := self._recordings.fresh_gpu(first):
            names = self._recordings.name(first), result.origin.label
            if diff := self._difference(group, on_gpu, result, names):
                yield f"kept the fresh GPU recording, but this run differs\n{diff}"
        elif stale := self._recordings.get(first).gpu:
            yield f"kept its stale GPU result ({stale.result.origin.place}); it is owed a GPU run"


def chosen(site: Site, paths: Sequence[str]) -> tuple[list[Group], list[UserError]]:
    """The groups that a command's paths stand for, and the problems on their pages."""
    found, root = site.found, site.settings.root
    if not paths:
        return list(site.groups.values()), list(found.problems)
    names: set[str] = set()
    problems: list[UserError] = []
    for path in paths:
        snippets = [
            s for s in found.snippets if any(_covers(path, root, at) for at in _places(s, found))
        ]
        here = [
            p
            for p in found.problems
            if any(_covers(path, root, at) for at in found.places(p.where))
        ]
        if not snippets and not here:
            raise UserError(f"no snippet lies in {path}; name a page, a snippet's file or a folder")
        names.update(snippet.recording for snippet in snippets)
        problems += here
    return [group for name, group in site.groups.items() if name in names], problems


def _places(snippet: Snippet, found: Found) -> Iterator[Location]:
    """Its fence and page, and each file that holds some of its code."""
    yield from found.places(snippet.location)
    for line_map in snippet.line_maps.values():
        places = map(line_map.locate, range(1, len(line_map.lines) + 1))
        files = {line_map.file, *(at.included_file for at in places)}
        yield from (Location(file, 0) for file in files if file)


def _covers(path: str, root: Path, where: Location) -> bool:
    named = re.fullmatch(r"(.+):(\d+)", path)
    if named and int(named[2]) != where.line:
        return False
    file, name = (root / where.file).resolve(), named[1] if named else path
    return file.is_relative_to(Path(name).resolve()) or file.is_relative_to((root / name).resolve())


def _when(result: Result) -> str:
    return (
        f"{time_of(result):%Y-%m-%d %H:%M:%S} UTC" if result.time else str(result.origin.recorded)
    )


def _check_outcomes(group: Group, result: Result) -> None:
    for snippet in group:
        try:
            check_outcome(snippet, result)
        except NotReached:
            continue  # The block at fault is among the others.
        except UserError as error:
            raise error.placed(snippet.location) from None
