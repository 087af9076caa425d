"""What the engines that send jobs to other machines share."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

from kerneldocs.engines.engine import Engine, Waiting, drive
from kerneldocs.engines.remote_main import Task
from kerneldocs.engines.results import describe_difference, differing_reads
from kerneldocs.languages.registry import language_of
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.job import Job
from kerneldocs.model.result import Read, Result
from kerneldocs.model.settings import Settings
from kerneldocs.system.digests import MISSING, Digests

# Most failures are the program's own, and their message must not wait for the slow emulator.
TRIAL_SECONDS = 5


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
        sent = self._settings.environment, self._digests.project.python_path
        return f"{self.remote_toolchain(job)} {sent}"

    def submit(self, job: Job, receipt: str = "") -> Future[Result]:
        if not self.takes(job):
            return self._local.submit(job)
        if receipt:
            return self.send(Task(job, receipt=receipt), ())
        return drive(self._with_its_inputs(job), lambda future: future)

    def close(self) -> None:
        self._local.close()

    def _with_its_inputs(self, job: Job) -> Waiting[Future[Result], Result]:
        """The other side never chooses what is sent. A run on this machine shows what is needed."""
        language, is_for_cpu = language_of(job.program), job.target == "cpu"
        there, timeout = None, job.timeout if is_for_cpu else TRIAL_SECONDS
        # One that looks for files could pass over a file that was not sent, and no sign would show.
        if not language.may_look_for_files(job.program):
            there = yield self.send(Task(job), ())
            if differs := differing_reads(there, self._digests):
                timeout = job.timeout
            # NVRTC looks for headers unseen, so a failure may mean a missing one too.
            elif not (language.is_monitored and there.faults & {"failure", "compile-error"}):
                return there
        here = yield self._local.submit(replace(job, target="cpu", timeout=timeout))
        if there and not differs:
            had = {each.path for each in job.program.sources} | {each.path for each in there.reads}
            found = {read.path for read in here.reads if read.digest != MISSING}
            if not any(map(self._digests.project.contains, found - had)):
                return there  # No missing file is to blame.
        if is_for_cpu and (there or not here.failure):
            return here
        there = yield self.send(Task(job), here.reads)
        if differing := differing_reads(there, self._digests):
            raise UserError(describe_difference(differing[0]))
        return there
