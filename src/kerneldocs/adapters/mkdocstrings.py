"""Adds our Griffe extension to mkdocstrings, under any generator and whatever a page's options."""

from typing import Any

from markdown import Markdown

from kerneldocs.model.settings import Settings
from kerneldocs.workflows.late import Mark


def docstring_marks(md: Markdown, settings: Settings) -> dict[str, Mark]:
    """What each token in a docstring stands for. It lasts as long as the loaded docstrings do."""
    if "mkdocstrings" not in md.parser.blockprocessors:
        return {}
    handlers = vars(md.parser.blockprocessors["mkdocstrings"])["_handlers"]
    if not hasattr(handlers, "kerneldocs_marks"):
        handlers.kerneldocs_marks, get_handler = {}, handlers.get_handler
        handlers.get_handler = lambda *given, **named: _extended(
            get_handler(*given, **named), settings, handlers.kerneldocs_marks
        )
    marks: dict[str, Mark] = handlers.kerneldocs_marks
    return marks


def _extended(handler: Any, settings: Settings, marks: dict[str, Mark]) -> Any:
    """Python's handler passes its list of extensions through this method before each load."""
    name = "normalize_extension_paths"
    if hasattr(handler, name) and name not in vars(handler):
        from kerneldocs.adapters.docstrings import Examples  # Only that handler brings Griffe.

        normalize = getattr(handler, name)
        setattr(handler, name, lambda given: [Examples(settings, marks), *normalize(given)])
    return handler
