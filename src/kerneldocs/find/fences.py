"""Finds the fenced blocks of a Markdown text that are ours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kerneldocs.find.headers import is_ours

# How a value in prose begins.
VALUE_SIGN = "`output:"
_TAB = 4
_OPENING = re.compile(
    r"""(?P<prefix>[ \t>]*(?:(?:[-*+:]|\d+[.)])[ \t]+)?)(?P<marker>`{3,}|~{3,})(?P<header>.*)"""
)
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_CODE_SPAN = re.compile(r"(`+).*?\1")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.S)
_YAML_KEY = re.compile(r"(?:[ \t]*(?:#.*)?\n)* *\{? *[\w-]+:(?: |\n)")


@dataclass(frozen=True)
class Fence:
    # The lines of its header and of its closing marker, from 1.
    line: int
    last_line: int
    # The indentation, quote marks or list marker before it.
    prefix: str
    header: str
    body: tuple[str, ...]
    closed: bool = True
    # It is left open, and a fence of ours follows.
    swallows: bool = False


def front_matter_lines(text: str) -> int:
    match = _FRONT_MATTER.match(text)
    if match is None or not _YAML_KEY.match(match[1]):
        return 0  # The dashes may be two rules, with part of the page between them.
    return match[0].count("\n")


def our_fences(lines: Sequence[str], start: int = 0, *, guess: bool = True) -> Iterator[Fence]:
    """Those inside a longer fence or an HTML comment are only shown or hidden, and are passed by.

    Someone else's fence is given too where it is left open, and so would swallow one of ours.
    """
    index = start
    while index < len(lines):
        fence = fence_at(lines, index)
        if fence and (fence.swallows or is_ours(fence.header, guess=guess)):
            yield fence
        index = fence.last_line if fence else _after_comment(lines, index)


def fence_at(lines: Sequence[str], index: int) -> Fence | None:
    opening = _opening(lines[index])
    return _read_fence(lines, index, opening) if opening else None


def prose_lines(lines: Sequence[str], start: int = 0) -> list[str]:
    """The lines, with spaces in place of every fence and of the comments that span lines."""
    prose, index = [" " * len(line) for line in lines], start
    while index < len(lines):
        if fence := fence_at(lines, index):
            index = fence.last_line
        else:
            prose[index], index = lines[index], _after_comment(lines, index)
    return prose


def _opening(line: str) -> re.Match[str] | None:
    match = _OPENING.fullmatch(line)
    is_code_span = match and match["marker"][0] == "`" and "`" in _QUOTED.sub("", match["header"])
    return None if is_code_span else match


def _read_fence(lines: Sequence[str], first: int, opening: re.Match[str]) -> Fence:
    prefix, marker, header = opening["prefix"], opening["marker"], opening["header"].strip()
    closing = re.compile(rf" {{0,3}}{marker}{marker[0]}*[ \t]*")
    body: list[str] = []
    swallows = False
    for index in range(first + 1, len(lines)):
        line = _without_prefix(lines[index], prefix)
        if closing.fullmatch(line):
            return Fence(first + 1, index + 1, prefix, header, tuple(body))
        inner = _opening(line)
        if inner and not inner["prefix"] and inner["marker"] == marker and is_ours(inner["header"]):
            swallows = True
            break
        body.append(line)
    return Fence(first + 1, first + 1, prefix, header, (), closed=False, swallows=swallows)


def _without_prefix(line: str, prefix: str) -> str:
    width, quotes = len(prefix.expandtabs(_TAB)), prefix.count(">")
    column = 0
    for index, character in enumerate(line):
        if column >= width or character not in (" \t>" if quotes else " \t"):
            return " " * max(column - width, 0) + line[index:]
        quotes -= character == ">"
        column += _TAB - column % _TAB if character == "\t" else 1
    return ""


def _after_comment(lines: Sequence[str], index: int) -> int:
    """The next line to look at: past the comment, if this line opens one that ends further on."""
    if "<!--" not in lines[index]:
        return index + 1
    before, opener, after = _CODE_SPAN.sub("", lines[index]).rpartition("<!--")
    if opener and "-->" not in after:
        # As in Markdown, one that opens within a sentence can last only to its paragraph's end.
        is_inline = before.rpartition("-->")[2].strip(" \t>")
        for later in range(index + 1, len(lines)):
            if is_inline and not lines[later].strip(" \t>"):
                break
            _, closer, rest = lines[later].partition("-->")
            if closer:
                return later if "<!--" in rest else later + 1
    return index + 1
