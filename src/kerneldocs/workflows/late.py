"""The fences that are found only while a page is rendered, in the passages that plugins bring.

Each leaves a gap in the page's HTML. They run side by side while further pages are rendered, and
the gaps are filled afterwards.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from markdown import Markdown

from kerneldocs.find import Page
from kerneldocs.find.fences import front_matter_lines, prose_lines
from kerneldocs.find.passages import Passage, origins
from kerneldocs.model.errors import Location
from kerneldocs.render.block import ANNOTATIONS

_GAP = re.compile(r'<(div|span) data-kerneldocs="(\d+)( rest)?"></\1>')


@dataclass(frozen=True)
class Mark:
    """A fence of a passage, or with `span` a value in its prose."""

    passage: Passage
    line: int
    span: str

    @property
    def where(self) -> Location:
        return self.passage.places[self.line - 1]


class LateFences:
    def __init__(self) -> None:
        # Each passage, and the same with the first page that showed it.
        self.passages: dict[Passage, Passage] = {}
        # The page that is being converted, and its converter. A plugin may nest others in that.
        self.converting: tuple[str, Markdown] | None = None
        self._gaps: list[tuple[Mark, Markdown]] = []
        self._taken = 0
        self._names: Counter[str] = Counter()
        self._generated: dict[str, dict[str, Passage]] = {}
        self._generated_lines: Counter[str] = Counter()

    def generated(self, page: Page, lines: list[str]) -> Passage:
        """The passage of a text that plugins have made of a page, or of a part of it."""
        same = self._generated.setdefault(text := "\n".join(lines), {})
        if page.name not in same:
            written = prose_lines(page.text.split("\n"), front_matter_lines(page.text))
            numbered = enumerate(origins(lines, written), self._generated_lines[page.name] + 1)
            self._generated_lines[page.name] += len(lines)
            places = tuple(Location(page.name, at + 1, "", number) for number, at in numbered)
            name = f"pages/{posixpath.splitext(page.path)[0]}.generated"
            same[page.name] = Passage(name, text, places)
        return same[page.name]

    def seen_before(self, lines: list[str]) -> Passage | None:
        return next(iter(self._generated.get("\n".join(lines), {}).values()), None)

    def gap_at(self, passage: Passage, line: int, span: str, _: Markdown) -> str:
        return self.gap(Mark(passage, line, span))

    def gap(self, mark: Mark) -> str:
        assert self.converting
        (page, md), passage, number = self.converting, mark.passage, len(self._gaps)
        if passage not in self.passages:
            self._names[name := passage.recordings] += 1
            name += f"-{self._names[name]}" if self._names[name] > 1 else ""
            self.passages[passage] = replace(passage, recordings=name, page=page)
        self._gaps.append((mark, md))
        if mark.span:
            return f'<span data-kerneldocs="{number}"></span>'
        rest = f'{ANNOTATIONS}<div data-kerneldocs="{number} rest"></div>'
        is_annotated = ".annotate" in passage.text.split("\n")[mark.line - 1]
        return f'<div data-kerneldocs="{number}"></div>{rest if is_annotated else ""}'

    def take_new(self) -> list[Passage]:
        new, self._taken = list(self.passages.values())[self._taken :], len(self.passages)
        return new

    def filled(self, html: str, render: Callable[[Mark, Markdown], str]) -> str:
        rests: dict[str, str] = {}

        def fill(gap: re.Match[str]) -> str:
            if gap[3] or int(gap[2]) >= len(self._gaps):
                return rests.get(gap[2], "")
            mark, md = self._gaps[int(gap[2])]
            # The highlighter leaves its HTML in the converter's stash.
            whole: str = md.postprocessors["raw_html"].run(str(render(mark, md)))
            first, _, rests[gap[2]] = whole.partition(ANNOTATIONS)
            return first

        return _GAP.sub(fill, html) if self._gaps else html
