"""The Python-Markdown extension that puts finished HTML where our fences stood.

A fence is swapped for a token before Markdown sees the page, so no other extension or plugin can
read a snippet's text, or its output, as markup.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions import Extension

from kerneldocs.find import with_includes
from kerneldocs.find.fences import VALUE_SIGN, our_fences
from kerneldocs.find.prose import value_spans
from kerneldocs.model.errors import Location, UserError
from kerneldocs.render.block import ANNOTATIONS, with_plain_values_in_tags
from kerneldocs.workflows.build import Build

Block = Callable[[Markdown], str]
# The placeholder of each block, and of its rest if that must follow a list of annotations.
Placed = dict[str, str]

_TOKEN = re.compile("\ue000kerneldocs([0-9]+)\ue000")


class BlocksExtension(Extension):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._build: Build | None = None
        self._page = ""

    def with_tokens(self, build: Build, page: str, markdown: str) -> str:
        """`markdown` is the text of the page that the finder read, less its front matter."""
        self._build, self._page = build, page
        if not (found := build.site.found.fences.get(page)):
            return markdown
        lines = with_includes(markdown, build.site.settings).split("\n")
        fences = list(our_fences(lines, guess=build.site.settings.requires_run))
        if [fence.header for fence in fences] != [header for header, _ in found]:
            return markdown  # Another plugin supplied the text, and its fences are strays.
        for fence, (_, where) in zip(reversed(fences), reversed(found), strict=True):
            token = self._token(partial(build.render, where))
            lines[fence.line - 1 : fence.last_line] = [fence.prefix + token]
        text = "\n".join(lines)
        return self._with_value_tokens(build, page, text) if VALUE_SIGN in text else text

    def _with_value_tokens(self, build: Build, page: str, text: str) -> str:
        for span in reversed(list(value_spans(text))):
            token = self._token(partial(build.render_quote, page, span.text))
            text = text[: span.start] + token + text[span.end :]
        return text

    def _note_strays(self, lines: list[str]) -> None:
        """Fences of ours that are left when all includes have been read."""
        if self._build is None or self._page.endswith(".ipynb"):
            return
        for fence in our_fences(lines, guess=self._build.site.settings.requires_run):
            message = (
                f"the fence `{fence.header}` reaches this page through a plugin, where it cannot "
                "be run; write it in the page, or include its file with --8<--"
            )
            self._build.problems.append(UserError(message, Location(self._page)))

    def _token(self, block: Block) -> str:
        self.blocks.append(block)
        return f"\ue000kerneldocs{len(self.blocks) - 1}\ue000"

    def extendMarkdown(self, md: Markdown) -> None:
        # After includes are read and whitespace is normalized, and before SuperFences.
        placed: Placed = {}
        md.preprocessors.register(processor(self._place_blocks, md, placed), "kerneldocs", 26)
        md.treeprocessors.register(processor(_unwrap, placed), "kerneldocs", 35)
        # After the stashed HTML has been put back.
        md.postprocessors.register(processor(with_plain_values_in_tags), "kerneldocs", 25)

    def _place_blocks(self, md: Markdown, placed: Placed, lines: list[str]) -> list[str]:
        def place(token: re.Match[str]) -> str:
            html, _, rest = str(self.blocks[int(token[1])](md)).partition(ANNOTATIONS)
            placeholder = md.htmlStash.store(html)
            if not html.startswith("<span"):  # A value stays in its paragraph.
                placed[placeholder] = rest and md.htmlStash.store(rest.lstrip())
            return placeholder

        self._note_strays(lines)
        return [_TOKEN.sub(place, line) if "\ue000" in line else line for line in lines]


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
