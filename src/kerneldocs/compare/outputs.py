"""Whether two outputs agree, and a diff of the lines that do not."""

import bisect
import difflib
import itertools
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from kerneldocs.compare.addresses import without_addresses
from kerneldocs.model.result import Output, Result
from kerneldocs.model.snippet import Comparison, Snippet
from kerneldocs.system.terminal import trimmed_lines

_NUMBER = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?)")
_INTEGER = re.compile(r"[-+]?\d+")
_UNSEEN = re.compile(r"<script\b.*?</script>|<!--.*?-->", re.S | re.I)
_TAG = re.compile(r"""<style\b.*?</style>|<(/?[a-zA-Z][\w:-]*)(?:"[^"]*"|'[^']*'|[^<>"'])*>""")
_UUID = re.compile(r"[0-9a-f-]{32}")
_ENDS_LINE = re.compile(r"br|/(?:tr|p|div|li|h\d|pre|caption)", re.I)
_DIFF_LINES = 60
# A diff takes quadratic time, so it covers only this many lines from the first difference.
_DIFFED_LINES = 200
_CONTEXT_LINES = 2


def difference(
    snippet: Snippet, old: Result, new: Result, names: tuple[str, str], keep: Path | None = None
) -> str | None:
    """None if they agree. Of a snippet that goes wrong on purpose, only the way is compared.

    Two pictures that differ are written to the folder `keep`.
    """
    if old.faults != new.faults:
        before, after = (", ".join(sorted(result.faults)) or "ok" for result in (old, new))
        return f"{names[0]}: {before}\n{names[1]}: {after}"
    if snippet.program_on(gpu=old.origin.saw_gpu) != snippet.program_on(gpu=new.origin.saw_gpu):
        return None  # With emulator_args, the two solved different problems.
    if new.faults and (snippet.part or 0) >= (snippet.faulty_part or 0):
        return None
    before, after = ("".join(map(_compared_text, snippet.outputs_in(r))) for r in (old, new))
    diff = output_difference(before, after, snippet.comparison, names)
    if diff or not any(output.kind == "image" for output in snippet.outputs_in(new)):
        return diff
    from kerneldocs.compare.pictures import picture_difference  # It imports Pillow.

    return picture_difference(snippet, old, new, names, keep)


def _compared_text(output: Output) -> str:
    if output.kind == "image":
        return f"[{output.media_type}]\n"
    if output.media_type == "text/html":
        return _shown_in(output.content) or output.text
    if output.kind == "html":
        return f"{output.content}\n"
    return output.text if output.kind == "text" else ""


def _shown_in(html: str) -> str:
    """Its words with a line for each row or paragraph, and then a digest of its structure."""
    html = " ".join(_UNSEEN.sub("", html).split())
    words = unescape(
        _TAG.sub(lambda tag: "\n" if _ENDS_LINE.fullmatch(tag[1] or "") else " ", html)
    )
    lines = [" ".join(line.split()) for line in words.split("\n") if line.strip()]
    # Libraries give their elements random ids, so those are numbered.
    tags = re.findall(r"[\w-]+|\S", " ".join(tag[0] for tag in _TAG.finditer(html)))
    named = re.findall(r"""\bid=["']([\w-]+)""", html)
    ids = {name: n for n, name in enumerate(named + [w for w in tags if _UUID.search(w)])}
    digest = zlib.crc32(ascii([ids.get(word, word) for word in tags]).encode())
    return "\n".join([*lines, f"[markup {digest}]\n"]) if lines or "<img" in html else ""


def output_difference(old: str, new: str, how: Comparison, names: tuple[str, str]) -> str | None:
    before, after = _lines(old, how), _lines(new, how)
    changes = (_unordered_changes if how.any_order else _changes)(before, after, how.tolerance)
    if not changes:
        return None
    if len(changes) > _DIFF_LINES:
        changes[_DIFF_LINES:] = ["... and more"]
    return "\n".join([f"--- {names[0]}", f"+++ {names[1]}", *changes])


def _lines(output: str, how: Comparison) -> list[str]:
    lines = trimmed_lines(output)
    return [*map(without_addresses, how.varies.masked(lines) if how.varies else lines)]


