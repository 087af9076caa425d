"""The engine that runs jobs on this machine, each in a scratch folder of its own."""

import itertools
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock, Semaphore
from typing import BinaryIO

from kerneldocs.engines.reads import ReadCollector
from kerneldocs.languages.registry import language_of
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program
from kerneldocs.model.result import Failure, Origin, Result, result_of
from kerneldocs.model.settings import core_count
from kerneldocs.system import nvidia
from kerneldocs.system.digests import Digests
from kerneldocs.system.process import MEGABYTE, Launcher, Limits, child_environment, scratch_folder

# They differ from shell to shell, and the toolchain already says which tools they lead to.
_NOT_IN_TOOLCHAIN = {
    "PATH", "HOME", "VIRTUAL_ENV", "XDG_CACHE_HOME", "KERNELDOCS_CACHE", "KERNELDOCS_CXX",
}  # fmt: skip
_SWITCH_SECONDS = 0.0001
_INSTALLED = re.compile(r"""(?<=["\s])[/~][^"\s]*/(?:site-packages|lib/python3\.\d+|standin)/""")


class LocalEngine:
    def __init__(
        self,
        digests: Digests,
        jobs: int | None,
        variables: Iterable[str] = (),
        python_path: Iterable[str] = (),
        turns: AbstractContextManager[object] | None = None,
    ) -> None:
        """`variables` names what snippets inherit beyond the usual.

        `turns` is held while a program runs. By default, `jobs` programs may hold it.
        """
        self._digests, self._project = digests, digests.project
        self._reads = ReadCollector(digests)
        inherited = _with_python_path(child_environment(variables))
        self._deciding_variables = [
            v for v in sorted(inherited.items()) if v[0] not in _NOT_IN_TOOLCHAIN
        ]
        self._environment = _with_python_path(inherited, *python_path)
        jobs = jobs or core_count()
        # Twice as many threads, so that the next jobs are prepared while these run.
        self._turns = turns or Semaphore(jobs)
        self._pool = ThreadPoolExecutor(2 * jobs, "kerneldocs")
        self._cleaner = ThreadPoolExecutor(1, "kerneldocs-cleaner")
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
        return f"{cards} {language.toolchain(job)} {code} {self._deciding_variables}"

    def submit(self, job: Job) -> Future[Result]:
        return self.in_pool(lambda: self.run(job))

    def in_pool(self, work: Callable[[], Result]) -> Future[Result]:
        # A worker gives up the GIL at each of its many system calls, and by default waits 5 ms to
        # get it back from a thread that renders pages.
        if (usual := sys.getswitchinterval()) > 2 * _SWITCH_SECONDS:
            self._resources.callback(sys.setswitchinterval, usual)
            sys.setswitchinterval(_SWITCH_SECONDS)
        return self._pool.submit(work)

    def confirm(self, job: Job, receipt: str) -> Future[bool]:
        """No receipt is this machine's own."""
        return self._pool.submit(lambda: False)

    def close(self) -> None:
        self._cancel.set()
        self._pool.shutdown(cancel_futures=True)
        self._cleaner.shutdown(cancel_futures=True)
        self._resources.close()

    def run(self, job: Job) -> Result:
        try:
            self.toolchain(job)
            return replace(self._run_in_company_or_alone(job), time=time.time())
        except Unavailable as why:
            return result_of(Origin("cpu"), failure=Failure("unavailable", why.message))
        except UserError as error:
            return result_of(Origin("cpu"), failure=Failure("invalid", error.message))
        except BrokenPipeError:
            raise  # Whoever read `kerneldocs run` has had enough, and click exits quietly.
        except OSError as error:
            return result_of(Origin("cpu"), failure=Failure("invalid", f"cannot run it: {error}"))

    def _run_in_company_or_alone(self, job: Job) -> Result:
        with self._workspace(job) as workspace:
            result = self._run_in(workspace, job)
            # Its neighbours may have taken the card's memory, or its time.
            has_failed = result.origin.saw_gpu and result.faults & {"failure", "timeout"}
            if not (workspace.shares_card and (has_failed or workspace.alone_request.exists())):
                return result
        return self._run_in_company_or_alone(replace(job, alone=True))

    def _run_in(self, workspace: Workspace, job: Job) -> Result:
        scratch, program = workspace.build.parent, job.program
        copy, started = scratch / "project", scratch.stat().st_ctime_ns
        workspace = replace(workspace, folder=copy / program.folder, copy=copy)
        self._copy_sources(program, copy)
        images = None
        if program.images and job.target != "check":
            from kerneldocs.languages.images import ImageFiles

            images = ImageFiles(program.images, workspace.folder)
        result = language_of(program).run(job, workspace)
        result = images.added_to(result) if images else result
        folders = workspace.folder, copy, scratch, self._project.root
        return replace(
            _without_folders(result, folders), reads=self._reads.collect(job, workspace, started)
        )

    @contextmanager
    def _workspace(self, job: Job) -> Iterator[Workspace]:
        with self._lock:
            self._scratch = self._scratch or self._resources.enter_context(scratch_folder())
        card = None
        if job.target == "gpu":
            card = nvidia.cards()[next(self._gpu_jobs) % nvidia.card_count()]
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
            # Removing folders is slow, and the next job need not wait for it.
            with suppress(RuntimeError):  # We are closing, which removes them all.
                self._cleaner.submit(shutil.rmtree, scratch, ignore_errors=True)

    def _copy_sources(self, program: Program, copy: Path) -> None:
        (copy / program.folder).mkdir(parents=True, exist_ok=True)
        for source in program.sources:
            file = copy / source.path
            file.parent.mkdir(parents=True, exist_ok=True)
            if source.is_data:
                shutil.copy(self._project.absolute(source.path), file)
            else:
                file.write_text(source.text, "utf-8", errors="replace")

    def _launcher(self, command: Sequence[str], variables: Mapping[str, str]) -> Launcher:
        key = (*command, *variables.items())
        with self._lock:
            if key not in self._launchers:
                self._launchers[key] = Launcher(command, {**self._environment, **variables})
                self._resources.callback(self._launchers[key].close)
            return self._launchers[key]


