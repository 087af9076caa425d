"""Markdown that a plugin brings into a page as it is rendered: a docstring, or a macro's text."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kerneldocs.find.fences import Fence, fence_at
from kerneldocs.find.headers import is_ours, split_header
from kerneldocs.find.namespace import DOCTEST_SESSION, Namespace
from kerneldocs.model.errors import Location, UserError

_DOCTEST = f'pycon run session="{DOCTEST_SESSION}"'
_PROMPT = re.compile(r"([ \t]*)>>>(?: |$)")
_PYTHON = ("", "python", "py", "python3", "pycon", "python-console", "doctest", "console", "text")


@dataclass(frozen=True)
class Passage:
    # The folder of its recordings, which no other passage has.
    recordings: str
    text: str
    # Where the author edits each line.
    places: tuple[Location, ...]
    # What the examples of a docstring can use without importing it.
    namespace: Namespace | None = field(default=None, compare=False)
    # Of the includes that it has.
    problems: tuple[UserError, ...] = field(default=(), compare=False)
    # The name of the page that shows it.
    page: str = ""


def origins(lines: Sequence[str], written: Sequence[str]) -> list[int]:
    """For each line, the index of the written line that it is, or was made from."""
    old, new = ([line.strip() for line in each] for each in (written, lines))
    found: list[int] = []
    matcher = difflib.SequenceMatcher(lambda line: not line, old, new, autojunk=False)
    for kind, start, end, first, last in matcher.get_opcodes():
        if kind == "equal" or end - start == last - first:
            found += range(start, end)
        else:
            filled = (index for index in range(start, end) if old[index])
            found += [next(filled, max(min(start, len(old) - 1), 0))] * (last - first)
    return found


def with_doctests(lines: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each line with the index that it had, and each run of `>>>` examples in a fence of ours."""
    index = 0
    while index < len(lines):
        end = index + 1
        if prompt := _PROMPT.match(lines[index]):
            end = _end_of_examples(lines, index, prompt[1])
            marker = prompt[1] + "~" * (3 + max(line.count("~") for line in lines[index:end]))
            yield marker + _DOCTEST, index
            yield from ((lines[n], n) for n in range(index, end))
            yield marker, end - 1
        elif fence := fence_at(lines, index):
            yield from _as_doctest(lines, fence)
            end = fence.last_line
        else:
            yield lines[index], index
        index = end


def _as_doctest(lines: Sequence[str], fence: Fence) -> list[tuple[str, int]]:
    whole = [(lines[n], n) for n in range(fence.line - 1, fence.last_line)]
    header = split_header(fence.header)
    options = dict(header.options)
    first = next((n for n, line in enumerate(fence.body, 1) if _PROMPT.match(line)), None)
    if not first or is_ours(fence.header) or "exec" in options or header.language not in _PYTHON:
        return whole
    kept = (f" {k}={v!r}" for k, v in options.items() if k in ("title", "linenums", "hl_lines"))
    opening = whole[0][0].rstrip().removesuffix(fence.header) + _DOCTEST + "".join(kept)
    # doctest passes over what precedes the first prompt, which so stays a plain block.
    if any(map(str.strip, fence.body[: first - 1])):
        return [*whole[:first], whole[-1], (opening, whole[first][1]), *whole[first:]]
    return [(opening, whole[0][1]), *whole[1:]]


def _end_of_examples(lines: Sequence[str], first: int, indent: str) -> int:
    """A blank line ends an example's output, and only another prompt carries on after one."""
    end = first
    for index in range(first, len(lines)):
        line, prompt = lines[index], _PROMPT.match(lines[index])
        if prompt and prompt[1] == indent:
            end = index + 1
        elif line.strip():
            if prompt or index > end or not line.startswith(indent):
                break
            end = index + 1
    return end
