"""Reads exercise.toml, and says on which line it is wrong."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from kerneldocs.model.errors import Location, UserError, suggestion
from kerneldocs.system.storage import read_text

# In format 1, a mutant that passes is only a warning.
FORMAT = 2
MANIFEST = "exercise.toml"

Difficulty = Literal["easy", "medium", "hard"]
NonEmpty = Annotated[str, msgspec.Meta(min_length=1)]

# What each setting that is not text must be.
_SHAPES = {
    "difficulty": f"one of {', '.join(get_args(Difficulty))}",
    "points": "a whole number, 0 or more, without quotes",
    "counts": "true or false, without quotes",
    "cases": "one or more tables, each headed [[cases]]",
    "args": 'a list of text, such as ["-n", "4"]',
    "set": "a table of whole numbers, 0 or more, such as { size = 5 }",
    "equivalent": 'one [equivalent] table of lines such as "short t = 0;" = "the reason"',
    "wrong": 'one [wrong] table of lines such as no-guard = "race", with no suffix in a name',
}
# By the start of tomllib's message.
_TOML_ADVICE = {
    "Invalid value": 'put text in straight "quotes"',
    "Illegal character": 'close the quotes, or put text of several lines in """three"""',
    "Unescaped": "double the backslash",
    "Cannot declare ('cases',)": "head each case with [[cases]]",
    "Cannot overwrite": "set it once, and head each case with [[cases]]",
}


class Case(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: NonEmpty
    # A case either calls into cases.cu...
    call: NonEmpty | None = None
    # ...or runs the whole program and reads its output, or the rest of one line of it.
    expected: str | None = None
    line_start: NonEmpty | None = None
    args: tuple[str, ...] = ()
    # Other numbers for variables of the starter.
    set: dict[str, Annotated[int, msgspec.Meta(ge=0)]] = {}


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    title: NonEmpty
    difficulty: Difficulty
    points: Annotated[int, msgspec.Meta(ge=0)]
    hint: NonEmpty
    cases: Annotated[tuple[Case, ...], msgspec.Meta(min_length=1)]
    map: NonEmpty | None = None
    counts: bool = False
    # How each file of the folder wrong/ must fail.
    wrong: dict[str, str] = {}
    # Why each mutant that passes is no mistake.
    equivalent: dict[str, NonEmpty] = {}


def shown_path(path: Path) -> str:
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative


def text_of(path: Path) -> str:
    return read_text(path, shown_path(path))


def read_manifest(path: Path) -> Manifest:
    text = text_of(path)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        where = Location(shown_path(path), int(line[1]) if line else text.count("\n") or 1)
        advice = [text for start, text in _TOML_ADVICE.items() if str(error).startswith(start)]
        raise UserError("; ".join([f"this is not valid TOML: {error}", *advice]), where) from None
    _check_format(data.get("format"), path)
    try:
        return msgspec.convert(data, Manifest)
    except msgspec.ValidationError as error:
        raise _explained(str(error), path) from None


def locate(
    path: Path, key: str | None = None, case: int | None = None, table: str | None = None
) -> Location:
    """The line that sets `key`, in that case or table if one is given; else the first line."""
    lines = text_of(path).split("\n")
    start, end = locate(path, table).line - 1 if table else 0, len(lines)
    if case is not None:
        heads = [n for n, line in enumerate(lines) if re.match(r"\s*\[\[\s*cases\s*]]", line)]
        if case >= len(heads):
            return locate(path, "cases")
        start, end = heads[case], [*heads, end][case + 1]
    setting = re.compile(rf"""[\s\["']*{re.escape(key or "")}["']?\s*[=\]]""")
    found = next((n for n in range(start, end) if key and setting.match(lines[n])), start)
    return Location(shown_path(path), found + 1)


def misplaced(key: str) -> str:
    """TOML gives a setting at the end of the file to the last table."""
    return f"`{key}` belongs to the exercise; move it above the first [[cases]]"


def _check_format(version: Any, path: Path) -> None:
    if type(version) is int and 1 <= version <= FORMAT:
        return
    if isinstance(version, int) and version > FORMAT:
        message = (
            f"this exercise has format {version} and this kerneldocs reads up to {FORMAT}; upgrade"
        )
    else:
        message = f"the manifest must begin with `format = {FORMAT}`"
    raise UserError(message, locate(path, "format"))


def _explained(message: str, path: Path) -> UserError:
    """Turns msgspec's "Expected `int`, got `str` - at `$.points`" into a line and advice."""
    problem, _, at = message.partition(" - at ")
    case = int(index[1]) if (index := re.search(r"cases\[(\d+)]", at)) else None
    key = keys[-1] if (keys := re.findall(r"\.(\w+)", at)) else None
    if unknown := re.search(r"unknown field `(.*)`", problem):
        key = unknown[1]
        if case is not None and key in Manifest.__struct_fields__:
            problem = misplaced(key)
        else:
            known = (Manifest if case is None else Case).__struct_fields__
            problem = f"there is no setting `{key}`; {suggestion(key, known)}"
    elif missing := re.search(r"missing required field `(.*)`", problem):
        advice = "to this case" if case is not None else "before any [table]"
        problem = f"`{missing[1]}` is missing; add it {advice}"
    else:
        problem = f"`{key}` must be {_SHAPES.get(key or '', 'some text in quotes')}"
    return UserError(problem, locate(path, key, case))
