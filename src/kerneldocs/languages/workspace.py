"""The place in which a language builds and runs one job."""

import contextlib
import functools
import os
import re
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import BinaryIO

from kerneldocs.model.program import Program
from kerneldocs.model.result import Failure, Origin, Result, printed, result_of
from kerneldocs.system import nvidia
from kerneldocs.system.mirror import Mirror, mark_unread
from kerneldocs.system.process import COMPILE_LIMITS, Finished, Launcher, Limits, run_process
from kerneldocs.system.project import Project
from kerneldocs.system.reservation import SHARING_VARIABLES, reserved

# Set while a program shares its card. It names the file that asks for a run alone.
ALONE_VARIABLE = "KERNELDOCS_RUN_ALONE"


@dataclass(frozen=True)
class Workspace:
    # The program is built and run from here.
    folder: Path
    # The main file, as seen from that folder.
    main: str
    # An empty folder for what is built. A compiler's *.d files in it count as the run's inputs.
    build: Path
    limits: Limits
    environment: Mapping[str, str]
    project: Project
    # The scratch copy of the project. None for a program that runs where it lies.
    mirror: Mirror | None = None
    # Where an inline program's main file lies, if that is apart from its folder.
    inline: Path | None = None
    # A temporary folder that the jobs of one engine share.
    common: Path | None = None
    # The kind of card that it runs on. With none, all cards are hidden from it.
    card: nvidia.Card | None = None
    # Whether other programs may be on that card meanwhile.
    shares_card: bool = False
    cancel: Event = field(default_factory=Event)
    # Held while a process runs, since the setting `jobs` limits how many do.
    turn: contextlib.AbstractContextManager[object] = field(default_factory=contextlib.nullcontext)
    echo: BinaryIO | None = None
    # Gives the launcher for a command and its variables, shared by the jobs of one engine.
    launchers: Callable[[Sequence[str], Mapping[str, str]], Launcher] | None = None
    # What the jobs of one engine have found out about their tools.
    memo: dict[str, str] = field(default_factory=dict)
    # The language adds each (kind, absolute path) that it sees the program read.
    observed: list[tuple[str, str]] = field(default_factory=list)
    # The same for what its warm parent read before the fork.
    inherited: list[tuple[str, str]] = field(default_factory=list)

    @property
    def origin(self) -> Origin:
        return self.card.origin() if self.card else Origin("cpu")

    @property
    def script(self) -> str:
        """The main file, for an interpreter to read."""
        return str(self.inline or self.main)

    @property
    def alone_request(self) -> Path:
        """A run makes this file if its company may have changed its output."""
        return self.build / "run-alone"

    def compile(self, command: Sequence[str | Path]) -> Finished:
        given = command, self.folder, COMPILE_LIMITS, self.environment
        return run_process(*given, cancel=self.cancel, turn=self.turn)

    def execute_built(
        self, executable: Path, program: Program, variables: Mapping[str, str] | None = None
    ) -> Finished:
        """What was read until now is code, in which comments do not count."""
        if mirror := self.mirror:
            read = (f"{mirror.root}/{path}" for path in mirror.reads())
            for file in filter(os.path.lexists, read):
                self.observed.append(("folder" if Path(file).is_dir() else "code", file))
                mark_unread(file)
            if program.is_inline and not re.search(r"(?:open|stream).*__FILE__", program.main.text):
                mirror.withdraw(program.main.path)
        return self.execute([executable, *program.args], variables)

    def execute(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str] | None = None,
        launcher: Launcher | None = None,
    ) -> Finished:
        # Programs print their own name, which must not be that of a scratch folder.
        file = Path(command[0])
        name = f"./{file.relative_to(self.build)}" if file.is_relative_to(self.build) else None
        hidden = contextlib.nullcontext({"CUDA_VISIBLE_DEVICES": ""})
        place = self.card and reserved(self.card, self.cancel, alone=not self.shares_card)
        sharing = SHARING_VARIABLES | {ALONE_VARIABLE: str(self.alone_request)}
        defaults = sharing if self.shares_card else {}
        with place or hidden as cards:
            environment = {**defaults, **self.environment, **(variables or {}), **cards}
            run = functools.partial(run_process, command, self.folder, self.limits, environment)
            run = functools.partial(
                run, cancel=self.cancel, echo=self.echo, name=name, turn=self.turn
            )
            if launcher:
                # A library can crash the warm parent that imports it. Then the program has not
                # started, and on its own it meets the crash and reports it.
                with contextlib.suppress(ConnectionError):
                    return run(launcher=launcher)
            return run()


def not_compiled(origin: Origin, messages: str) -> Result:
    return result_of(origin, failure=Failure("compile-error", "does not compile"), stderr=messages)


def unsupported(origin: Origin, features: Sequence[str], *, needs_gpu: bool = False) -> Result:
    reason = f"uses what the emulator does not support: {'; '.join(dict.fromkeys(features))}"
    return result_of(origin, failure=Failure("unsupported", reason, needs_gpu=needs_gpu))


def compiler_result(origin: Origin, compiler: Finished) -> Result:
    """The result of a compiler that did not succeed."""
    if compiler.limit:
        failure = Failure(compiler.limit, f"needs a compiler that {compiler.stopped}")
        return result_of(origin, failure=failure)
    return not_compiled(origin, compiler.stdout + compiler.stderr)


def program_result(origin: Origin, program: Finished) -> Result:
    return result_of(origin, [printed(program.stdout)], failure_of(program), program.stderr)


def failure_of(program: Finished) -> Failure | None:
    if program.limit:
        return Failure(program.limit, program.stopped or "")
    if program.exit_code < 0:
        return Failure("failure", f"crashed ({signal.strsignal(-program.exit_code)})")
    if program.exit_code:
        return Failure("failure", f"exited with status {program.exit_code}")
    return None
