"""Shell scripts, and the transcripts of a shell."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from kerneldocs.languages.language import SCRIPTS
from kerneldocs.languages.monitored import MonitoredLanguage
from kerneldocs.languages.references import References, paths_of, references
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.system.compiler import file_fingerprint

SHELL_RUNNER = SCRIPTS / "run_shell.py"
_PYTHON = re.compile(r"^python[\d.]* +([\w./-]+\.py)\b", re.M)


class Bash(MonitoredLanguage):
    name = "bash"
    aliases: tuple[str, ...] = ("sh", "shell")
    suffixes = (".sh",)
    is_shell = True
    lexer = "bash"

    def references(self, source: Source, program: Program) -> References:
        if source == program.main:
            scripts = paths_of((program.folder, name) for name in _PYTHON.findall(source.text))
            return References(scripts, (), frozenset(), frozenset())
        return references(source, program)

    def needs_main_in_folder(self, program: Program) -> bool:
        return "BASH_SOURCE" in program.main.text

    def argv(self, main: str, flags: tuple[str, ...], args: tuple[str, ...]) -> list[str]:
        return ["bash", "-e", *flags, main, *args]

    def toolchain(self, job: Job) -> str:
        if (bash := shutil.which("bash")) is None:
            raise Unavailable("bash is not installed")
        return f"{file_fingerprint(bash)} {super().toolchain(job)}"

    def python_arguments(self, program: Program, workspace: Workspace) -> Sequence[str | Path]:
        files = workspace.script, workspace.main
        return [SHELL_RUNNER, self.name, *files, *program.flags, "--", *program.args]


class Console(Bash):
    name = "console"
    aliases = ("shell-session",)
    prompts = ("$", ">")