def _changes(before: list[str], after: list[str], tolerance: float) -> list[str]:
    pairs = enumerate(zip(before, after, strict=False))
    shorter = min(len(before), len(after))
    first = next((n for n, (old, new) in pairs if not _agree(old, new, tolerance)), shorter)
    if first == len(before) == len(after):
        return []
    start = max(first - _CONTEXT_LINES, 0)
    before, after = (lines[start : first + _DIFFED_LINES] for lines in (before, after))
    # Lines that agree within the tolerance are no part of the diff.
    for index, (line, other) in enumerate(zip(before, after, strict=False)):
        after[index] = line if _agree(line, other, tolerance) else other

    def renumbered(header: str) -> str:
        return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + start), header)

    diff = list(difflib.unified_diff(before, after, lineterm="", n=_CONTEXT_LINES))[2:]
    return [renumbered(line) if line.startswith("@@") else line for line in diff]


def _unordered_changes(before: list[str], after: list[str], tolerance: float) -> list[str]:
    missing = (Counter(before) - Counter(after)).elements()
    extra = (Counter(after) - Counter(before)).elements()
    if tolerance and Counter(before) != Counter(after):
        missing, extra = _unmatched(before, after, tolerance), _unmatched(after, before, tolerance)
    shown = _DIFF_LINES // 2
    removed = [f"-{line}" for line in itertools.islice(missing, shown + 1)]
    if not removed and len(before) == len(after):
        return []
    added = [f"+{line}" for line in itertools.islice(extra, shown + 1)]
    more = ["... and more"] if max(len(removed), len(added)) > shown else []
    return [*removed[:shown], *added[:shown], *more]


def _unmatched(lines: list[str], others: list[str], tolerance: float) -> Iterator[str]:
    """Each line takes one of the others that agrees with it. Yields those that find none."""
    wanting, offered = _by_shape(lines), _by_shape(others)
    for shape, rows in wanting.items():
        candidates = offered[shape]
        # The column that tells rows apart best leaves the fewest to try.
        columns = list(zip(*(values for values, _ in candidates), strict=True))
        column = max(range(len(columns)), key=lambda n: len(set(columns[n])), default=0)
        candidates.sort(key=lambda row: (row[0][column], row[0]))
        keys = [values[column] for values, _ in candidates]
        for values, line in sorted(rows, key=lambda row: (row[0][column], row[0])):
            key = values[column]
            reach = (
                tolerance * max(1, abs(key)) / (1 - tolerance) if tolerance < 1 else float("inf")
            )
            low, high = (key - reach, key + reach) if abs(key) < float("inf") else (key, key)
            near = range(bisect.bisect_left(keys, low), bisect.bisect_right(keys, high))
            partner = next((n for n in near if _agree(line, candidates[n][1], tolerance)), None)
            if partner is None:
                yield line
            else:
                del candidates[partner], keys[partner]


def _by_shape(lines: list[str]) -> dict[tuple[str, ...], list[tuple[list[float], str]]]:
    groups = defaultdict(list)
    for line in lines:
        pieces = _NUMBER.split(line)
        groups[_shape(pieces)].append(([*map(float, pieces[1::2])] or [0.0], line))
    return groups


def _agree(line: str, other: str, tolerance: float) -> bool:
    if line == other or not tolerance:
        return line == other
    pieces, others = _NUMBER.split(line), _NUMBER.split(other)
    numbers = zip(pieces[1::2], others[1::2], strict=False)
    return _shape(pieces) == _shape(others) and all(_close(a, b, tolerance) for a, b in numbers)


def _shape(pieces: list[str]) -> tuple[str, ...]:
    """The text between the numbers. Padding goes with a number's width, so it does not count."""
    return tuple(piece.strip(" ") for piece in pieces[::2])


def _close(first: str, second: str, tolerance: float) -> bool:
    if first == second or (_INTEGER.fullmatch(first) and _INTEGER.fullmatch(second)):
        return first == second
    a, b = float(first), float(second)
    return abs(a - b) <= tolerance * max(1, abs(a), abs(b)) < float("inf")
