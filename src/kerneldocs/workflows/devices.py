"""The one place that chooses where a snippet's output comes from: a GPU, a recording or the CPU."""

import contextlib
import shlex
import sys
from dataclasses import replace

from kerneldocs.engines.runner import Steps
from kerneldocs.languages.measuring import may_measure
from kerneldocs.languages.python_gpu import written_kernels
from kerneldocs.model.emulation import KernelCounts, Mode, Trace
from kerneldocs.model.errors import Location, NoCard, Unavailable, UserError, suggestion
from kerneldocs.model.job import Job, Target
from kerneldocs.model.program import TOOLKIT
from kerneldocs.model.result import Result
from kerneldocs.model.settings import Device, Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.system import nvidia
from kerneldocs.system.terminal import notify, plain_text
from kerneldocs.workflows.site import Site


class NeedsGpu(Unavailable):
    """Only a GPU may run the snippet, and none can be used."""


class CpuFellShort(Unavailable):
    """The run on the CPU failed, and the code is not to blame."""


class NotRunYet(UserError):
    """The snippet cannot run here, and no fresh recording stands in for it."""


class RunOwed(NotRunYet):
    """What is missing is a GPU run that the site owes. Only this is excused by `owed: allow`."""


class Devices:
    def __init__(
        self, settings: Settings, site: Site | None = None, *, counted: bool = False
    ) -> None:
        """Without a site, there are no recordings to fall back on.

        With `counted`, each run on the emulator gives counts, so that they need no second run.
        """
        self._settings, self._site, self._counted = settings, site, counted
        # Why a GPU snippet did not get the card that is there.
        self.passed_by: dict[Location, str] = {}

    def job(self, snippet: Snippet, target: Target, mode: Mode | None = None) -> Job:
        counted = self._counted and target == "cpu"
        mode = mode or Mode(checks=snippet.run.checks or target != "cpu", counted=counted)
        timeout, settings = float(snippet.run.timeout or self._settings.timeout), self._settings
        limits = timeout, settings.memory, settings.output
        program = snippet.program_on(gpu=target != "cpu")
        return Job(program, target, *limits, mode, expect=snippet.run.expect)

    def gpu_job(self, snippet: Snippet, libraries: frozenset[str] = frozenset()) -> Job:
        """`libraries` are those that a run has shown it to use."""
        libraries |= snippet.program.gpu_libraries
        if snippet.run.needs_gpu:
            libraries -= {TOOLKIT}  # Its author knows of a use of the card that we cannot see.
        program = replace(snippet.program, gpu_libraries=libraries)
        code = self._site.owed.modules.code_in_reach(program) if self._site else ""
        # In company, one that is meant to fail could do so for the wrong reason.
        alone = bool(snippet.run.measures or snippet.run.expect or may_measure(code))
        return replace(self.job(snippet, "gpu"), program=program, alone=alone)

    def live(self, snippet: Snippet) -> Steps[Result]:
        """A run on the GPU if it may and can be used, else on the CPU. Raises Unavailable."""
        return self._choose(snippet, prefer_recording=False)

    def shown(self, snippet: Snippet) -> Steps[Result]:
        """What a page shows. Raises NotRunYet."""
        try:
            return (yield from self._choose(snippet, prefer_recording=True))
        except Unavailable as why:
            return self.fallback(snippet, why)

    def fallback(self, snippet: Snippet, why: Unavailable) -> Result:
        """The fresh recording of a snippet that cannot run here. Raises NotRunYet."""
        assert self._site
        recordings = self._site.recordings
        if snippet.may_use_gpu and (on_gpu := recordings.fresh_gpu(snippet)):
            return on_gpu
        on_cpu, needs_gpu = recordings.fresh_cpu(snippet), isinstance(why, NeedsGpu)
        # What does not compile never reaches a card.
        if on_cpu and (not needs_gpu or "compile-error" in on_cpu.faults):
            return on_cpu
        is_owed = snippet in self._site.owed
        kind, flag = ("GPU ", " --device gpu") if needs_gpu or is_owed else ("", "")
        raise (RunOwed if is_owed else NotRunYet)(
            f"it has no fresh {kind}recording and cannot run here: {why.message.rstrip('.')}. "
            f"On a machine where it can, run: {record_command(snippet, flag)}"
        )

    def trace(self, snippet: Snippet) -> Steps[Trace | None]:
        """A map comes from the emulator, whatever the device."""
        if (request := snippet.run.map) is None:
            return None
        result = yield self._observing_job(snippet)
        if result.trace is None and result.failure:
            raise UserError(f"there is no map, because on the emulator it {result.failure.reason}")
        if result.trace is None:
            raise UserError(
                f"no launch has a buffer parameter {request.parameter!r}; "
                "in map, name a pointer parameter as the kernel declares it"
            )
        return result.trace

    def counts(self, snippet: Snippet) -> Steps[tuple[KernelCounts, ...]]:
        """These come from the emulator too. Kernels that touch no memory are left out."""
        if (wanted := snippet.run.counts) is None:
            return ()
        result = yield self._observing_job(snippet)
        if result.failure and not (result.counts and result.faults == snippet.run.expect):
            raise UserError(
                f"there are no counts, because on the emulator it {result.failure.reason}"
            )
        found = [counts for counts in result.counts if counts.rows]
        if not found:
            raise UserError("there are no counts, because no kernel used global or shared memory")
        names = dict.fromkeys(counts.kernel for counts in found)
        for name in wanted:
            if name not in names:
                raise UserError(f"no kernel {name!r} has counts; {suggestion(name, names)}")
        shown = tuple(counts for counts in found if not wanted or counts.kernel in wanted)
        for counts in shown:
            if not counts.complete:
                raise UserError(
                    f"a warp of {counts.kernel} ran too long between barriers to be counted; "
                    "use more threads or a smaller problem, on a page with emulator_args"
                )
        return shown

    def _observing_job(self, snippet: Snippet) -> Job:
        """One run gives both the map and the counts."""
        traced = snippet.run.map.parameter if snippet.run.map else None
        return self.job(snippet, "cpu", Mode(traced=traced, counted=snippet.run.counts is not None))

    def check(self, snippet: Snippet, emulated: Result | None) -> Steps[Result | None]:
        """What nvcc or NVRTC makes of it, if there is anything to check. Raises Unavailable."""
        job = self.job(snippet, "check")
        if snippet.program.language != "cuda":
            if (
                emulated
                and emulated.origin.processor == "emulator"
                and "cuda" in emulated.gpu_libraries
            ):
                # Only a run shows what it gives to nvcc, so it runs again, with NVIDIA's too.
                again = replace(self.job(snippet, "cpu"), target="check", expect=frozenset())
                if (checked := (yield again)).failure or not emulated.kernels:
                    return checked
            kernels = emulated.kernels if emulated else tuple(written_kernels(snippet.program))
            if not kernels:
                return None
            job = replace(job, kernels=kernels)
        return (yield replace(job, expect=job.expect & {"compile-error"}))

    def fresh_gpu(self, snippet: Snippet) -> Result | None:
        if self._site is None or not snippet.may_use_gpu:
            return None
        return self._site.recordings.fresh_gpu(snippet)

    def _choose(self, snippet: Snippet, *, prefer_recording: bool) -> Steps[Result]:
        libraries: frozenset[str] = frozenset()
        if not snippet.seems_gpu_code:
            if likely := self._likely_routes(snippet):
                with contextlib.suppress(Unavailable):
                    result = yield self.gpu_job(snippet, likely)
                    if result.gpu_libraries:
                        return result
            try:
                # With the cards hidden, this shows whether a library leads it to CUDA after all.
                result = yield self.job(snippet, "cpu")
            except Unavailable:
                if not (snippet.may_use_gpu and TOOLKIT in snippet.program.gpu_libraries):
                    raise
            else:
                libraries = result.gpu_libraries
                if not (snippet.may_use_gpu and (libraries or self._fell_short(snippet, result))):
                    return result
                if self._site:
                    self._site.owed.note_routes(snippet, libraries)
        return (yield from self._on_gpu_if_possible(snippet, libraries, prefer_recording))

    def _likely_routes(self, snippet: Snippet) -> frozenset[str]:
        """Where a card is at hand, a good guess saves a run on the far slower emulator."""
        has_libraries = snippet.program.imports - sys.stdlib_module_names
        if not (self._site and snippet.may_use_gpu and self._settings.device != "cpu"):
            return frozenset()
        if has_libraries and (self._settings.is_remote or nvidia.card_count()):
            return self._site.owed.likely_routes(snippet)
        return frozenset()

    def _on_gpu_if_possible(
        self, snippet: Snippet, libraries: frozenset[str], prefer_recording: bool
    ) -> Steps[Result]:
        device, why_not = self._settings.device, "the device is set to cpu"
        if device != "cpu":
            try:
                if not self._settings.is_remote:
                    nvidia.cards()  # With no card, that saves reading the project's modules.
                result = yield self.gpu_job(snippet, libraries)
            except Unavailable as missing:
                why_not = missing.message
                if not isinstance(missing, NoCard):
                    self.passed_by[snippet.location] = why_not
                    notify(f"the GPU was passed by: {why_not}")
            else:
                if used_card(snippet, result):
                    return result
                return (yield from self._stand_in(snippet))
        if snippet.run.needs_gpu:
            raise NeedsGpu(f'it is marked needs="gpu", and {why_not}')
        if self._settings.requires_gpu:
            if via := self._settings.via:
                raise NeedsGpu(f"it is to run through `{via}`, and over there {why_not}")
            raise NeedsGpu(f"the device is set to gpu, and {why_not}")
        recorded = self.fresh_gpu(snippet) if prefer_recording and device == "auto" else None
        return recorded or (yield from self._stand_in(snippet))

    def _stand_in(self, snippet: Snippet) -> Steps[Result]:
        """A GPU snippet's run on the CPU. Raises CpuFellShort."""
        result = yield self.job(snippet, "cpu")
        if self._fell_short(snippet, result):
            raise CpuFellShort(shortcoming(result))
        return result

    def _fell_short(self, snippet: Snippet, result: Result) -> bool:
        """Whether a run on the CPU failed in a way that a GPU's would not."""
        if not (self._site and (failure := result.failure)):
            return False
        if not failure.needs_gpu:
            on_gpu = self.fresh_gpu(snippet) if result.broke_down(snippet.run.expect) else None
            if on_gpu is None or on_gpu.faults != snippet.run.expect:
                return False
        # If the CPU once ran this very code, an error shows that something else has changed.
        is_error = failure.kind in ("failure", "compile-error")
        lacks_package = failure.needs_gpu and failure.exception == "ModuleNotFoundError"
        return not is_error or lacks_package or not self._site.recordings.fresh_cpu(snippet)


def card_for(device: Device) -> nvidia.Card | None:
    """For a command of which nothing is known beforehand. None stands for the emulator."""
    try:
        return None if device == "cpu" else nvidia.card()
    except Unavailable as why:
        if device == "gpu":
            raise UserError(f"cannot run on a GPU: {why.message}; try --device cpu") from why
        return None


def shortcoming(result: Result) -> str:
    """How a run on the CPU failed, in one line."""
    assert result.failure
    place = "the emulator" if result.origin.processor == "emulator" else "the CPU"
    lines = plain_text(result.stderr).strip().splitlines() if result.failure.exception else []
    return f"on {place} it {result.failure.reason}" + (f" ({lines[-1][:200]})" if lines else "")


def used_card(snippet: Snippet, result: Result) -> bool:
    """Whether a run may bear its card's name. An import may stand in code that never runs."""
    return bool(result.gpu_libraries or result.failure) or snippet.run.needs_gpu


def record_command(snippet: Snippet, flag: str = "") -> str:
    return f"kerneldocs record{flag} {shlex.quote(snippet.location.file)}"
