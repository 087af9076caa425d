"""The engine that runs jobs on this machine, each in a scratch copy of the project."""

import itertools
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from queue import LifoQueue
from threading import Event, Lock, Semaphore
from typing import BinaryIO

from kerneldocs.engines.reads import ReadCollector
from kerneldocs.engines.receipts import Receipts
from kerneldocs.engines.scratch import placed, unlisted, without_scratch
from kerneldocs.languages.images import with_images, written_times
from kerneldocs.languages.registry import language_of
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.model.job import Job
from kerneldocs.model.result import Failure, FailureKind, Origin, Result, result_of
from kerneldocs.model.settings import core_count
from kerneldocs.system import nvidia
from kerneldocs.system.digests import Digests
from kerneldocs.system.mirror import Mirror
from kerneldocs.system.process import MEGABYTE, Launcher, Limits, child_environment, scratch_folder

# They differ from shell to shell, and the toolchain already says which tools they lead to.
_NOT_IN_TOOLCHAIN = {
    "PATH", "HOME", "VIRTUAL_ENV", "XDG_CACHE_HOME", "KERNELDOCS_CACHE", "KERNELDOCS_CXX",
}  # fmt: skip


class LocalEngine:
    def __init__(
        self,
        digests: Digests,
        jobs: int | None,
        variables: Iterable[str] = (),
        python_path: Iterable[str] = (),
        turns: AbstractContextManager[object] | None = None,
        *,
        snippets: str = ".",
        is_remote: bool = False,
    ) -> None:
        """`variables` names what snippets inherit beyond the usual.

        Programs see all of the project's folder `snippets`. One that `is_remote` gives receipts.
        `turns` is held while a program runs. By default, `jobs` programs may hold it.
        """
        self._digests, self._project = digests, digests.project
        self._reads = ReadCollector(digests)
        self._receipts = Receipts(digests) if is_remote else None
        own = map(self._project.absolute, self._project.python_path)
        inherited = _with_python_path(child_environment(variables), *own)
        self._variables = sorted(v for v in inherited.items() if v[0] not in _NOT_IN_TOOLCHAIN)
        self._environment = _with_python_path(inherited, *python_path)
        jobs = jobs or core_count()
        # Twice as many threads, so that the next jobs are prepared while these run.
        self._turns = turns or Semaphore(jobs)
        self._pool = ThreadPoolExecutor(2 * jobs, "kerneldocs")
        self._snippets = snippets
        # A mirror for each program that may run. The last one used is the first to be used again.
        self._mirrors: LifoQueue[Mirror | None] = LifoQueue()
        self._mirrors.queue += [None] * jobs
        self._cancel = Event()
        self._lock = Lock()
        self._resources = ExitStack()
        self._scratch: Path | None = None
        self._launchers: dict[object, Launcher] = {}
        self._memo: dict[str, str] = {}
        self._gpu_jobs = itertools.count()

    def toolchain(self, job: Job) -> str:
        cards = [card.origin() for card in nvidia.cards()] if job.target == "gpu" else []
        language = language_of(job.program)
        code = self._digests.of(str(sys.modules[type(language).__module__].__file__))
        return f"{cards} {language.toolchain(job)} {code} {self._variables}"

    def submit(self, job: Job, receipt: str = "") -> Future[Result]:
        return self._pool.submit(self.run, job, receipt)

    def close(self) -> None:
        self._cancel.set()
        self._pool.shutdown(cancel_futures=True)
        self._resources.close()

    def run(self, job: Job, receipt: str = "") -> Result:
        try:
            toolchain = self.toolchain(job)
            if receipt:
                holds = self._receipts and self._receipts.holds(toolchain, receipt)
                return Result(Origin("cpu"), receipt=receipt if holds else "")
            result = self._run_until_sure(job, set())
            receipt = self._receipts.issue(toolchain, result.reads) if self._receipts else ""
            return replace(result, time=time.time(), receipt=receipt)
        except UserError as error:
            kind: FailureKind = "unavailable" if isinstance(error, Unavailable) else "invalid"
            return result_of(Origin("cpu"), failure=Failure(kind, error.message))
        except BrokenPipeError:
            raise  # Whoever read `kerneldocs run` has had enough, and click exits quietly.
        except OSError as error:
            return result_of(Origin("cpu"), failure=Failure("invalid", f"cannot run it: {error}"))

    def _run_until_sure(self, job: Job, also: set[str]) -> Result:
        """It runs again if it listed a folder that was not whole, or if its company failed it."""
        before = len(also)
        with self._workspace(job) as workspace:
            result = self._run_in(workspace, job, also)
            # Its neighbours may have taken the card's memory, or its time.
            has_failed = result.origin.saw_gpu and result.faults & {"failure", "timeout"}
            if workspace.shares_card and (has_failed or workspace.alone_request.exists()):
                job = replace(job, alone=True)
            elif len(also) == before:
                return result
        return self._run_until_sure(job, also)

    def _run_in(self, workspace: Workspace, job: Job, also: set[str]) -> Result:
        """`also` has further paths for the scratch copy, and gains those that proved to lack."""
        program, mirror, reads = job.program, self._mirrors.get(), None
        try:
            root = f"{self._scratch}/{os.urandom(4).hex()}/project"
            mirror = mirror or Mirror(self._project, self._snippets, root)
            # A Dask worker gets more files with each task.
            if not mirror.started or self._receipts:
                mirror.update()
            workspace = placed(program, workspace, mirror, also)
            images = () if job.target == "check" else program.images
            before = written_times(images, workspace.folder)
            result = language_of(program).run(job, workspace)
            reads = self._reads.collect(job, workspace, mirror.started)
            if lacking := unlisted(reads, mirror) - also:
                also |= lacking
                return result
            result = with_images(result, before, workspace.folder)
            return replace(without_scratch(result, workspace), reads=reads)
        finally:
            self._mirrors.put(mirror and mirror.restored(rescan=reads is None))

    @contextmanager
    def _workspace(self, job: Job) -> Iterator[Workspace]:
        with self._lock:
            self._scratch = self._scratch or self._resources.enter_context(scratch_folder())
        turn = next(self._gpu_jobs) if job.target == "gpu" else None
        card = None if turn is None else nvidia.cards()[turn % nvidia.card_count()]
        # Short names, because a notebook's kernel has its sockets in here.
        scratch = Path(tempfile.mkdtemp(prefix="", dir=self._scratch))
        try:
            for name in ("build", "tmp"):
                (scratch / name).mkdir()
            yield Workspace(
                scratch,
                job.program.main_name,
                scratch / "build",
                Limits(job.timeout, job.output * MEGABYTE, job.memory * MEGABYTE),
                {**self._environment, "TMPDIR": str(scratch / "tmp")},
                self._project,
                common=self._scratch,
                card=card,
                shares_card=card is not None and not job.alone,
                cancel=self._cancel,
                turn=self._turns,
                launchers=self._launcher,
                memo=self._memo,
            )
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _launcher(self, command: Sequence[str], variables: Mapping[str, str]) -> Launcher:
        key = (*command, *variables.items())
        with self._lock:
            if key not in self._launchers:
                self._launchers[key] = Launcher(command, {**self._environment, **variables})
                self._resources.callback(self._launchers[key].close)
            return self._launchers[key]


class InPlaceEngine(LocalEngine):
    """Runs one file from the current folder, where it finds all that it would find without us."""

    def __init__(self, digests: Digests, file: Path, echo: BinaryIO | None, *, sends: bool) -> None:
        """If another engine `sends` the file elsewhere, it needs to know what the file reads."""
        super().__init__(digests, jobs=1)
        self._file, self._echo, self._sends = str(file), echo, sends

    def _run_in(self, workspace: Workspace, job: Job, also: set[str]) -> Result:
        started = workspace.build.stat().st_ctime_ns
        here = replace(
            workspace, folder=Path.cwd(), main=self._file, echo=self._echo, launchers=None
        )
        result = language_of(job.program).run(job, here)
        return replace(result, reads=self._reads.collect(job, here, started) if self._sends else ())


def _with_python_path(variables: dict[str, str], *first: str) -> dict[str, str]:
    """A snippet runs elsewhere, so "src" must become the folder that the user meant."""
    entries = filter(None, (*first, *variables.get("PYTHONPATH", "").split(os.pathsep)))
    path = os.pathsep.join(map(os.path.abspath, entries))
    return variables | {"PYTHONPATH": path} if path else variables
