"""Reads a fence's first line, as forgivingly as is safe, so that none is skipped in silence."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from kerneldocs.languages.registry import BUILT_IN
from kerneldocs.model.errors import UserError, suggestion

_LANGUAGES = {name for language in BUILT_IN for name in (language.name, *language.aliases)}
DIRECTIVES = ("exercise", "exercise-list", "playground")

# Markdown cannot render a fence with one of these, so it betrays a forgotten `run`.
_TELLING_OPTIONS = frozenset((
    "file", "session", "flags", "args", "needs", "timeout", "show", "table", "map", "order",
    "tolerance", "varies", "expect",
))  # fmt: skip
# What to write in place of markdown-exec's options.
_EQUIVALENTS = {
    "exec": "write a bare `run` in its place",
    "source": 'remove it, since the code is shown above its output; show="none" hides the code',
    "result": 'remove it, since output is shown as text; output="markdown" renders it',
    "html": 'write output="markdown", or end a session with an object that has `_repr_html_`',
    "returncode": 'write expect="failure"',
    "workdir": 'remove it; a snippet runs in snippets/, or beside its file="path"',
    "id": 'write name="..."',
    "tabs": 'remove it; output="collapsed" folds the output',
}
_CLASS = re.compile(r"\.(?!run$)[\w-]+")
_WORD = re.compile(
    r"""[\s,]*(?P<key>[^\s,="']+)
    (?:\s*=\s*(?:"(?P<a>[^"]*)"|'(?P<b>[^']*)'
        # The quotation marks that word processors put in place of those.
        |[“”„](?P<c>[^“”]*)[“”]|[‘’‚](?P<d>[^‘’]*)[‘’]|[«»](?P<e>[^«»]*)[«»]
        |(?P<f>[^\s,"'“”„‘’‚«»]+)))?
    (?=[\s,]|$)""",
    re.X,
)


@dataclass(frozen=True)
class Header:
    language: str
    # None for an option with no value.
    options: tuple[tuple[str, str | None], ...]
    # From where it could not be read.
    rest: str
    # As in { .python .annotate }.
    classes: tuple[str, ...] = ()


def split_header(text: str) -> Header:
    text = re.sub(r"^([\w+-]*)\s*\{(.*)\}$", r"\1 \2", text.strip()).strip()
    words: list[tuple[str, str | None]] = []
    position = 0
    while word := _WORD.match(text, position):
        value = next((part for part in word.groups()[1:] if part is not None), None)
        words.append((word["key"].lower(), value))
        position = word.end()
    has_language = words and words[0][1] is None and words[0][0] != "run"
    language = words.pop(0)[0].lstrip(".") if has_language else ""
    classes = tuple(key[1:] for key, value in words if value is None and _CLASS.fullmatch(key))
    options = tuple(word for word in words if word[0][1:] not in classes or word[0][0] != ".")
    return Header(language, options, text[position:].strip(" \t,"), classes)


def is_ours(text: str, *, guess: bool = True) -> bool:
    """True for a directive and a fence that runs. With `guess`, also for one plainly meant to."""
    header = split_header(text)
    keys = {key for key, _ in header.options} | set(re.findall(r"\brun\b", header.rest))
    if "run" in keys or header.language in DIRECTIVES:
        return True
    if not guess:
        return False
    if header.language.endswith("run"):
        return header.language.removesuffix("run").rstrip("-_:.") in _LANGUAGES
    if header.language not in _LANGUAGES or "exec" in keys:
        return False
    return bool(keys & _TELLING_OPTIONS or difflib.get_close_matches("run", keys, cutoff=0.66))


def options_of(header: Header, known: Iterable[str]) -> dict[str, str | None]:
    if header.rest:
        raise UserError(f'cannot read the options from {header.rest!r} on; write name="value"')
    options: dict[str, str | None] = {}
    for key, value in header.options:
        if key not in known:
            if key in _EQUIVALENTS and "run" in known:
                raise UserError(f"{key} is an option of markdown-exec; {_EQUIVALENTS[key]}")
            raise UserError(f"unknown option {key!r}; {suggestion(key, known)}")
        if key == "varies" and options.get(key) and value:
            value = f"{options[key]}\n{value}"  # The one option that may be repeated.
        elif key in options:
            raise UserError(f"the option {key!r} is given twice; keep one")
        options[key] = value
    return options
