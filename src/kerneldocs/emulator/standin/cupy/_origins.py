"""Finds where a kernel's text stands in the user's files, so that messages point there.

A source may be put together from f-strings and several pieces, so it is found by its lines.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType

from numpy.lib import mixins

from kerneldocs.emulator.cells import ipython, location_of
from kerneldocs.model.errors import Location

_STANDIN = str(Path(__file__).parents[1])
# The file that defines our arrays' operators.
_OPERATORS = mixins.__file__
# Text shorter than this, such as a lone brace, could match anywhere.
_TELLING_LENGTH = 12
# The CUDA files that the program has opened. To search others would make them its inputs.
_opened: dict[str, None] = {}


@sys.addaudithook
def _note_opened(event: str, arguments: tuple[object, ...]) -> None:
    if event == "open" and str(arguments[0]).endswith(".cu"):
        _opened[os.path.abspath(str(arguments[0]))] = None


def caller() -> Location:
    """The line of the user's code that called into the stand-in."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith((_STANDIN, _OPERATORS)):
        frame = frame.f_back
    return location_of(frame.f_code.co_filename, frame.f_lineno)


def without_our_frames(
    kind: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    """An excepthook: the traceback ends at the user's call, since the rest is not CuPy's anyway."""
    last = frames
    while last and last.tb_next:
        if last.tb_next.tb_frame.f_code.co_filename.startswith((_STANDIN, _OPERATORS)):
            last.tb_next = None
        last = last.tb_next
    sys.__excepthook__(kind, error, frames)


def directive(place: Location) -> str:
    return f"#line {place.line} {json.dumps(place.file, ensure_ascii=False)}\n"


def placed(source: str, near: Location) -> str:
    """The source with #line directives. `near` is the call that it was given to."""
    text, expected, continued = "", None, False
    for line, place in zip(source.split("\n"), places(source, near), strict=True):
        if place != expected and not continued:
            text += directive(place)
            expected = place
        text += f"{line}\n"
        continued = line.endswith("\\")
        expected = expected and Location(expected.file, expected.line + 1)
    return text


def places(source: str, near: Location) -> list[Location]:
    lines = [_plain(line) for line in source.split("\n")]
    files = {name: [_plain(line) for line in text.split("\n")] for name, text in _user_files(near)}
    # For each line, the places where the source would start if that line stood there.
    starts = {
        number: {
            Location(name, found - number)
            for name, text in files.items()
            for found, other in enumerate(text, 1)
            if line in other
        }
        for number, line in enumerate(lines)
        if line
    }
    chosen: dict[int, Location] = {}
    while votes := _votes(starts, lines):
        start = max(votes, key=lambda place: (votes[place], _closeness(place, near)))
        if chosen and votes[start] < _TELLING_LENGTH:
            break
        for number in [number for number in starts if start in starts[number]]:
            chosen[number] = start
            del starts[number]
    if not chosen:
        return [near] * len(lines)
    start, result = chosen[min(chosen)], []
    for number in range(len(lines)):
        start = chosen.get(number, start)
        result.append(Location(start.file, max(1, start.line + number)))
    return result


def _votes(starts: dict[int, set[Location]], lines: list[str]) -> Counter[Location]:
    votes: Counter[Location] = Counter()
    for number, candidates in starts.items():
        votes.update(dict.fromkeys(sorted(candidates), len(lines[number])))
    return votes


def _closeness(place: Location, near: Location) -> tuple[bool, int]:
    return place.file == near.file, -abs(place.line - near.line)


def _plain(line: str) -> str:
    """Strip the characters that escapes and format strings add to a line."""
    for written, meant in (("\\", ""), ("{{", "{"), ("}}", "}"), ("%%", "%")):
        line = line.replace(written, meant)
    return line.strip()


def _user_files(near: Location) -> Iterator[tuple[str, str]]:
    if shell := ipython():
        cells = shell.history_manager.input_hist_parsed
        # Of equal cells the latest counts.
        yield from reversed([(f"In[{number}]", text) for number, text in enumerate(cells)])
    here = f"{Path.cwd()}{os.sep}"
    modules = (getattr(each, "__dict__", {}).get("__file__") for each in [*sys.modules.values()])
    local = [file for file in map(str, modules) if file.startswith(here) and file.endswith(".py")]
    for file in dict.fromkeys(map(os.path.relpath, [near.file, *local, *_opened])):
        is_library = "site-packages" in file or str(Path(file).absolute()).startswith(_STANDIN)
        if Path(file).is_file() and not is_library:
            yield file, Path(file).read_text(encoding="utf-8-sig", errors="replace")
