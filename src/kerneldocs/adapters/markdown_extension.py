"""The Python-Markdown extension that puts finished HTML where our fences stood.

A fence is swapped for a token before Markdown sees the page, so no other extension or plugin can
read a snippet's text, or its output, as markup.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions import Extension

from kerneldocs.adapters.site import NAME
from kerneldocs.find import including
from kerneldocs.find.fences import our_fences
from kerneldocs.find.tokens import swapped
from kerneldocs.model.errors import Location, UserError
from kerneldocs.render.block import ANNOTATIONS, with_plain_values_in_tags
from kerneldocs.workflows.build import Build

if TYPE_CHECKING:
    from kerneldocs.workflows.late import Mark

Block = Callable[[Markdown], str]
# The placeholder of each block, and of its rest if that must follow a list of annotations.
Placed = dict[str, str]

_TOKEN = re.compile("\ue000(?:kerneldocs([0-9]+)|docstring[0-9]+)\ue000")


class BlocksExtension(Extension):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        # Whether the gaps of late fences are left for someone else to fill.
        self.leaves_gaps = self.has_seen_all_pages = False
        self._build: Build | None = None
        self._page = ""
        self._has_filled = False

    def with_tokens(self, build: Build, page: str, markdown: str) -> str:
        """`markdown` is the text of the page that the finder read, less its front matter."""
        self._build, self._page = build, page
        settings, found = build.site.settings, build.site.found.fences.get(page)
        if not found or self._is_nested():
            return markdown
        text = whole.text if (whole := including("", markdown, settings)) else markdown
        fences = list(our_fences(text.split("\n"), guess=settings.requires_run))
        if [fence.header for fence in fences] != [header for header, _ in found]:
            return markdown  # Another plugin supplied the text, and its fences are late ones.
        places = {fence.line: where for fence, (_, where) in zip(fences, found, strict=True)}

        def token(line: int, span: str) -> str:
            if span:
                return self._token(partial(build.render_quote, page, span))
            return self._token(partial(build.render, places[line]))

        return swapped(text, token, guess=settings.requires_run)

    def _is_nested(self) -> bool:
        converting = self._build and self._build.late and self._build.late.converting
        return bool(converting and converting[0] == self._page)

    def _with_generated(self, build: Build, md: Markdown, lines: list[str]) -> list[str]:
        """Take in the fences of ours that are left when all includes have been read."""
        settings, page = build.site.settings, build.site.pages.get(self._page)
        fence = next(our_fences(lines, guess=settings.requires_run), None)
        if fence is None or page is None or page.is_notebook:
            return lines
        # pytest would miss these, since it renders no such site and runs no markdown-exec.
        is_printed = "markdown_exec_ids" in md.treeprocessors
        if is_printed or (late := build.late) is None:
            way = "markdown-exec's output" if is_printed else "a URL or auto_append"
            message = (
                f"the fence `{fence.header}` reaches this page through {way}, where it cannot "
                "be run; write it in the page, or include its file with --8<--"
            )
            build.problems.append(UserError(message, Location(self._page)))
            return lines
        # A blog renders its posts again, once all pages have had their turn.
        earlier = late.seen_before(lines) if self.has_seen_all_pages else None
        passage = earlier or late.generated(page, lines)

        def token(line: int, span: str) -> str:
            return self._token(partial(late.gap_at, passage, line, span))

        return swapped(passage.text, token, guess=settings.requires_run).split("\n")

    def _end_page(self, md: Markdown, _: Element) -> None:
        build = self._build
        if not (build and build.late) or build.late.converting != (self._page, md):
            return
        build.late.converting = None
        build.start_late()
        stash: list[Any] = md.htmlStash.rawHtmlBlocks
        for index, html in enumerate([] if self.leaves_gaps else list(stash)):
            if isinstance(html, str):
                stash[index] = build.late.filled(html, self._render_late)

    def _render_late(self, mark: "Mark", md: Markdown) -> str:
        assert self._build
        self._has_filled = True
        return self._build.render_late(mark, md)

    def _token(self, block: Block) -> str:
        self.blocks.append(block)
        return f"\ue000kerneldocs{len(self.blocks) - 1}\ue000"

    def extendMarkdown(self, md: Markdown) -> None:
        # After includes are read and whitespace is normalized, and before SuperFences.
        placed: Placed = {}
        md.preprocessors.register(processor(self._place_blocks, md, placed), "kerneldocs", 26)
        md.treeprocessors.register(processor(_unwrap, placed), "kerneldocs", 35)
        md.treeprocessors.register(processor(self._end_page, md), "kerneldocs-late", 2)
        # After the stashed HTML has been put back.
        md.postprocessors.register(processor(with_plain_values_in_tags), "kerneldocs", 25)

    def _place_blocks(self, md: Markdown, placed: Placed, lines: list[str]) -> list[str]:
        if (build := self._build) is None:
            return lines
        marks: dict[str, Mark] = {}
        if build.late:
            from kerneldocs.adapters.mkdocstrings import docstring_marks

            marks = docstring_marks(md, build.site.settings)
            if not self._is_nested():
                build.late.converting = self._page, md

        def place(token: re.Match[str]) -> str:
            if build.late and token[0] in marks:
                whole = build.late.gap(marks[token[0]])
            else:
                whole = self.blocks[int(token[1])](md)
            html, _, rest = str(whole).partition(ANNOTATIONS)
            placeholder = md.htmlStash.store(html)
            if not html.startswith("<span"):  # A value stays in its paragraph.
                placed[placeholder] = rest and md.htmlStash.store(rest.lstrip())
            return placeholder

        lines = self._with_generated(build, md, lines)
        return [_TOKEN.sub(place, line) if "\ue000" in line else line for line in lines]


def add_extension(extensions: list[Any]) -> BlocksExtension:
    """For a plugin. A config that Zensical reads too also lists our stand-alone extension."""
    extensions[:] = [e for e in extensions if e != NAME and not isinstance(e, BlocksExtension)]
    if not {"pymdownx.superfences", "pymdownx.extra"} & set(extensions):
        extensions.append("pymdownx.superfences")
    extensions.append(extension := BlocksExtension())
    return extension


def _unwrap(placed: Placed, root: Element) -> None:
    """Take our blocks out of a paragraph, or of the code block that a stray indent makes."""
    for parent in list(root.iter()) if placed else ():
        parent[:] = [unwrapped for child in parent for unwrapped in _unwrapped(placed, child)]
    for placeholder, rest in placed.items():
        if rest:
            _close_after_annotations(root, placeholder, rest)


def _unwrapped(placed: Placed, element: Element) -> list[Element]:
    words = "".join(element.itertext()).split() if element.tag in ("p", "pre") else []
    if not words or not placed.keys() >= set(words):
        return [element]
    # Markdown drops a <p> that holds one placeholder and nothing else.
    paragraphs = [Element("p") for _ in words]
    for paragraph, word in zip(paragraphs, words, strict=True):
        paragraph.text = word
    paragraphs[-1].tail = element.tail
    return paragraphs


def processor(run: Callable[..., object], *first: object) -> Any:
    """Markdown asks nothing of a processor but its method `run`."""
    return SimpleNamespace(run=partial(run, *first))


def _close_after_annotations(root: Element, placeholder: str, rest: str) -> None:
    """Material takes a code block's annotations from the numbered list right after it."""
    for parent in root.iter():
        for index, (element, following) in enumerate(pairwise(parent)):
            if element.text == placeholder and following.tag == "ol":
                parent.insert(index + 2, closing := Element("p"))
                closing.text = rest
                return
    for element in root.iter():
        element.text = element.text and element.text.replace(placeholder, placeholder + rest)
        element.tail = element.tail and element.tail.replace(placeholder, placeholder + rest)
        element.tag = "div" if element.text == placeholder + rest else element.tag
