"""Jupyter notebooks: Python, cell by cell, in a kernel."""

import importlib.util
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from kerneldocs.languages.language import SCRIPTS
from kerneldocs.languages.python import RUNNER, Python
from kerneldocs.languages.python_run import PythonRun
from kerneldocs.languages.python_syntax import parse_python
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program

_DISPLAY_MODULES = {"IPython", "matplotlib", "pandas"}


class Notebook(Python):
    name = "notebook"
    aliases = ()
    suffixes = (".ipynb",)

    @property
    def lexer(self) -> str:
        return "python"

    def shell_commands(self, program: Program) -> str:
        return "\n".join(re.findall(r"^!(.*)", program.main.text, re.M))

    def command(self, program: Program) -> str:
        return shlex.join(["jupyter", "lab", program.main_name])

    def toolchain(self, job: Job) -> str:
        program = job.program
        if not job.kernels and not _has_jupyter() and not _is_plain_python(program):
            raise Unavailable(
                "this notebook needs Jupyter for its magics or rich outputs; "
                "install nbclient and ipykernel"
            )
        return super().toolchain(job)

    def interpreter_arguments(self, job: Job, run: PythonRun) -> Sequence[str | Path]:
        if _has_jupyter():
            return [SCRIPTS / "run_notebook.py", run.workspace.main]
        return [RUNNER, run.workspace.main]

    def preloaded(self, program: Program) -> None:
        return None


def _has_jupyter() -> bool:
    """A machine that runs a pack may have nothing but Python."""
    return all(map(importlib.util.find_spec, ("nbclient", "ipykernel")))


def _is_plain_python(program: Program) -> bool:
    is_python = parse_python(program.main.text) is not None and not program.may_raise
    return is_python and program.imports.isdisjoint(_DISPLAY_MODULES)
