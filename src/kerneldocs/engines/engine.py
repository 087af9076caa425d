"""What every engine offers."""

from concurrent.futures import Future
from typing import Protocol

from kerneldocs.model.job import Job
from kerneldocs.model.result import Result


class Engine(Protocol):
    def toolchain(self, job: Job) -> str:
        """Text that changes with what would run the job. Raises Unavailable if nothing can."""

    def submit(self, job: Job) -> Future[Result]:
        """Start the job. The future raises only if the engine itself has failed."""

    def confirm(self, job: Job, receipt: str) -> Future[bool]:
        """Whether the other machine still has all that it had when it gave this receipt."""

    def close(self) -> None:
        """End whatever still runs."""
