"""Runs each job at most once, through the cache and an engine."""

from concurrent.futures import Future
from functools import partial
from threading import RLock

from kerneldocs.engines.cache import Cache
from kerneldocs.engines.engine import Engine
from kerneldocs.engines.steps import Value, Waiting, drive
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
        try:
            self._look_up_or_run(job, future)
        except Exception as error:  # Others may be waiting for the same job.
            future.set_exception(error)
        return future

    def _look_up_or_run(self, job: Job, future: Future[Result]) -> None:
        toolchain = self._engine.toolchain(job)
        key = self._cache.key(job, toolchain) if self._cache else ""
        cached = self._cache.get(key) if self._cache and not self._live else None
        if cached is None:
            self._run(job, key, future)
        elif cached.receipt:
            answer = self._engine.confirm(job, cached.receipt)
            answer.add_done_callback(partial(self._use_or_run, job, key, future, cached))
        else:
            future.set_result(cached)

    def _use_or_run(
        self, job: Job, key: str, future: Future[Result], cached: Result, holds: Future[bool]
    ) -> None:
        try:
            if holds.result():
                future.set_result(cached)
            else:
                self._run(job, key, future)
        except Exception as error:
            future.set_exception(error)

    def _run(self, job: Job, key: str, future: Future[Result]) -> None:
        self.runs.append(future)
        self._engine.submit(job).add_done_callback(partial(self._finish, job, key, future))

    def _finish(self, job: Job, key: str, future: Future[Result], run: Future[Result]) -> None:
        try:
            result = run.result()
            if result.failure and result.failure.never_started:
                kind = Unavailable if result.failure.kind == "unavailable" else UserError
                raise kind(result.failure.reason)
            if self._cache and result.faults == job.expect:
                self._cache.put(key, result)
            elif self._cache:
                self._cache.store.drop(key)
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(result)
