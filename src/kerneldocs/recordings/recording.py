"""A recorded result, and the files that it was computed from."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from kerneldocs.model.result import Result


@dataclass(frozen=True)
class Recorded:
    result: Result
    source_hash: str
    # What else the run read of the project: "kind digest" by name from the program's folder.
    inputs: Mapping[str, str] = field(default_factory=dict)
    # The format under whose rules `source_hash` was computed.
    hash_format: Literal[1, 2] = 2
    # False for a run on the emulator without its checks, which may hide a finding.
    checks: bool = True


@dataclass(frozen=True)
class Recording:
    """What one file holds."""

    gpu: Recorded | None = None
    cpu: Recorded | None = None

    @property
    def results(self) -> list[Recorded]:
        return [recorded for recorded in (self.gpu, self.cpu) if recorded]

    @classmethod
    def of(cls, results: list[Recorded]) -> "Recording":
        """A merge may leave a CPU's result from each of two branches. The newer one stands."""
        if sum(recorded.result.origin.saw_gpu for recorded in results) > 1:
            raise ValueError("it has two results from a GPU")
        in_order = sorted(results, key=lambda recorded: time_of(recorded.result))
        by_device = {recorded.result.origin.saw_gpu: recorded for recorded in in_order}
        return cls(by_device.get(True), by_device.get(False))


def time_of(result: Result) -> datetime.datetime:
    """When it ran. If only the day is known, the start of that."""
    if result.time or not result.origin.recorded:
        return datetime.datetime.fromtimestamp(result.time, datetime.UTC)
    return datetime.datetime.fromisoformat(result.origin.recorded).replace(tzinfo=datetime.UTC)
