"""Runs any command as a snippet is run, but attached to this terminal: `kerneldocs exec`."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kerneldocs.languages.monitored import MonitoredLanguage
from kerneldocs.languages.monitored_run import LOG_VARIABLE
from kerneldocs.languages.scripts.outputs import DISPLAY_VARIABLE
from kerneldocs.languages.shells import SHELL_RUNNER
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.emulation import Mode
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Result
from kerneldocs.model.settings import Device
from kerneldocs.system.process import Finished, Launcher, Limits, scratch_folder
from kerneldocs.system.project import Project
from kerneldocs.workflows.devices import card_for

# Figures go where the user's own Matplotlib sends them, and the guard's messages to the terminal.
_ONLY_FOR_PAGES = ("MPLBACKEND", DISPLAY_VARIABLE, LOG_VARIABLE)


class _Command(MonitoredLanguage):
    def python_arguments(self, program: Program, workspace: Workspace) -> Sequence[str | Path]:
        return [SHELL_RUNNER, "command", *program.args]


@dataclass(frozen=True)
class _Terminal(Workspace):
    """The command has our streams and variables, and no limits."""

    exit_codes: list[int] = field(default_factory=list)

    def execute(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str] | None = None,
        launcher: Launcher | None = None,
    ) -> Finished:
        hidden = {} if self.card else {"CUDA_VISIBLE_DEVICES": ""}
        ours = {k: v for k, v in (variables or {}).items() if k not in _ONLY_FOR_PAGES}
        environment = {**self.environment, **ours, **hidden}
        with subprocess.Popen(command, env=environment) as child:
            # Ctrl+C reaches the command by itself, and the command decides what follows.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, lambda number, _: child.send_signal(number))
            self.exit_codes.append(child.wait())
        return Finished(child.returncode, "", "")


def execute(argv: Sequence[str], device: Device, *, checks: bool = True) -> tuple[Result, int]:
    """The command's result, which holds no output, and its exit status as a shell gives it."""
    card = card_for(device)
    program = Program("command", (Source(""),), args=tuple(argv))
    job = Job(program, "gpu" if card else "cpu", mode=Mode(checks=checks))
    variables = {name: v for name, v in os.environ.items() if name != "NUMBA_ENABLE_CUDASIM"}
    here = Path.cwd()
    with scratch_folder() as scratch:
        terminal = _Terminal(here, "", scratch, Limits(), variables, Project(str(here)), card=card)
        result = _Command().run(job, terminal)
    (code,) = terminal.exit_codes
    return result, code if code >= 0 else 128 - code
