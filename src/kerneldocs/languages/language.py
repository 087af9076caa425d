"""The base class of every language, ours or another package's."""

import shlex
import shutil
from pathlib import Path

from kerneldocs.languages.references import References, references
from kerneldocs.languages.workspace import Workspace, program_result
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Result
from kerneldocs.system.compiler import file_fingerprint

# Files that run beside a snippet or inside it.
SCRIPTS = Path(__file__).with_name("scripts")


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
    # Whether a run is watched from inside, and gets each file of the project as it asks for it.
    is_monitored = False
    # For a transcript: what precedes a command's first line, and each further one.
    prompts: tuple[str, ...] = ()
    # Whether its text is commands, whose words name its files.
    is_shell = False

    @property
    def lexer(self) -> str:
        """The name under which Pygments knows it."""
        return self.name

    def owns(self, path: str) -> bool:
        return path.endswith((*self.suffixes, *self.other_suffixes))

    def references(self, source: Source, program: Program) -> References:
        """The first guess at the files that a source of the program needs."""
        return references(source, program)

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
        command = self.argv(workspace.main, job.program.flags, job.program.args)
        return program_result(workspace.origin, workspace.execute(command))
