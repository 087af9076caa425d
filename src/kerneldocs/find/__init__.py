"""Pages to snippets, each with its file and line."""

import posixpath
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kerneldocs.find.defaults import PageDefaults
from kerneldocs.find.fences import VALUE_SIGN
from kerneldocs.find.found import Found
from kerneldocs.find.notebooks import notebook_snippet, read_notebook
from kerneldocs.find.pages import PageReader
from kerneldocs.find.prose import add_quotes
from kerneldocs.find.sources import SourceFiles
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import LineMap, Snippet
from kerneldocs.system.project import Project
from kerneldocs.system.storage import read_text

if TYPE_CHECKING:
    from kerneldocs.find.includes import IncludingPage
    from kerneldocs.find.passages import Passage

__all__ = ["Found", "Page", "find", "including"]


@dataclass(frozen=True)
class Page:
    # As messages name it: "docs/lessons/guard.md".
    name: str
    # Under the docs folder: "lessons/guard.md".
    path: str
    # Its file, or the text of a page that a plugin made.
    content: Path | str
    # An .ipynb file, or a Python or Markdown file that Jupytext reads as one.
    is_notebook: bool = False
    # For a notebook: show its saved outputs, and run nothing.
    keeps_outputs: bool = False

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else read_text(self.content, self.name)


def find(
    pages: "Iterable[Page | Passage]",
    settings: Settings,
    project: Project,
    site: Found | None = None,
) -> Found:
    """A passage comes after its page, unless that was found earlier and is in `site`."""
    found, page_defaults = Found(), PageDefaults(settings)
    snippets = SourceFiles(project, settings.snippets, settings.root)
    beside_notebooks = SourceFiles(project, settings.docs, settings.root)
    for page in pages:
        if not isinstance(page, Page):
            _read_passage(page, settings, snippets, found, site or found)
            continue
        with found.noting_problems(Location(page.name)):
            text = page.text
            defaults = page_defaults.of(page.name, page.path, text)
            if not page.is_notebook:
                found.defaults[page.name] = defaults
                _read_markdown(page, text, settings, snippets, found)
            elif page.keeps_outputs:
                read_notebook(page.name, text)  # To report a damaged one.
                found.saved_notebooks.add(page.name)
            elif notebook := notebook_snippet(
                page.name, page.path, text, beside_notebooks, defaults
            ):
                found.snippets.append(notebook)
            else:
                found.saved_notebooks.add(page.name)
            continue
        found.unreadable[page.name] = found.problems[-1]
    found.snippets = sorted(
        _sharing_runs(found.snippets, settings.timeout), key=lambda snippet: snippet.location
    )
    found.problems.sort(key=lambda problem: problem.where or Location(""))
    return found


def including(name: str, text: str, settings: Settings) -> "IncludingPage | None":
    """A text as the finder reads it, if it has includes that may hold anything of ours."""
    if settings.includes is None or "-8<-" not in text:
        return None
    from kerneldocs.find.includes import IncludingPage  # `kerneldocs run` needs no Markdown.

    return IncludingPage(name, text, settings)


def _read_markdown(
    page: Page, text: str, settings: Settings, files: SourceFiles, found: Found
) -> None:
    whole = including(page.name, text, settings)
    line_map = LineMap(page.name, (), whole.places if whole else ())
    recordings = f"pages/{posixpath.splitext(page.path)[0]}"
    reader = PageReader(recordings, line_map, files, found.defaults[page.name])
    _read(whole.text if whole else text, reader, settings)
    if whole:
        whole.add_problems(reader)
    found.add(reader.found)
    found.fences[page.name] = reader.fences
    found.sessions[page.name] = set(_sessions(reader.found))


def _read_passage(
    passage: "Passage", settings: Settings, files: SourceFiles, found: Found, site: Found
) -> None:
    line_map = LineMap(passage.places[0].file, (), passage.places)
    defaults = site.defaults.get(passage.page, {})
    reader = PageReader(passage.recordings, line_map, files, defaults, passage.namespace)
    _read(passage.text, reader, settings)
    own = reader.found
    own.problems += passage.problems
    while own.directives:
        message = "an exercise or a playground must stand in a page's own text; move it there"
        own.problems.append(UserError(message, own.directives.pop().location))
    # The page's own fences are running by now. Each docstring has sessions of its own.
    for name, where in () if passage.namespace else _sessions(own).items():
        if name in site.sessions.get(passage.page, ()):
            message = (
                f"a generated fence cannot join the session {name!r}, which the page's own text "
                "has; give it another session, or bring it in with --8<--"
            )
            own.problems.append(UserError(message, where))
            own.snippets = [each for each in own.snippets if each.display.name != name]
    found.add(own)
    places = *(each.location for each in own.snippets), *(each.where for each in own.problems)
    found.shown_on |= dict.fromkeys(filter(None, places), passage.page)


def _read(text: str, reader: PageReader, settings: Settings) -> None:
    reader.read(text, guess=settings.requires_run)
    if VALUE_SIGN in text:
        add_quotes(text, reader)


def _sessions(found: Found) -> dict[str, Location]:
    """Where each begins, by its name."""
    return {s.display.name or "": s.location for s in found.snippets if s.part == 0}


def _sharing_runs(snippets: list[Snippet], default_timeout: float) -> Iterator[Snippet]:
    """Give the fences of one program the same run, and each variant of a file its own recording."""
    variants: dict[str, dict[str, list[Snippet]]] = defaultdict(lambda: defaultdict(list))
    for snippet in snippets:
        variants[snippet.recording][_variant(snippet)].append(snippet)
    for recording, groups in variants.items():
        for variant, group in groups.items():
            name = f"{recording}{_suffix(variant)}" if len(groups) > 1 else recording
            timeout = max(snippet.run.timeout or default_timeout for snippet in group)
            needs_gpu = any(snippet.run.needs_gpu for snippet in group)
            varies = any(snippet.comparison.varies for snippet in group)
            # Only `inputs` can set their files apart, and what one fence needs they all do.
            sources = tuple(dict.fromkeys(s for each in group for s in each.program.sources))
            line_maps = {path: lines for each in group for path, lines in each.line_maps.items()}
            images = tuple(sorted({name for each in group for name in each.display.images}))
            program = replace(group[0].program, sources=sources, images=images)
            for snippet in group:
                run = replace(snippet.run, timeout=timeout, needs_gpu=needs_gpu, measures=varies)
                yield replace(
                    snippet, program=program, recording=name, run=run, line_maps=line_maps
                )


def _variant(snippet: Snippet) -> str:
    program = snippet.program
    words = [*program.flags, *(["--", *program.args] if program.args else [])]
    if snippet.run.emulator_args is not None:
        words += ["emulator", *snippet.run.emulator_args]
    words += ["cpu"] if snippet.run.needs_cpu else []
    # With its checks on, a wrong program has another outcome than without them.
    return "\0".join(words + ([] if snippet.run.checks else ["unchecked"]))


def _suffix(variant: str) -> str:
    if not variant:
        return ""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", variant).strip("-")[:40]
    return f".{readable}-{zlib.crc32(variant.encode()):08x}"
