"""Markdown that a plugin brings into a page as it is rendered: a docstring, or a macro's text."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kerneldocs.find.fences import Fence, all_fences
from kerneldocs.find.headers import is_ours, split_header
from kerneldocs.find.namespace import Namespace
from kerneldocs.model.errors import Location, UserError

# The session that the `>>>` examples of one docstring form.
_DOCTEST = 'pycon run session="examples"'
_PROMPT = re.compile(r"([ \t]*)>>>(?: |$)")
_PYTHON = ("", "python", "py", "python3", "pycon", "python-console", "doctest")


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
    fences, index = {fence.line - 1: fence for fence in all_fences(lines)}, 0
    while index < len(lines):
        end = index + 1
        if fence := fences.get(index):
            yield _as_doctest(lines[index], fence), index
            index, end = index + 1, fence.last_line
        elif prompt := _PROMPT.match(lines[index]):
            end = _end_of_examples(lines, index, prompt[1])
            marker = prompt[1] + "~" * (3 + max(line.count("~") for line in lines[index:end]))
            yield marker + _DOCTEST, index
            yield from ((lines[n], n) for n in range(index, end))
            yield marker, end - 1
            index = end
        yield from ((lines[n], n) for n in range(index, end))
        index = end


def _as_doctest(opening: str, fence: Fence) -> str:
    header, first = split_header(fence.header), next(filter(str.strip, fence.body), "")
    options = dict(header.options)
    is_taken = is_ours(fence.header) or "exec" in options
    if is_taken or header.language not in _PYTHON or not _PROMPT.match(first):
        return opening
    kept = (f" {k}={v!r}" for k, v in options.items() if k in ("title", "linenums", "hl_lines"))
    return opening.rstrip().removesuffix(fence.header) + _DOCTEST + "".join(kept)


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
