"""Becomes a shell that runs a snippet's commands, or the command of `kerneldocs exec`.

Usage: run_shell.py script|steps FILE [BASH_FLAGS] -- [ARGS]
       run_shell.py command PROGRAM [ARGS]
"""

import os
import shlex
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from kerneldocs.languages.scripts import monitor
from kerneldocs.languages.scripts.outputs import NEXT_PART, NEXT_STEP, Outputs


def prelude() -> str:
    """Errors go among the output, as in a terminal. A pipe must not hide a missing command."""
    log = shlex.quote(monitor.current.log)
    return f"""exec 2>&1
command_not_found_handle() {{
    printf 'missing %s\\0' "$1" >> {log}; echo "$1: command not found" >&2; return 127
}}
export -f command_not_found_handle
"""


def steps(text: str) -> Iterator[str]:
    """One shell runs them all, so that `cd` and variables last."""
    outputs = Outputs()
    for _, code, begins_part in outputs.steps(text):
        if begins_part:
            yield outputs.shell_command(NEXT_PART)
        yield outputs.shell_command(NEXT_STEP)
        yield f"eval {shlex.quote(code)} || exit"


def bash_argv(kind: str, file: str, rest: list[str]) -> list[str]:
    text = Path(file).read_text("utf-8", "replace")
    flags, args = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    monitor.current.note_command("\n".join([text, *args]))
    script = f"set -e; . {shlex.quote(os.path.join('.', file))}"
    script = "\n".join(steps(text)) if kind == "steps" else script
    return ["bash", *flags, "-c", prelude() + script, file, *args]


def main() -> None:
    kind, name, *rest = sys.argv[1:]
    argv = [name, *rest] if kind == "command" else bash_argv(kind, name, rest)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        print(f"cannot start {argv[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


main()
