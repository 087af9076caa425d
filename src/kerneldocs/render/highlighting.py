"""Colours code through SuperFences, so that the site's own highlighting settings hold."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

import pygments
import pymdownx
from markdown import Markdown
from markupsafe import Markup

# Markdown marks its own placeholders with these.
_RESERVED = {2: "\ufffd", 3: "\ufffd"}
# With these, a block's HTML holds its number on the page.
_NUMBERING = ("anchor_linenums", "line_anchors", "line_spans")


@dataclass(frozen=True)
class Code:
    text: str
    lexer: str
    # The options that a fence would give, such as its title.
    options: Mapping[str, str | None]
    classes: tuple[str, ...] = ()


class Highlights:
    """Reuses the HTML of an earlier build, since Pygments is most of what a snippet costs."""

    def __init__(self, earlier: Mapping[str, str]) -> None:
        self.earlier = earlier
        self.used: dict[str, str] = {}

    def highlight(self, md: Markdown, code: Code) -> Markup:
        lines = _fence(code)
        key = _key(md, code.lexer, lines)
        if key in self.earlier:
            placeholder = md.htmlStash.store(self.earlier[key])
        else:
            placeholder = "".join(md.preprocessors["fenced_code_block"].run(lines))
        # SuperFences gives the lines back where it cannot read their header.
        if key and placeholder == md.htmlStash.get_placeholder(md.htmlStash.html_counter - 1):
            self.used[key] = str(md.htmlStash.rawHtmlBlocks[-1])
        return Markup.escape(placeholder)


def _fence(code: Code) -> list[str]:
    marker = "~" * max([2, *map(len, re.findall("~+", code.text))]) + "~"
    header = " .".join([code.lexer, *code.classes])
    for name, value in code.options.items():
        if value:
            quote = "'" if '"' in value else '"'
            header += f" {name}={quote}{value}{quote}"
    header = f"{{ .{header} }}" if code.classes else header
    return [marker + header, *code.text.translate(_RESERVED).removesuffix("\n").split("\n"), marker]


def _key(md: Markdown, language: str, lines: list[str]) -> str:
    """A digest of everything that decides the HTML. Empty if that HTML must not be reused."""
    deciding: list[object] = [pygments.__version__, pymdownx.__version__, md.tab_length, lines]
    for extension in md.registeredExtensions:
        if type(extension).__module__ in ("pymdownx.highlight", "pymdownx.superfences"):
            settings = extension.getConfigs()
            taken_over = {fence.get("name") for fence in settings.pop("custom_fences", ())}
            if taken_over & {language, "*"} or any(map(settings.get, _NUMBERING)):
                return ""
            deciding.append(settings)
    return hashlib.sha256(repr(deciding).encode()).hexdigest()
