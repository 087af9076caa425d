"""A program's output as a terminal would leave it: text, with no control codes."""

import functools
import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain_text(output: str) -> str:
    if not _CONTROL.search(output):
        return output
    from kerneldocs.system.screen import final_text  # Few outputs need its terminal emulator.

    return _CONTROL.sub("", final_text(output))


def trimmed_lines(output: str) -> list[str]:
    """Without trailing blanks, which editors strip from a file and no reader can see."""
    return [line.rstrip() for line in output.rstrip().split("\n")] if output.strip() else []


@functools.cache
def notify(message: str) -> None:
    """Say once what the user should know, but what must not fail a strict build."""
    print(f"kerneldocs: {message}", file=sys.stderr, flush=True)
