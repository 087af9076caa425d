"""One run to make. It is plain data, so an engine can send it to another machine."""

from dataclasses import dataclass, field
from typing import Literal

from kerneldocs.model.emulation import Mode
from kerneldocs.model.program import Program
from kerneldocs.model.result import Kernel

# "check" has NVIDIA's compiler build the program as for a GPU, and runs nothing.
Target = Literal["cpu", "gpu", "check"]


@dataclass(frozen=True)
class Job:
    program: Program
    target: Target
    # Seconds of running, and megabytes of resident memory and of output.
    timeout: float = 30
    memory: int = 4096
    output: int = 1
    mode: Mode = field(default_factory=Mode)
    # For "gpu": no other program may be on the card meanwhile.
    alone: bool = False
    # For "check": the kernels that a Python program compiled on the emulator.
    kernels: tuple[Kernel, ...] = ()
    # The faults that it should have. A result with any others is not cached.
    expect: frozenset[str] = field(default=frozenset(), compare=False)
