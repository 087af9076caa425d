"""Becomes a shell that runs a snippet's commands, or the command of `kerneldocs exec`.

Usage: run_shell.py bash|console FILE NAME [BASH_FLAGS] -- [ARGS]
       run_shell.py command PROGRAM [ARGS]
"""

import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from kerneldocs.languages.scripts import monitor
from kerneldocs.languages.scripts.outputs import NEXT_PART, NEXT_STEP, Outputs


def marked_steps(text: str, outputs: Outputs) -> Iterator[str]:
    """One shell runs them all, so that `cd` and variables last. Each keeps its line's number."""
    for _, code, begins_part in outputs.steps(text):
        for event in (NEXT_PART, NEXT_STEP) if begins_part else (NEXT_STEP,):
            yield f'{{ _kerneldocs_next "{event}" "$_"; }} 2>/dev/null; '
        yield code


def bash_argv(language: str, file: str, name: str, *rest: str) -> list[str]:
    text, outputs = Path(file).read_text("utf-8", "replace"), Outputs()
    flags, args = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    monitor.current.note_command("\n".join([text, *args]))
    prelude = str(Path(__file__).with_name("prelude.bash"))
    os.environ.update(BASH_ENV=prelude, KERNELDOCS_EVENTS=outputs.file)
    os.dup2(1, 2)  # Errors go among the output, as in a terminal.
    if language == "console":
        return ["bash", *flags, "-c", "".join(marked_steps(text, outputs)), name, *args]
    return ["bash", "-e", *flags, *(["--"] if file == name else ["-c", text]), name, *args]


def main() -> None:
    argv = sys.argv[2:] if sys.argv[1] == "command" else bash_argv(*sys.argv[1:])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        print(f"cannot start {argv[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


main()
