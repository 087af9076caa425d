"""The value of a snippet's output that prose quotes."""

import re

from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Result
from kerneldocs.model.snippet import Quote
from kerneldocs.model.varying import Varying
from kerneldocs.system.terminal import plain_text

_WORD = re.compile(r"\w+")


def quoted_value(quote: Quote, result: Result) -> str:
    lines = _lines(result)
    values = [fields[0] for fields in map(quote.pattern.fields, lines) if fields]
    if len(values) == 1:
        return values[0]
    if values:
        some = ", ".join(map(repr, values[:3]))
        problem = f"fits {len(values)} lines of the output ({some}); give more of the line"
    else:
        import difflib

        nearest = difflib.get_close_matches(quote.pattern.text, lines[:1000], n=1, cutoff=0)
        hint = f"the nearest is {nearest[0]!r}" if nearest else "the snippet printed nothing"
        problem = f"fits no line of the output; a pattern fits a whole line, and {hint}"
    raise UserError(f"`{quote.span}` {problem}", quote.location)


def varies_covers(quote: Quote, result: Result, varying: Varying) -> bool:
    """Whether a word of the value could change and the output still agree."""
    lines = _lines(result)
    masked = varying.masked(lines)
    for index, line in enumerate(lines):
        if match := quote.pattern.regex.fullmatch(
            line, len(line) - len(line.lstrip()), len(line.rstrip())
        ):
            for word in _WORD.finditer(line, *match.span(1)):
                changed = [*lines[:index], f"{line[: word.end()]}0{line[word.end() :]}"]
                if varying.masked(changed)[index] == masked[index]:
                    return True
    return False


def _lines(result: Result) -> list[str]:
    return [line for line in plain_text(result.stdout).split("\n") if line.strip()]
