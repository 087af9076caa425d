"""What the engines that send jobs to other machines share."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

from kerneldocs.engines.engine import Engine
from kerneldocs.engines.remote_main import Task
from kerneldocs.engines.results import describe_difference, differing_reads
from kerneldocs.engines.steps import Waiting, drive
from kerneldocs.languages.registry import language_of
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.job import Job
from kerneldocs.model.result import Read, Result
from kerneldocs.model.settings import Settings
from kerneldocs.system.digests import MISSING, Digests

# Most failures are the program's own, and their message must not wait for the slow emulator.
_TRIAL_SECONDS = 5


class EngineError(UserError):
    """The other machine failed as a whole. No snippet is to blame, so it has no place."""

    def placed(self, otherwise: Location) -> UserError:
        return self


class RemoteEngine:
    def __init__(self, local: Engine, digests: Digests, settings: Settings) -> None:
        """`local` runs the jobs that stay here."""
        self._local, self._digests, self._settings = local, digests, settings

    def takes(self, job: Job) -> bool:
        raise NotImplementedError

    def remote_toolchain(self, job: Job) -> str:
        raise NotImplementedError

    def send(self, task: Task, reads: Sequence[Read]) -> Future[Result]:
        """Do it over there, with the files of `reads` beside those that it names."""
        raise NotImplementedError

    def toolchain(self, job: Job) -> str:
        if not self.takes(job):
            return self._local.toolchain(job)
        return f"{self.remote_toolchain(job)} {self._settings.environment}"

    def submit(self, job: Job) -> Future[Result]:
        if not self.takes(job):
            return self._local.submit(job)
        return drive(self._with_its_inputs(job), lambda future: future)

    def confirm(self, job: Job, receipt: str) -> Future[bool]:
        def ask() -> Waiting[Future[Result], bool]:
            answer = yield self.send(Task(job, receipt=receipt), ())
            return answer.receipt == receipt

        return drive(ask(), lambda future: future)

    def close(self) -> None:
        self._local.close()

    def _with_its_inputs(self, job: Job) -> Waiting[Future[Result], Result]:
        """The other side never chooses what is sent. A run on this machine shows what is needed."""
        result = yield self.send(Task(job), ())
        differs = bool(differing_reads(result, self._digests))
        # NVRTC and commands look for files unseen, so a failure may mean a missing one too.
        has_failed = not result.faults.isdisjoint({"failure", "compile-error"})
        if not (differs or (has_failed and language_of(job.program).is_monitored)):
            return result
        timeout = job.timeout if differs or job.target == "cpu" else _TRIAL_SECONDS
        here = yield self._local.submit(replace(job, target="cpu", timeout=timeout))
        if not (differs or self._read_more(here, result, job)):
            return result
        if job.target == "cpu":
            return here
        result = yield self.send(Task(job), here.reads)
        if differing := differing_reads(result, self._digests):
            raise UserError(describe_difference(differing[0]))
        return result

    def _read_more(self, here: Result, there: Result, job: Job) -> bool:
        """Whether the run on this machine found a file of the project that the other did not."""
        had = {source.path for source in job.program.sources} | {read.path for read in there.reads}
        found = {read.path for read in here.reads if read.digest != MISSING}
        return any(map(self._digests.project.contains, found - had))
