"""Markup that a program made, cut down to what can neither run nor leave its box."""

import re
from dataclasses import dataclass
from typing import ClassVar

import markdown
import nh3
from markupsafe import Markup

# No scripts, styles, forms or frames. No <section> either, which would end our own.
_TAGS = {
    "a", "abbr", "b", "blockquote", "br", "caption", "code", "dd", "del", "details", "div", "dl",
    "dt", "em", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "ins", "kbd", "li", "mark",
    "ol", "p", "pre", "s", "samp", "small", "span", "strong", "sub", "summary", "sup", "table",
    "tbody", "td", "tfoot", "th", "thead", "tr", "u", "ul", "var",
}  # fmt: skip
# A program that prints these means them as markup, though a page leaves them out.
_REMOVED = {"script", "style", "iframe", "form", "section", "center", "font", "figure", "colgroup"}
_TAG = re.compile(r"<(?=/?([a-zA-Z][^\s/>]*))")
_CELL = {"colspan", "rowspan", "scope", "style"}
# No class or id, through which the theme's styles and scripts would take hold.
_ATTRIBUTES = {
    "a": {"href", "title"},
    "abbr": {"title"},
    "details": {"open"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start"},
    "td": _CELL,
    "th": _CELL,
}
# Markdown marks its own placeholders with these.
_RESERVED = {2: None, 3: None}


@dataclass(frozen=True)
class Sanitised:
    kind: ClassVar[str] = "markup"
    html: Markup


def from_markdown(text: str) -> Sanitised:
    """What only looks like a tag, as in `std::vector<float>`, stays text."""
    html = markdown.markdown(text, extensions=["tables", "fenced_code"])
    closed = set(re.findall(r"</(\w+)>", html.lower()))
    real = closed & (_TAGS | _REMOVED) | {"br", "hr", "img", "li", "dt", "dd", "tr", "td", "th"}
    return from_html(_TAG.sub(lambda tag: "<" if tag[1].lower() in real else "&lt;", html))


def from_html(html: str) -> Sanitised:
    clean = nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=_data_only_as_image,
        url_schemes={"http", "https", "mailto", "data"},
        filter_style_properties={"text-align"},
        # Themes dress a table that has no class.
        set_tag_attribute_values={"table": {"class": "kd-plain"}},
    )
    return Sanitised(Markup(clean.translate(_RESERVED).strip()))


def _data_only_as_image(tag: str, attribute: str, value: str) -> str | None:
    scheme = "".join(letter for letter in value if letter > " ")[:5].lower()
    return None if (tag, attribute, scheme) == ("a", "href", "data:") else value
