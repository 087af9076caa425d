"""Packs the runs that are owed for a machine with a GPU, and takes in their results."""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kerneldocs.engines.pack import Payload
from kerneldocs.engines.remote import TRIAL_SECONDS
from kerneldocs.engines.remote_main import Task
from kerneldocs.engines.results import Entry, describe_difference, differing_reads, read_results
from kerneldocs.engines.runner import Steps
from kerneldocs.languages.registry import language_of
from kerneldocs.languages.source_hash import source_hash
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.model.result import Result
from kerneldocs.model.snippet import Snippet
from kerneldocs.system.process import MEGABYTE
from kerneldocs.workflows.devices import Devices, used_card
from kerneldocs.workflows.record import Group
from kerneldocs.workflows.site import Site


@dataclass(frozen=True)
class Pack:
    program: bytes
    runs: int
    # The project's own modules that had to be left out, and others that this machine lacks.
    problems: list[UserError]
    not_installed: list[str]


def make_pack(site: Site, groups: Sequence[Group], *, everything: bool) -> Pack:
    """The pack of the runs that are owed, or of every GPU snippet."""
    devices, payload, owed = Devices(site.settings, site), Payload(site.project), site.owed
    problems: list[UserError] = []
    not_installed: set[str] = set()
    wanted = [first for first, *_ in groups if _may_be_packed(site, first, everything=everything)]
    with contextlib.closing(site.runner()) as runner:
        trials = [runner.start(_trial(devices, snippet)) for snippet in wanted]
        for snippet, trial in zip(wanted, (each.result() for each in trials), strict=True):
            libraries = trial.gpu_libraries if trial else frozenset()
            owed.note_routes(snippet, libraries)
            if is_packed := owed.wants_gpu(snippet):
                job = devices.gpu_job(snippet, libraries)
                payload.add(
                    Task(job, str(snippet.location), _key(snippet)), trial.reads if trial else ()
                )
            # A trial that passed has found its modules in some way of its own.
            for name in owed.modules.missing(snippet.program) if not trial or trial.failure else ():
                if sources := owed.modules.sources_of(name):
                    problems.append(_not_found(site, name, sources[0]).placed(snippet.location))
                elif is_packed:
                    not_installed.add(name)
                else:
                    problems.append(_undecided(name).placed(snippet.location))
    return Pack(payload.pack(site.settings), len(payload.tasks), problems, sorted(not_installed))


def _may_be_packed(site: Site, snippet: Snippet, *, everything: bool) -> bool:
    if site.owed.wants_gpu(snippet):
        return everything or snippet in site.owed
    # With no fresh recording that was a guess, which a trial may correct.
    with contextlib.suppress(UserError):
        if site.recordings.fresh_cpu(snippet):
            return False
    return snippet.may_use_gpu and "compile-error" not in snippet.run.expect


def _not_found(site: Site, module: str, source: str) -> UserError:
    folder = site.settings.name_of(Path(site.project.absolute(source)).parent)
    return UserError(
        f"cannot find the project's module `{module}`, so it is not in the pack; "
        f"install the project, or add the setting `paths: [{folder}]`"
    )


def _undecided(module: str) -> UserError:
    return UserError(
        f"left out, as `{module}` is not installed here, so whether it uses a GPU is unknown; "
        'install that, or mark it needs="gpu" or needs="cpu"'
    )


def _trial(devices: Devices, snippet: Snippet) -> Steps[Result | None]:
    """A run on the CPU, where only that can show whether it uses CUDA and which files it reads."""
    is_known = snippet.program.language in ("cuda", "c", "cpp") or snippet.run.needs_gpu
    if is_known and not language_of(snippet.program).may_look_for_files(snippet.program):
        return None
    try:
        job = devices.job(snippet, "cpu")
        return (yield replace(job, timeout=TRIAL_SECONDS) if is_known else job)
    except Unavailable:
        return None


def _key(snippet: Snippet) -> str:
    """As for a recording, a comment may change while the results are on their way."""
    program = snippet.program
    code = source_hash(program, exact=bool(snippet.run.expect))
    return hashlib.sha256(f"{program.folder}\0{code}".encode()).hexdigest()


@dataclass(frozen=True)
class ReceivedResults:
    """A results file, sorted against the site as it is now."""

    # By the name of their recording. None for a snippet that turned out to need no GPU, and so
    # is to run here.
    results: dict[str, Result | None]
    # Why each of the others was left out.
    problems: list[UserError]


def receive(site: Site, file: Path, groups: Sequence[Group]) -> ReceivedResults:
    """Only results for `groups` are taken."""
    entries = read_results(file)
    keys = {name: _key(group[0]) for name, group in site.groups.items() if group[0].may_use_gpu}
    by_key = {entry.key: entry for entry in entries}
    received = ReceivedResults({}, [])
    for first, *_ in groups:
        if entry := by_key.get(keys.get(first.recording, "")):
            if why := next(_objections(site, first, entry), None):
                received.problems.append(UserError(f"left out, as {why}", first.location))
            elif entry.result:
                received.results[first.recording] = (
                    entry.result if used_card(first, entry.result) else None
                )
    current = set(keys.values())
    received.problems.extend(
        UserError(f"{entry.name}: left out, as its code has changed since it was packed")
        for entry in entries
        if entry.key not in current
    )
    return received


def _objections(site: Site, snippet: Snippet, entry: Entry) -> Iterator[str]:
    if (result := entry.result) is None:
        yield "the pack was stopped before this run ended; pack again for what is still owed"
        return
    if result.failure and result.failure.never_started:
        yield f"it could not run over there: {result.failure.reason}"
    yield from map(describe_difference, differing_reads(result, site.cache.digests))
    if not result.failure and not result.origin.saw_gpu:
        yield "it did not use the GPU"
    printed = sum(len(output.text) for output in result.outputs if output.kind == "text")
    if printed > site.settings.output * MEGABYTE and snippet.program.language != "notebook":
        yield f"it printed more than {site.settings.output} MB"
