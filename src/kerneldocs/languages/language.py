"""The base class of every language, ours or another package's."""

import re
import shlex
import shutil
from pathlib import Path

from kerneldocs.languages.comments import bare_code
from kerneldocs.languages.references import References, references
from kerneldocs.languages.workspace import Workspace, program_result
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Result
from kerneldocs.system.compiler import file_fingerprint

# Files that run beside a snippet or inside it.
SCRIPTS = Path(__file__).with_name("scripts")
_FILE_CALL = re.compile(
    r"open|fstream|filesystem|\b(?:l?stat|access|system|glob|scandir|\w*load)\b"
)


class Language:
    """A language that one command runs needs only `name`, `suffixes` and `argv`."""

    # What follows the backticks of a fence, and other spellings of it.
    name: str
    aliases: tuple[str, ...] = ()
    # How its programs' files end. An inline snippet gets the first.
    suffixes: tuple[str, ...] = ()
    # How its other files end, such as headers.
    other_suffixes: tuple[str, ...] = ()
    # Whether the emulator can give it maps and findings.
    is_emulated = False
    # Whether the monitor runs inside it. See scripts/monitor.py.
    is_monitored = False
    # Whether it is built first, and then started with `Workspace.execute_built`.
    is_compiled = False
    # For a transcript: what precedes a command's first line, and each further one.
    prompts: tuple[str, ...] = ()
    # Whether its text is commands, whose words name its files.
    is_shell = False
    # The name under which Pygments knows it, if that is not `name`.
    lexer = ""

    @property
    def can_be_joined(self) -> bool:
        """Whether several of its fences can form a session."""
        return self.name == "python" or bool(self.prompts)

    def owns(self, path: str) -> bool:
        return path.endswith((*self.suffixes, *self.other_suffixes))

    def references(self, source: Source, program: Program) -> References:
        """The first guess at the files that a source of the program needs."""
        return references(source, program)

    def needs_main_in_folder(self, program: Program) -> bool:
        """Whether even an inline program must lie among its files, to find them from there."""
        return len(program.sources) > 1 and not self.is_compiled

    def may_look_for_files(self, program: Program) -> bool:
        """Whether it may ask if a file exists, or how large it is. Access times show neither."""
        return not self.is_compiled or bool(_FILE_CALL.search(bare_code(program)))

    def shell_commands(self, program: Program) -> str:
        """The part of its main file that a shell runs."""
        return program.main.text if self.is_shell else ""

    def argv(self, main: str, flags: tuple[str, ...], args: tuple[str, ...]) -> list[str]:
        """The command that runs the file `main`, given the fence's flags and args."""
        raise NotImplementedError

    def command(self, program: Program) -> str:
        """What a reader would type to run it."""
        main = program.main_name
        return shlex.join(self.argv(main, program.flags, program.args))

    def toolchain(self, job: Job) -> str:
        """Text that changes with the tools that would run it. Raises Unavailable if they lack."""
        tool = self.argv(job.program.main.path, job.program.flags, job.program.args)[0]
        if path := shutil.which(tool):
            return file_fingerprint(path)
        raise Unavailable(f"{tool} is not installed")

    def run(self, job: Job, workspace: Workspace) -> Result:
        """Build and run it. May raise Unavailable."""
        command = self.argv(workspace.script, job.program.flags, job.program.args)
        return program_result(workspace.origin, workspace.execute(command))
