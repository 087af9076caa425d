"""Python as a script, as the transcript of its prompt, and as a notebook."""

import importlib.util
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from kerneldocs.languages.language import SCRIPTS
from kerneldocs.languages.monitored import RUNNER, MonitoredLanguage
from kerneldocs.languages.python_syntax import leading_imports, parse_python
from kerneldocs.languages.references import References, references
from kerneldocs.languages.scripts.outputs import AWAITS
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source

# Slow to import, and known to leave nothing that a fork would wrongly share. None starts CUDA.
_PRELOADED = ("numpy", "cupy", "torch", "matplotlib", "matplotlib.pyplot", "pandas")
_DISPLAY_MODULES = {"IPython", "matplotlib", "pandas"}
_OWN_FILE = re.compile(r"__file__|argv\[0\]|\bget(?:abs|source)?file\(")
_STARTS_COMMAND = re.compile(r"subprocess|\bos\.(?:system|popen)|^[ \t]*(?:!|%%(?:ba)?sh)", re.M)


class Python(MonitoredLanguage):
    name = "python"
    aliases: tuple[str, ...] = ("py", "python3")
    suffixes = (".py",)
    lexer = "python"

    def references(self, source: Source, program: Program) -> References:
        return references(source, program, is_python=source == program.main)

    def needs_main_in_folder(self, program: Program) -> bool:
        # Flags such as `-m doctest` give the file's name to another program.
        by_helper = any(re.search(r"__main__\W*__file__", source.text) for source in program.code)
        return bool(program.flags or by_helper or _OWN_FILE.search(program.main.text))

    def may_look_for_files(self, program: Program) -> bool:
        return any(_STARTS_COMMAND.search(source.text) for source in program.code)

    def argv(self, main: str, flags: tuple[str, ...], args: tuple[str, ...]) -> list[str]:
        return ["python", *flags, main, *args]

    def python_arguments(self, program: Program, workspace: Workspace) -> Sequence[str | Path]:
        is_plain = self.name == "python" and not (
            program.part_starts or AWAITS in program.main.text
        )
        if is_plain and (program.flags or not workspace.mirror):
            return [*program.flags, workspace.main, *program.args]
        return [*program.flags, RUNNER, self.name, workspace.script, workspace.main, *program.args]

    def preloaded(self, program: Program) -> list[str] | None:
        modules = set(_preloadable(program))
        # The others import NumPy anyway, so that one parent serves more programs.
        return None if program.flags else sorted(modules - {"numpy"} or modules)


class Pycon(Python):
    name = "pycon"
    aliases = ("python-console",)
    prompts = (">>>", "...")


class Notebook(Python):
    name = "notebook"
    aliases = ()
    suffixes = (".ipynb",)

    def needs_main_in_folder(self, program: Program) -> bool:
        return False

    def shell_commands(self, program: Program) -> str:
        return "\n".join(re.findall(r"^!(.*)", program.main.text, re.M))

    def command(self, program: Program) -> str:
        return shlex.join(["jupyter", "lab", program.main_name])

    def toolchain(self, job: Job) -> str:
        program = job.program
        if not (job.kernels or _has_jupyter()) and (
            program.may_raise
            or program.imports & _DISPLAY_MODULES
            or parse_python(program.main.text) is None
        ):
            raise Unavailable(
                "this notebook needs Jupyter for its magics or rich outputs; "
                "install nbclient and ipykernel"
            )
        return super().toolchain(job)

    def python_arguments(self, program: Program, workspace: Workspace) -> Sequence[str | Path]:
        if _has_jupyter():
            return [SCRIPTS / "run_notebook.py", workspace.script]
        return super().python_arguments(program, workspace)

    def preloaded(self, program: Program) -> None:
        return None


def _has_jupyter() -> bool:
    """A machine that runs a pack may have nothing but Python."""
    return all(map(importlib.util.find_spec, ("nbclient", "ipykernel")))


def _preloadable(program: Program) -> Iterator[str]:
    """Any other import, like any statement, might set a variable that these libraries read."""
    mentions_one = not program.imports.isdisjoint(_PRELOADED)
    tree = parse_python(program.main.text) if mentions_one else None
    for module in leading_imports(tree) if tree else ():
        package = module.partition(".")[0]
        if package in _PRELOADED:
            yield module if module in _PRELOADED else package
        elif package not in sys.stdlib_module_names:
            return
