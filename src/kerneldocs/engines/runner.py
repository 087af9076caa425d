"""Runs each job at most once, through the cache and an engine."""

from concurrent.futures import Future
from threading import RLock

from kerneldocs.engines.cache import Cache
from kerneldocs.engines.engine import Engine, Value, Waiting, drive
from kerneldocs.engines.netpbm import with_png
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.model.job import Job
from kerneldocs.model.result import Result

# A workflow's procedure, which yields each job that it needs. All wait side by side, so an engine
# sees their jobs early.
Steps = Waiting[Job, Value]


class Runner:
    def __init__(self, engine: Engine, cache: Cache | None = None, *, live: bool = False) -> None:
        """A `live` runner takes nothing from the cache, but still corrects it."""
        self._engine, self._cache, self._live = engine, cache, live
        self._lock = RLock()
        self._results: dict[Job, Future[Result]] = {}
        # The jobs that the cache could not answer.
        self.runs: list[Future[Result]] = []

    def close(self) -> None:
        self._engine.close()
        if self._cache:
            self._cache.close()

    def start(self, steps: Steps[Value]) -> Future[Value]:
        return drive(steps, self._submit)

    def forget(self, job: Job) -> None:
        """Let the job run again."""
        with self._lock:
            self._results.pop(job, None)

    def results(self) -> list[Result]:
        with self._lock:
            futures = list(self._results.values())
        return [future.result() for future in futures if future.done() and not future.exception()]

    def _submit(self, job: Job) -> Future[Result]:
        with self._lock:
            if job in self._results:
                return self._results[job]
            future = self._results[job] = Future()
        drive(self._look_up_or_run(job, future), lambda waiting: waiting, future)
        return future

    def _look_up_or_run(self, job: Job, future: Future[Result]) -> Waiting[Future[Result], Result]:
        toolchain, cache = self._engine.toolchain(job), self._cache
        key = cache.key(job, toolchain) if cache else ""
        if cached := cache.get(key) if cache and not self._live else None:
            answer = (yield self._engine.submit(job, cached.receipt)) if cached.receipt else cached
            if answer.receipt == cached.receipt:
                return cached
        self.runs.append(future)
        result = with_png((yield self._engine.submit(job)))
        if result.failure and result.failure.never_started:
            kind = Unavailable if result.failure.kind == "unavailable" else UserError
            raise kind(result.failure.reason)
        if cache and result.faults == job.expect:
            cache.put(key, job, result)
        elif cache:
            cache.store.drop(key)
        return result
