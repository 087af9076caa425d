"""Shell scripts, and the transcripts of a shell and of Python's prompt.

Each is started by a Python of ours, so it runs with all that a Python snippet has: the monitor,
the emulator's CuPy, and its nvcc.
"""

import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kerneldocs.languages.language import SCRIPTS
from kerneldocs.languages.python import Python
from kerneldocs.languages.python_run import PythonRun
from kerneldocs.languages.references import References, paths_of, references
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Output, Result
from kerneldocs.system.compiler import file_fingerprint

SHELL_RUNNER = SCRIPTS / "run_shell.py"
_PYTHON = re.compile(r"^python[\d.]* +([\w./-]+\.py)\b", re.M)


class Pycon(Python):
    name = "pycon"
    aliases = ("python-console",)
    prompts = (">>>", "...")

    @property
    def lexer(self) -> str:
        return "python"

    def interpreter_arguments(self, job: Job, run: PythonRun) -> Sequence[str | Path]:
        program = job.program
        return [*program.flags, SCRIPTS / "run_statements.py", run.workspace.main, *program.args]


class Bash(Python):
    name = "bash"
    aliases: tuple[str, ...] = ("sh", "shell")
    suffixes = (".sh",)
    is_shell = True

    @property
    def lexer(self) -> str:
        return "bash"

    def references(self, source: Source, program: Program) -> References:
        if source == program.main:
            scripts = paths_of((program.folder, name) for name in _PYTHON.findall(source.text))
            return References(scripts, (), frozenset(), frozenset())
        return references(source, program)

    def argv(self, main: str, flags: tuple[str, ...], args: tuple[str, ...]) -> list[str]:
        return ["bash", "-e", *flags, main, *args]

    def toolchain(self, job: Job) -> str:
        if (bash := shutil.which("bash")) is None:
            raise Unavailable("bash is not installed")
        return f"{file_fingerprint(bash)} {super().toolchain(job)}"

    def interpreter_arguments(self, job: Job, run: PythonRun) -> Sequence[str | Path]:
        program, kind = job.program, "steps" if self.prompts else "script"
        return [SHELL_RUNNER, kind, run.workspace.main, *program.flags, "--", *program.args]

    def preloaded(self, program: Program) -> None:
        return None

    def run(self, job: Job, workspace: Workspace) -> Result:
        result = super().run(job, workspace)
        if workspace.copy is None:
            return result
        parts = (tuple(_without_scratch(each, workspace) for each in p) for p in result.parts)
        return replace(result, parts=tuple(parts))


class Console(Bash):
    name = "console"
    aliases = ("shell-session",)
    prompts = ("$", ">")


def _without_scratch(output: Output, workspace: Workspace) -> Output:
    """Commands such as make print the folder that they run in, which differs on every run."""
    text = output.text
    for folder in (workspace.folder, workspace.copy, workspace.build / "bin"):
        text = text.replace(f"{folder}/", "").replace(str(folder), ".")
    return replace(output, text=text)


SHELLS = (Pycon(), Bash(), Console())