class InPlaceEngine(LocalEngine):
    """Runs one file from the current folder, where it finds all that it would find without us."""

    def __init__(
        self, digests: Digests, file: Path, echo: BinaryIO | None, *, lists_reads: bool
    ) -> None:
        super().__init__(digests, jobs=1)
        # Only a remote engine needs them, to know what to send.
        self._lists_reads = lists_reads
        self._file, self._echo = file, echo

    def _run_in(self, workspace: Workspace, job: Job) -> Result:
        started = workspace.build.stat().st_ctime_ns
        here = replace(
            workspace, folder=Path.cwd(), main=str(self._file), echo=self._echo, launchers=None
        )
        result = language_of(job.program).run(job, here)
        return replace(
            result, reads=self._reads.collect(job, here, started) if self._lists_reads else ()
        )


def _with_python_path(variables: dict[str, str], *first: str) -> dict[str, str]:
    """A snippet runs elsewhere, so "src" must become the folder that the user meant."""
    entries = filter(None, (*first, *variables.get("PYTHONPATH", "").split(os.pathsep)))
    path = os.pathsep.join(map(os.path.abspath, entries))
    return variables | {"PYTHONPATH": path} if path else variables


def _without_folders(result: Result, folders: Iterable[Path | str]) -> Result:
    """Error messages may be published or committed, so they name no folder of this machine."""
    if result.failure is None:
        return result
    *earlier, (*shown, error) = result.parts
    text = _INSTALLED.sub("", error.text)
    for folder in folders:
        text = text.replace(f"{folder}/", "") if str(folder) != "/" else text
    return replace(result, parts=(*earlier, (*shown, replace(error, text=text))))
