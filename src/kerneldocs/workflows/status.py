"""The state of each snippet's recording, told without running anything."""

from dataclasses import dataclass
from typing import Literal

from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings.file import Unreadable
from kerneldocs.recordings.recording import Recorded
from kerneldocs.recordings.store import Recordings
from kerneldocs.workflows.site import Site

State = Literal["fresh", "stale", "missing", "unreadable"]


@dataclass(frozen=True)
class ResultStatus:
    state: State
    # Where and when it was recorded, or what is wrong with the file.
    label: str = ""


@dataclass(frozen=True)
class Status:
    file: str
    line: int
    recording: str
    state: State
    # It is a GPU snippet, and has no fresh GPU result.
    owed: bool
    gpu: ResultStatus
    cpu: ResultStatus
    # Both results are fresh, and they do not agree.
    differs: bool = False

    def passes_check(self, *, require_gpu: bool, allows_owed: bool) -> bool:
        """Paying an owed run makes a recording fresh, so `allows_owed` excuses one that is not."""
        if self.owed and (require_gpu or allows_owed):
            return not require_gpu and self.state != "unreadable"
        return self.state == "fresh"


def status_of(snippet: Snippet, site: Site) -> Status:
    recordings, is_owed = site.recordings, snippet in site.owed
    where = snippet.location.file, snippet.location.line, recordings.name(snippet)
    try:
        stored = recordings.get(snippet)
    except Unreadable as error:
        unreadable = ResultStatus("unreadable", error.message)
        return Status(*where, "unreadable", is_owed, unreadable, unreadable)
    gpu, cpu = (_result_status(snippet, recordings, each) for each in (stored.gpu, stored.cpu))
    on_gpu = recordings.fresh_gpu(snippet) if snippet.may_use_gpu else None
    if on_gpu and gpu.state == "missing":
        gpu = ResultStatus("fresh", on_gpu.origin.label)
    if gpu.state == "stale" or on_gpu or (is_owed and snippet.run.needs_gpu):
        state = gpu.state
    else:
        state = cpu.state if stored.cpu or not snippet.seems_gpu_code else gpu.state
    on_cpu = recordings.fresh_cpu(snippet)
    differs = bool(on_gpu and on_cpu and site.difference(snippet, on_gpu, on_cpu, ("", "")))
    return Status(*where, state, is_owed, gpu, cpu, differs)


def _result_status(
    snippet: Snippet, recordings: Recordings, recorded: Recorded | None
) -> ResultStatus:
    if recorded is None:
        return ResultStatus("missing")
    is_fresh = recordings.freshness.is_fresh(snippet, recorded)
    return ResultStatus("fresh" if is_fresh else "stale", recorded.result.origin.label)
