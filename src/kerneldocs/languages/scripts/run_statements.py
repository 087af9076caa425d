"""Runs a file's statements one by one, as Python's interactive prompt would.

Usage: run_statements.py FILE [ARGS]
"""

import sys

# As at a prompt, the current folder comes first, and not ours.
sys.path[:1] = [""]

import __future__  # noqa: I001
import ast
import builtins
import traceback
import types
from pathlib import Path

from kerneldocs.languages.scripts import monitor
from kerneldocs.languages.scripts.outputs import TRACEBACK, Outputs


def main() -> None:
    sys.argv = sys.argv[1:]
    file, outputs, flags = sys.argv[0], Outputs(), 0
    program = types.ModuleType("__main__")
    vars(program).update(__builtins__=builtins)
    # Our own module must stay alive, since this function uses its globals.
    sys.modules[f"{monitor.__package__}.run_statements"] = sys.modules["__main__"]
    sys.modules["__main__"] = program
    steps = outputs.steps(Path(file).read_text("utf-8"))
    for number, (first, text, begins_part) in enumerate(steps):
        if begins_part:
            outputs.next_part()
        outputs.next_step()
        try:
            body = ast.parse("\n" * (first - 1) + text, file).body
            code = compile(ast.Interactive(body), file, "single", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, vars(program))
        except Exception as error:
            if number in outputs.may_raise:
                lines = traceback.format_exception_only(error)
                # A syntax error begins by quoting its line.
                print(TRACEBACK, *(each for each in lines if each[0] != " "), sep="", end="")
                continue
            monitor.current.exit_with(error, file)


main()
