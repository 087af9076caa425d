"""Tells, from inside a program, where each block's output ends and what it displays.

An event goes to a file, and a random boundary in stdout marks its place among the printed text.
A shorter mark goes to both stdout and stderr, and tells the order of what they hold.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TextIO

# Its lines: the boundary, the file of events, and a Program's part_starts, step_starts, may_raise.
VARIABLE = "KERNELDOCS_OUTPUTS"
# The events that are no displayed object.
NEXT_PART, NEXT_STEP = "", "step"
# How a transcript shows an exception, above its message.
TRACEBACK = "Traceback (most recent call last):\n  ...\n"
# The last line of a session that may await at its top level.
AWAITS = "# This session awaits at its top level, as a notebook may.\n"
# Set where stdout is captured, so that figures and objects may be displayed in it.
DISPLAY_VARIABLE = "KERNELDOCS_DISPLAY"
_displaying_process = 0
# What stdout and stderr led to when the program began.
_pipes: list[int] = []
before_next_part: list[Callable[[], None]] = []


class Outputs:
    def __init__(self) -> None:
        self._boundary, self.file, *lists = os.environ[VARIABLE].split("\n")
        numbers = ([int(number) for number in line.split()] for line in lists)
        self.part_starts, self._step_starts, self.may_raise = numbers

    def steps(self, text: str) -> list[tuple[int, str, bool]]:
        """A transcript's commands: the first line's number, the code, whether a block begins."""
        lines, starts = text.split("\n"), self._step_starts
        edges = zip(starts, [*starts[1:], len(lines)], strict=True)
        # A blank line stands before each block but the first.
        return [
            (first, "\n".join(lines[first - 1 : end - 1]) + "\n", first - 1 in self.part_starts)
            for first, end in edges
        ]

    def next_part(self) -> None:
        for callback in before_next_part:
            callback()
        self._emit(NEXT_PART)

    def next_step(self) -> None:
        self._emit(NEXT_STEP)

    def display(self, output: Mapping[str, object]) -> None:
        """`output` has the form of a Jupyter output."""
        import json  # Few programs display anything, and it is slow to import.

        self._emit(json.dumps(output, default=repr))

    def update(self, displayed: Iterable[Mapping[str, object]]) -> None:
        """Replace all that has been displayed, in its order, with what it has become."""
        import json

        newer = map(json.dumps, displayed)
        with open(self.file, "a+", encoding="utf-8") as events:
            events.seek(0)
            lines = [f"{next(newer)}\n" if line[0] == "{" else line for line in events]
            events.truncate(0)
            events.writelines(lines)

    def _emit(self, event: str) -> None:
        # The program may have put a buffered stream in place of stdout, or closed it.
        for stream in filter(None, (sys.stdout, sys.__stdout__)):
            try:  # noqa: SIM105 (contextlib is slow to import)
                stream.flush()
            except (OSError, ValueError, AttributeError):
                pass
        with open(self.file, "a", encoding="utf-8") as events:
            events.write(f"{event}\n")
        self.mark_streams()
        os.write(1, self._boundary.encode())

    def mark_streams(self) -> None:
        # A mark must not land in a file that the program has put in a stream's place.
        if _pipes and _pipes == _open_pipes():
            for descriptor in (1, 2):
                os.write(descriptor, mark_of(self._boundary).encode())


def mark_of(boundary: str) -> str:
    """It is short, since each line of stderr has one, and they count towards the output limit."""
    return f"\x1f{boundary[:3]}"


def claim_display() -> None:
    """Only the program's first process displays, since another's stdout may lead anywhere."""
    global _displaying_process
    _displaying_process = os.getpid() if os.environ.pop(DISPLAY_VARIABLE, "") else 0
    if _displaying_process:
        _pipes[:] = _open_pipes()
        _mark_lines(sys.stderr, Outputs())


def _mark_lines(stream: TextIO, outputs: Outputs) -> None:
    """A line takes its place when it ends, so that a progress bar stays in one piece."""
    write = stream.write

    def write_and_mark(text: str) -> int:
        count = write(text)
        if "\n" in text:
            outputs.mark_streams()
        return count

    vars(stream)["write"] = write_and_mark


def _open_pipes() -> list[int]:
    try:
        return [os.fstat(descriptor).st_ino for descriptor in (1, 2)]
    except OSError:
        return []


def can_display() -> bool:
    return _displaying_process == os.getpid()
