"""Values in prose: code spans such as `output:NAME total {}`, which quote a snippet's output."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kerneldocs.find.fences import front_matter_lines, prose_lines
from kerneldocs.find.headers import split_header
from kerneldocs.find.pages import PageReader
from kerneldocs.model.errors import UserError, suggestion
from kerneldocs.model.patterns import Pattern, parse_pattern
from kerneldocs.model.snippet import Quote

# A code span may run over several lines of one paragraph.
_CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)((?:(?!\n\s*\n).)+?)(?<!`)\1(?!`)", re.S)
_VALUE = re.compile(r"output:( *)(\w[\w.-]*) *(.*)")


@dataclass(frozen=True)
class Span:
    # Its offsets in the page's text, backticks included.
    start: int
    end: int
    text: str
    name: str
    pattern: str
    is_valid: bool


def value_spans(text: str) -> Iterator[Span]:
    return (span for span in _spans(text, 0) if span.is_valid)


def _spans(text: str, first_line: int) -> Iterator[Span]:
    """The values, and what may be a mistyped one. A span between two backticks is only shown."""
    prose = "\n".join(prose_lines(text.split("\n"), first_line))
    for span in _CODE_SPAN.finditer(prose):
        if span[1] == "`" and (value := _VALUE.fullmatch(re.sub(r"\s*\n[\s>]*", " ", span[2]))):
            is_valid = not value[1] and "{" in value[3] and value.start(3) > value.end(2)
            yield Span(*span.span(), value[0], value[2], value[3], is_valid)


def add_quotes(text: str, reader: PageReader) -> None:
    """Give each snippet that the reader has found the values that the prose takes from it."""
    found, locate = reader.found, reader.locate
    options = (o for header, _ in reader.fences for o in split_header(header).options)
    names = {value for key, value in options if value and key in ("name", "session")}
    names.update(filter(None, (snippet.display.name for snippet in found.snippets)))
    quotes: dict[str, list[Quote]] = defaultdict(list)
    line, position = 1, 0
    for span in _spans(text, front_matter_lines(text)):
        line, position = line + text.count("\n", position, span.start), span.start
        with found.noting_problems(where := locate(line)):
            if span.is_valid or span.name in names:
                quotes[span.name].append(Quote(where, span.text, _pattern(span, names)))
    for name, own in quotes.items():
        # A fence that has a problem is reported already, and has no snippet.
        named = {
            index: snippet
            for index, snippet in enumerate(found.snippets)
            if snippet.display.name == name
        }
        if own and len({snippet.program for snippet in named.values()}) > 1:
            message = f"several snippets of this page have the name {name!r}; rename one"
            found.problems.append(UserError(message, own[0].location))
        elif named:
            last = named[max(named)]
            found.snippets[max(named)] = replace(
                last, display=replace(last.display, quotes=(*own,))
            )


def _pattern(span: Span, names: set[str]) -> Pattern:
    if not span.is_valid:
        raise UserError(
            f"`{span.text}` quotes no value; write it as in `output:{span.name} total {{}}`, "
            "or between double backticks to show it as it is"
        )
    pattern = parse_pattern(span.pattern)
    if len(pattern.columns) > 1:
        raise UserError(f"`{span.text}` has several fields; keep only the one to show")
    if span.name not in names:
        hint = f'add name="{span.name}" to its fence'
        hint = suggestion(span.name, sorted(names)) if names else hint
        raise UserError(f"no snippet of this page has the name {span.name!r}; {hint}")
    return pattern
