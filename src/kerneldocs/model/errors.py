"""The exception for what a user can fix, and the words of its messages."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Location:
    """A line of a file, named as the user would type it."""

    file: str
    line: int = 1
    # If that line is an include: the file and line of the text that it brings in.
    # With no file, it is the line of the text that a plugin makes there.
    included_file: str = ""
    included_line: int = 0

    @property
    def written(self) -> "Location":
        """Where its author edits it."""
        return Location(self.included_file, self.included_line) if self.included_file else self

    def __str__(self) -> str:
        own = f"{self.file}:{self.line}"
        if self.included_file:
            return f"{self.written} (included by {own})"
        return f"{own} (generated line {self.included_line})" if self.included_line else own


class UserError(Exception):
    """Shown without a traceback. The message says what is wrong and how to fix it."""

    def __init__(self, message: str, where: Location | None = None) -> None:
        super().__init__(message, where)
        self.message = message
        self.where = where

    def placed(self, otherwise: Location) -> "UserError":
        """The same error, with this location if it has none."""
        return UserError(self.message, self.where or otherwise)

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


class Unavailable(UserError):
    """This machine lacks a GPU or an optional toolchain. A fresh recording can stand in."""


class NoCard(Unavailable):
    """There is no GPU at all. That is usual, unlike one that is there and cannot be used."""


def in_order(problems: Iterable[UserError]) -> list[UserError]:
    """Remove repeats, and sort by file and line."""
    distinct = {str(problem): problem for problem in problems}.values()
    return sorted(distinct, key=lambda problem: problem.where or Location(""))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    choices = list(known)
    if nearest := difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.5):
        return f"did you mean {nearest[0]!r}?"
    return f"the choices are {', '.join(choices)}" if choices else "there are none"
