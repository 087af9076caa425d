"""The engine that sends jobs to a Dask cluster. Dask reruns a lost worker's jobs elsewhere."""

import contextlib
import logging
import os
import sys
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from importlib.metadata import version
from threading import Event, RLock, Thread
from typing import Any

import distributed
import msgspec

from kerneldocs.engines import dask_worker
from kerneldocs.engines.cache import own_version
from kerneldocs.engines.engine import Engine
from kerneldocs.engines.pack import Payload
from kerneldocs.engines.remote import EngineError, RemoteEngine
from kerneldocs.engines.remote_main import Task
from kerneldocs.engines.results import validate
from kerneldocs.model.errors import NoCard, Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.result import Read, Result
from kerneldocs.model.settings import Settings
from kerneldocs.system.digests import Digests
from kerneldocs.system.process import Cancelled

# Only a worker with a card has this resource. Its own engine shares the card out.
_CARD = "kerneldocs-card"
_VERSIONS = "Python {0[0]}.{0[1]}, distributed {1}, kerneldocs {2}"
_SURVEY_SECONDS = 1
# How long jobs wait for a worker that can run them. A Slurm queue may take its time.
_PATIENCE_SECONDS = 600

log = logging.getLogger("mkdocs.plugins.kerneldocs")


class DaskEngine(RemoteEngine):
    def __init__(self, local: Engine, digests: Digests, settings: Settings) -> None:
        super().__init__(local, digests, settings)
        self._address, self._lock, self._closed = settings.dask, RLock(), Event()
        # The cards of each worker, by its address.
        self._workers: dict[str, list[str]] = {}
        # Why a worker's card cannot be used, if that is so of any.
        self._barred = ""
        # For each result that is due: whether it needs a card, how to submit it, and Dask's future.
        self._due: dict[Future[Result], tuple[bool, partial[Any], Any]] = {}
        self._client: Any = None
        self._versions = _VERSIONS.format(sys.version_info, version("distributed"), own_version())
        try:
            self._connect()
        except BaseException:
            self.close()
            raise
        Thread(target=self._watch_workers, daemon=True).start()

    def takes(self, job: Job) -> bool:
        return job.target != "check"

    def remote_toolchain(self, job: Job) -> str:
        if job.target == "gpu" and not self._cards:
            if self._barred:
                raise Unavailable(f"on a worker of the Dask cluster, {self._barred}")
            raise NoCard("no worker of the Dask cluster has a card")
        return f"dask {self._address} {self._cards if job.target == 'gpu' else ''}"

    def send(self, task: Task, reads: Sequence[Read]) -> Future[Result]:
        payload = Payload(self._digests.project)
        payload.add(task, reads)
        files = {
            path: None if file.is_dir() else (file.stat().st_mode, file.read_bytes())
            for path, file in payload.files()
        }
        # As one opaque call, since Dask would look for keys of its own among the arguments.
        call = partial(dask_worker.run, self._client.id, payload.batch(self._settings), files)
        self._submit(future := Future[Result](), task.job.target == "gpu", call)
        return future

    def close(self) -> None:
        self._closed.set()
        if self._client:
            with contextlib.suppress(Exception):  # The cluster may be gone.
                self._client.cancel([running for _, _, running in self._due.values()])
                self._client.run(dask_worker.leave, self._client.id, on_error="ignore")
            self._client.close()
        self._fail_all(Cancelled())
        super().close()

    def _connect(self) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # We judge the versions ourselves.
                self._client = vars(distributed)["Client"](self._address, set_as_default=False)
        except Exception as error:
            raise EngineError(
                f"cannot reach the Dask scheduler at {self._address} ({error.__cause__ or error}); "
                "check its address, and for tls:// the certificates in Dask's configuration"
            ) from error
        deadline = time.monotonic() + _PATIENCE_SECONDS
        if not self._survey():
            log.warning("waiting for a worker to join the Dask cluster at %s", self._address)
        while not self._survey():
            if time.monotonic() > deadline:
                raise self._no_worker("")
            time.sleep(_SURVEY_SECONDS)
        self._cards = sorted({card for cards in self._workers.values() for card in cards})

    def _survey(self) -> dict[str, list[str]]:
        """Meet the workers that have joined, and forget those that have gone."""
        present = self._client.nthreads()
        new = [address for address in present if address not in self._workers]
        greet = partial(self._client.run, _greeting(self._versions), on_error="return")
        for address, answer in greet(workers=new).items() if new else ():
            if isinstance(answer, OSError):
                continue  # It has just gone.
            versions = answer[0] if isinstance(answer, tuple | list) else f"an error ({answer})"
            if versions != self._versions:
                raise EngineError(
                    f"the Dask worker {address} has {versions}, and this machine has "
                    f"{self._versions}; install the same versions on both"
                )
            self._workers[address], self._barred = answer[1], answer[2] or self._barred
        self._workers = {name: cards for name, cards in self._workers.items() if name in present}
        return self._workers

    def _watch_workers(self) -> None:
        """Dask would wait for ever for a worker, and does not notice a resource that comes late."""
        last_seen = dict.fromkeys((False, True), time.monotonic())
        try:
            while not self._closed.wait(_SURVEY_SECONDS):
                had_card = any(self._workers.values())
                has_card = any(self._survey().values())
                with self._lock:
                    due = dict(self._due)
                for future, (needs_card, call, running) in due.items():
                    if needs_card and has_card and not had_card:
                        self._submit(future, needs_card, call)
                        running.cancel()
                for needs_card, can_run in ((False, self._workers), (True, has_card)):
                    if can_run or all(needs != needs_card for needs, _, _ in due.values()):
                        last_seen[needs_card] = time.monotonic()
                    elif time.monotonic() - last_seen[needs_card] > _PATIENCE_SECONDS:
                        raise self._no_worker(" with a card" if needs_card else "")
        except Exception as error:
            self._fail_all(self._explained(error))

    def _submit(self, future: Future[Result], needs_card: bool, call: partial[Any]) -> None:
        with self._lock:
            try:
                running = self._client.submit(
                    call,
                    key=f"kerneldocs-{os.urandom(8).hex()}",
                    resources={_CARD: 1} if needs_card else None,
                )
            except Exception as error:
                raise self._explained(error) from error
            self._due[future] = needs_card, call, running
        running.add_done_callback(partial(self._finish, future))

    def _finish(self, future: Future[Result], running: Any) -> None:
        try:
            answer: Result | Exception = msgspec.json.decode(running.result(), type=Result)
            assert isinstance(answer, Result)
            validate(answer)
        except Exception as error:
            answer = self._explained(error)
        with self._lock:
            if future not in self._due or self._due[future][2] is not running:
                return
            del self._due[future]
        if isinstance(answer, Result):
            future.set_result(answer)
        else:
            future.set_exception(answer)

    def _fail_all(self, error: Exception) -> None:
        with self._lock:
            due, self._due = self._due, {}
        for future in due:
            future.set_exception(error)

    def _explained(self, error: Exception) -> EngineError:
        if isinstance(error, EngineError):
            return error
        kind = type(error).__name__
        return EngineError(f"the Dask cluster at {self._address} failed ({kind}); see its log")

    def _no_worker(self, which: str) -> EngineError:
        return EngineError(
            f"the Dask cluster at {self._address} has had no worker{which} for "
            f"{_PATIENCE_SECONDS} s; start one, and try again"
        )


def _greeting(ours: str) -> Any:
    """A local function travels whole, so it runs also where kerneldocs is missing."""
    resource, template = _CARD, _VERSIONS

    async def greet(dask_worker: Any) -> tuple[str, list[str], str]:
        # The worker may lack this module, and with it these imports.
        import contextlib
        import importlib.metadata
        import sys

        release = "missing"
        with contextlib.suppress(ImportError):
            release = importlib.import_module("kerneldocs").__version__
            release = importlib.import_module("kerneldocs.engines.cache").own_version()
        theirs = sys.version_info, importlib.metadata.version("distributed"), release
        if (versions := template.format(*theirs)) != ours:
            return versions, [], ""
        cards, barred, capacity = importlib.import_module("kerneldocs.engines.dask_worker").survey()
        if cards and resource not in dask_worker.state.total_resources:
            await dask_worker.set_resources(**{resource: capacity})
        return versions, cards, barred

    return greet
