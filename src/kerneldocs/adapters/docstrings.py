"""Swaps the examples of docstrings for tokens as mkdocstrings loads them.

An example becomes a snippet when its token reaches Markdown, so only what a page shows is run.
"""

import builtins
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import griffe

from kerneldocs.find import including
from kerneldocs.find.fences import our_fences
from kerneldocs.find.namespace import Namespace
from kerneldocs.find.passages import Passage, origins, with_doctests
from kerneldocs.find.tokens import swapped
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.settings import Settings
from kerneldocs.workflows.late import Mark

_MAY_HOLD_EXAMPLE = re.compile("```|~~~|>>>")


class Examples(griffe.Extension):
    def __init__(self, settings: Settings, marks: dict[str, Mark]) -> None:
        """`marks` gains what each token stands for."""
        self._settings, self._marks = settings, marks

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        """This comes before another extension can parse the docstring."""
        docstring, guess = obj.docstring, self._settings.requires_run
        if docstring and _MAY_HOLD_EXAMPLE.search(docstring.value):
            lines = docstring.lines
            numbered = with_doctests(lines) if self._settings.runs_doctests else None
            marked, indices = (
                zip(*numbered, strict=True) if numbered else (lines, range(len(lines)))
            )
            if any(our_fences(marked, guess=guess)):
                places = self._places(obj, docstring)
                passage = self._passage(obj, "\n".join(marked), [places[n] for n in indices])
                docstring.value = swapped(passage.text, partial(self._token, passage), guess=guess)

    def on_object(self, *, obj: griffe.Object, **_: Any) -> None:
        """Another extension may have given it a docstring since."""
        self.on_instance(obj=obj)

    def _token(self, passage: Passage, line: int, span: str) -> str:
        token = f"\ue000docstring{len(self._marks)}\ue000"
        self._marks[token] = Mark(passage, line, span)
        return token

    def _passage(self, obj: griffe.Object, text: str, places: list[Location]) -> Passage:
        def placed(where: Location) -> Location:
            return replace(where, line=places[where.line - 1].line)

        problems: list[UserError] = []
        if whole := including(places[0].file, text, self._settings):
            problems = [UserError(p.message, p.where and placed(p.where)) for p in whole.problems]
            text, places = whole.text, list(map(placed, whole.places))
        namespace = Namespace(obj.module.path, partial(_module_with, obj.module))
        return Passage(f"docstrings/{obj.path}", text, tuple(places), namespace, tuple(problems))

    def _places(self, obj: griffe.Object, docstring: griffe.Docstring) -> list[Location]:
        """Escapes such as `\\n` give a docstring other lines than its source has."""
        try:
            file = Path(str(obj.filepath))
            # Griffe's own lines also end at a form feed, unlike Python's.
            source = file.read_text("utf-8").split("\n")
        except (OSError, UnicodeError, griffe.BuiltinModuleError):  # It is compiled.
            return [Location(obj.path, line + 1) for line in range(len(docstring.lines))]
        span = docstring if docstring.lineno else obj
        first, name = span.lineno or 1, self._settings.name_of(file)
        found = origins(docstring.lines, source[first - 1 : span.endlineno])
        uses = Counter(found)
        return [
            Location(name, first + at, "", number if uses[at] > 1 else 0)
            for number, at in enumerate(found, 1)
        ]


def _module_with(own: griffe.Module, name: str) -> str | None:
    """The docstring's module if that has the name, and otherwise the nearest package above."""
    is_builtin = hasattr(builtins, name) or name == "_"
    module: Any = own
    while module:
        member = module.members.get(name)
        if member is not None and member.runtime:
            is_submodule = not member.is_alias and member.is_module
            if not is_builtin or (module is own and not is_submodule):
                return str(module.path)
        module = module.parent
    # It may have come from `from numpy import *`, which Griffe does not follow.
    return own.path if not is_builtin and any(key.endswith("*") for key in own.members) else None
