"""The value of a snippet's output that prose quotes."""

import difflib
import functools
import re

from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Result
from kerneldocs.model.snippet import Quote
from kerneldocs.model.varying import Varying
from kerneldocs.system.terminal import plain_text

_WORD = re.compile(r"\w+")


def quoted_value(quote: Quote, result: Result) -> str:
    lines = _lines(result.stdout)
    values = [fields[0] for fields in map(quote.pattern.fields, _likely(quote, lines)) if fields]
    if len(values) == 1:
        return values[0]
    if values:
        some = ", ".join(map(repr, values[:3]))
        problem = f"fits {len(values)} lines of the output ({some}); give more of the line"
    else:
        nearest = difflib.get_close_matches(quote.pattern.text, lines[:1000], n=1, cutoff=0)
        hint = f"the nearest is {nearest[0]!r}" if nearest else "the snippet printed nothing"
        problem = f"fits no line of the output; a pattern fits a whole line, and {hint}"
    raise UserError(f"`{quote.span}` {problem}", quote.location)


def varies_covers(quote: Quote, result: Result, varying: Varying) -> bool:
    """Whether a word of the value could change and the output still agree."""
    lines = _lines(result.stdout)
    for line in _likely(quote, lines):
        start = len(line) - len(line.lstrip())
        if match := quote.pattern.regex.fullmatch(line, start, len(line.rstrip())):
            # A table's first line is its header.
            usual = varying.masked([lines[0], line])[1]
            for word in _WORD.finditer(line, *match.span(1)):
                changed = f"{line[: word.end()]}0{line[word.end() :]}"
                if varying.masked([lines[0], changed])[1] == usual:
                    return True
    return False


def _likely(quote: Quote, lines: list[str]) -> list[str]:
    """The lines that hold the pattern's words. That is far quicker to find out than a fit."""
    for word in re.sub(r"\{[^{}]*\}|[{}]", " ", quote.pattern.text).split():
        lines = [line for line in lines if word in line]
    return lines


@functools.lru_cache(1)
def _lines(stdout: str) -> list[str]:
    return [line for line in plain_text(stdout).split("\n") if line.strip()]
