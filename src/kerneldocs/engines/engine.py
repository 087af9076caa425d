"""What every engine offers, and how to wait for its results."""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Protocol, TypeVar

from kerneldocs.model.job import Job
from kerneldocs.model.result import Result

Request = TypeVar("Request")
Value = TypeVar("Value")
# It yields each request, and is sent the result or thrown the error.
Waiting = Generator[Request, Result, Value]


class Engine(Protocol):
    def toolchain(self, job: Job) -> str:
        """Text that changes with what would run the job. Raises Unavailable if nothing can."""

    def submit(self, job: Job, receipt: str = "") -> Future[Result]:
        """Start the job. The future raises only if the engine itself has failed.

        With a receipt, nothing runs. The result holds only that receipt, or none if it is outdated.
        """

    def close(self) -> None:
        """End whatever still runs."""


def drive(
    steps: Waiting[Request, Value],
    start: Callable[[Request], Future[Result]],
    into: Future[Value] | None = None,
) -> Future[Value]:
    """Drive a generator that waits for results, so that thousands can wait with no thread each."""
    outcome: Future[Value] = into or Future()

    def advance(done: Future[Result] | None) -> None:
        try:
            if done is None:
                request = next(steps)
            elif error := done.exception():
                request = steps.throw(error)
            else:
                request = steps.send(done.result())
            waiting = start(request)
        except StopIteration as stop:
            outcome.set_result(stop.value)
        except Exception as error:
            outcome.set_exception(error)
        else:
            waiting.add_done_callback(advance)

    advance(None)
    return outcome
