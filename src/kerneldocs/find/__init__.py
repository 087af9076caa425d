"""Pages to snippets, each with its file and line."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kerneldocs.find.fences import VALUE_SIGN
from kerneldocs.find.notebooks import notebook_snippet, read_notebook
from kerneldocs.find.pages import Found, PageReader
from kerneldocs.find.prose import add_quotes
from kerneldocs.find.sources import SourceFiles
from kerneldocs.model.errors import Location
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.system.project import Project
from kerneldocs.system.storage import read_text

__all__ = ["Found", "Page", "find", "with_includes"]


@dataclass(frozen=True)
class Page:
    # As messages name it: "docs/lessons/guard.md".
    name: str
    # Under the docs folder: "lessons/guard.md".
    path: str
    # Its file, or the text of a page that a plugin made.
    content: Path | str
    # For a notebook: show its saved outputs, and run nothing.
    keeps_outputs: bool = False


def find(pages: Iterable[Page], settings: Settings, project: Project) -> Found:
    found = Found()
    snippets = SourceFiles(project, settings.snippets, settings.root)
    beside_notebooks = SourceFiles(project, settings.docs, settings.root)
    for page in pages:
        with found.noting_problems(Location(page.name)):
            content = page.content
            text = content if isinstance(content, str) else read_text(content, page.name)
            if not page.path.endswith(".ipynb"):
                _read_markdown(page, text, settings, snippets, found)
            elif page.keeps_outputs:
                read_notebook(page.name, text)  # To report a damaged one.
                found.saved_notebooks.add(page.name)
            elif notebook := notebook_snippet(page.name, page.path, text, beside_notebooks):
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


def with_includes(text: str, settings: Settings) -> str:
    """A page's text as the finder reads it, with the includes that hold anything of ours."""
    return str(whole.text) if (whole := _including("", text, settings)) else text


def _including(name: str, text: str, settings: Settings) -> Any:
    if settings.includes is None or "-8<-" not in text:
        return None
    from kerneldocs.find.includes import IncludingPage  # `kerneldocs run` needs no Markdown.

    return IncludingPage(name, text, settings)


def _read_markdown(
    page: Page, text: str, settings: Settings, files: SourceFiles, found: Found
) -> None:
    whole = _including(page.name, text, settings)
    text = whole.text if whole else text
    reader = PageReader(page.name, page.path, files, found, whole.places if whole else ())
    reader.read(text, guess=settings.requires_run)
    if VALUE_SIGN in text:
        add_quotes(page.name, text, found, reader.locate)
    if whole:
        whole.add_problems(found)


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
