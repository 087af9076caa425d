"""Expands the `--8<--` includes that hold anything of ours, and remembers each line's origin.

pymdownx.snippets does the including, with the site's options. It leaves no trace of where a line
came from, so each line is given a tag as its file is read.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from markdown import Markdown
from pymdownx.snippets import SnippetExtension, SnippetMissingError, SnippetPreprocessor

from kerneldocs.find.fences import front_matter_lines, our_fences
from kerneldocs.find.pages import PageReader
from kerneldocs.find.prose import value_spans
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.settings import Settings
from kerneldocs.system.storage import read_text

_TAG, _MARKER, _HIDDEN_MARKER = "\ue001", "8<", "8\ue002<"
_ESCAPE = re.compile(r"^([ \t]*);(?=;*-+8<-+(?:$|[ \t]+[\"']))")


class _Includer(SnippetPreprocessor):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        options = SnippetExtension().getConfigs() | dict(settings.includes or {})
        given = options["base_path"]
        bases = []
        for base in [given] if isinstance(given, str | os.PathLike) else given:
            with contextlib.suppress(Exception):  # MkDocs' bare !relative has no value yet.
                bases += [settings.root / os.fspath(base), os.fspath(base)]
        # What a snippet runs must be in the project, to be the same in every build.
        super().__init__(options | {"base_path": bases, "url_download": False}, Markdown())
        self._settings = settings
        self.files: set[str] = set()

    def expand(self, lines: list[str], *, check: bool) -> list[str]:
        self.seen: set[str] = set()
        self.check_paths = check
        return [line.replace(_HIDDEN_MARKER, _MARKER) for line in self.parse_snippets(lines)]

    def read_lines(self, path: str) -> list[str]:
        self.files.add(name := self._settings.name_of(Path(path)))
        try:
            lines = [line.removeprefix("\ufeff") for line in super().read_lines(path)]
        except (OSError, UnicodeError):
            lines = read_text(Path(path), name).split("\n")  # It says what is wrong.
        is_include = self.get_syntax_mask(lines, is_section=True)
        return [
            line if is_include[index] or not line.strip() else _TAG.join([line, name, str(index)])
            for index, line in enumerate(lines)
        ]

    def process_snippet_lines(self, lines: list[str], target: object) -> list[str]:
        """Region markers stay for `show`. Outside our fences, the extension removes them later."""
        return [line.replace(_MARKER, _HIDDEN_MARKER) if _TAG in line else line for line in lines]


class IncludingPage:
    def __init__(self, name: str, text: str, settings: Settings) -> None:
        self._name, self._guess = name, settings.requires_run
        self._includer = _Includer(settings)
        self.problems: list[UserError] = []
        start = front_matter_lines(text)
        placed = list(self._expanded(text.split("\n"), start))
        lines, self.places = [line for line, _ in placed], tuple(where for _, where in placed)
        for index in self._in_our_fences(lines, start):
            lines[index] = _ESCAPE.sub(r"\1", lines[index])
        self.text = "\n".join(lines)

    def add_problems(self, reader: PageReader) -> None:
        """Call it once the reader has read `text`."""
        # A fence that lacks its include is reported once, and does not run.
        found, fences = reader.found, [where for _, where in reader.fences]
        lines = [problem.where.line for problem in self.problems if problem.where]
        broken = {max((at for at in fences if at.line <= line), default=None) for line in lines}
        found.snippets = [each for each in found.snippets if each.location not in broken]
        found.problems = [each for each in found.problems if each.where not in broken - {None}]
        found.problems += self.problems
        found.included |= self._includer.files

    def _in_our_fences(self, lines: list[str], start: int) -> set[int]:
        fences = our_fences(lines, start, guess=self._guess)
        return {index for fence in fences for index in range(fence.line, fence.last_line - 1)}

    def _expanded(self, lines: list[str], start: int) -> Iterator[tuple[str, Location]]:
        in_fences, index = self._in_our_fences(lines, start), 0
        while index < len(lines):
            end = _end_of_include(lines, index) if index >= start else None
            where = Location(self._name, index + 1)
            included = self._include(lines[index:end], where, index in in_fences) if end else None
            end = end or index + 1
            if included is None:
                included = [(lines[n], Location(self._name, n + 1)) for n in range(index, end)]
            yield from included
            index = end

    def _include(
        self, lines: list[str], where: Location, is_code: bool
    ) -> list[tuple[str, Location]] | None:
        """None for an include that is none of our business."""
        placed: list[tuple[str, Location]] = []
        try:
            for line in self._includer.expand(lines, check=False):
                text, *tag = line.rsplit(_TAG, 2)
                inner = (tag[0], int(tag[1]) + 1) if tag else ("", 0)
                placed.append((text, Location(where.file, where.line, *inner)))
            texts = [text for text, _ in placed]
            has_ours = any(our_fences(texts, guess=self._guess))
            if not (is_code or has_ours or any(value_spans("\n".join(texts)))):
                return None
            self._includer.expand(lines, check=True)
        except SnippetMissingError as error:
            advice = "name a file from the base_path of pymdownx.snippets, or write ;--8<--"
            self.problems.append(UserError(f"cannot include it: {error}; {advice}", where))
        except UserError as error:
            self.problems.append(UserError(error.message, where))
        return placed


def _end_of_include(lines: list[str], first: int) -> int | None:
    """The index after the include that starts here: one line, or a block between two markers."""
    notation = SnippetPreprocessor.RE_ALL_SNIPPETS
    match = notation.match(lines[first])
    if match is None or match["escape"]:
        return None
    if match["inline_marker"]:
        return first + 1
    later = ((index, notation.match(lines[index])) for index in range(first + 1, len(lines)))
    return next((index + 1 for index, end in later if end and end["block_marker"]), None)
