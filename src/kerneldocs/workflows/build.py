"""One build of a site: starts its snippets at once, and turns each into HTML when it is due."""

import contextlib
import hashlib
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from markdown import Markdown
from markupsafe import Markup

from kerneldocs.compare.expectation import NotReached, check_accepted, check_outcome
from kerneldocs.engines.runner import Steps
from kerneldocs.find.notebooks import read_notebook
from kerneldocs.model.emulation import KernelCounts, Trace
from kerneldocs.model.errors import Location, Unavailable, UserError
from kerneldocs.model.result import Read, Result
from kerneldocs.model.snippet import Directive, Quote, Snippet
from kerneldocs.render.block import Links, render_problem, render_snippet, render_value
from kerneldocs.render.counts import FILES, render_counts
from kerneldocs.render.downloads import Download, downloads_of
from kerneldocs.render.highlighting import Highlights
from kerneldocs.render.omissions import omissions
from kerneldocs.render.output import NOT_RUN_YET, output_view
from kerneldocs.render.pictures import Picture
from kerneldocs.system.storage import read_text
from kerneldocs.workflows.devices import Devices, NotRunYet, RunOwed
from kerneldocs.workflows.quotes import NotMeasuredYet, value_of
from kerneldocs.workflows.site import Site

if TYPE_CHECKING:
    from kerneldocs.exercises.site import SiteExercises
    from kerneldocs.find.passages import Passage
    from kerneldocs.workflows.late import LateFences, Mark

ASSETS = "assets/kerneldocs"
OWN_ASSETS = Path(__file__).parents[1] / "assets"
OWN_FILES = sorted(file.name for file in OWN_ASSETS.glob("*.*"))
_HIGHLIGHTS = "memo/highlights"
_EMPTY_NOTEBOOK = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


@dataclass(frozen=True)
class PreparedPage:
    """What to render in place of a notebook, or of a page that MkDocs could not read."""

    file: Path
    label: str = ""
    problem: UserError | None = None


class Build:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.problems: list[UserError] = []
        # The snippets that are shown as not run yet.
        self.warnings: list[UserError] = []
        # Those of them that `owed: allow` excuses are only notes.
        self.notes: list[UserError] = []
        # From the page that is being rendered to the site's root.
        self.root_url = "./"
        self.runner = site.runner()
        self.late: LateFences | None = None
        if site.settings.may_generate:
            from kerneldocs.workflows import late  # Few sites need it.

            self.late = late.LateFences()
        self._store = site.cache.store
        self._highlights = Highlights(self._store.get(_HIGHLIGHTS, dict[str, str]) or {})
        self._due: dict[Location, Snippet | Directive | UserError] = {}
        # The site, or the part of it, in which each snippet was found.
        self._sites: dict[Location, Site] = {}
        self._results: dict[Location, Future[Result]] = {}
        self._traces: dict[Location, Future[Trace | None]] = {}
        self._counts: dict[Location, Future[tuple[KernelCounts, ...]]] = {}
        self._values: dict[Quote, str] = {}
        # By the page's name, or in a passage by the value's own place.
        self._quotes: dict[tuple[str | Location, str], tuple[Quote, Snippet]] = {}
        self._unreadable = dict(site.found.unreadable)
        self._downloads: set[Download] = set()
        # Further files that pages link to, by their path in our folder of the site.
        self._files: dict[str, bytes] = {}
        self._exercises: SiteExercises | None = None
        self._has_installed = False

    @property
    def snippet_count(self) -> int:
        return len(self._results)

    @property
    def passages(self) -> "list[Passage]":
        return list(self.late.passages.values()) if self.late else []

    def start(self, part: Site | None = None) -> None:
        site = part or self.site
        found, devices = site.found, Devices(site.settings, site)
        self.problems += found.problems
        self._due |= {snippet.location: snippet for snippet in found.snippets}
        self._due |= {directive.location: directive for directive in found.directives}
        self._due |= {problem.where: problem for problem in found.problems if problem.where}
        for snippet in found.snippets:
            where = snippet.location
            self._sites[where] = site
            self._results[where] = self.runner.start(_shown(snippet, devices))
            self._traces[where] = self.runner.start(devices.trace(snippet))
            self._counts[where] = self.runner.start(devices.counts(snippet))
            for each in snippet.display.quotes:
                self._quotes[each.location if part else where.file, each.span] = each, snippet

    def start_late(self) -> None:
        if passages := self.late.take_new() if self.late else []:
            self.start(Site(self.site.settings, passages, self.site))

    def render_late(self, mark: "Mark", md: Markdown) -> str:
        if mark.span:
            return self.render_quote(mark.where, mark.span, md)
        return self.render(mark.where, md)

    def place_directives(self, urls: Mapping[str, str]) -> None:
        """`urls` has each page's address by its name, in the order of the navigation."""
        placed = [
            (directive, url)
            for name, url in urls.items()
            for directive in self.site.found.directives
            if directive.location.file == name
        ]
        if placed:
            from kerneldocs.exercises.site import SiteExercises  # Few sites have any.

            try:
                self._exercises = SiteExercises(self.site.settings.snippets, placed)
            except UserError as error:
                self._note(error, placed[0][0].location)

    def render(self, where: Location, md: Markdown) -> str:
        due = self._due.get(where)
        try:
            if isinstance(due, Snippet):
                return self._render_snippet(due, md)
            if isinstance(due, Directive) and self._exercises:
                return self._exercises.render(due, self.root_url)
            if not self.problems:
                raise UserError("another plugin adds this page too late for its snippets to run")
        except UserError as error:
            due = self._note(error, where)
        return render_problem(due) if isinstance(due, UserError) else ""

    def render_quote(self, page: str | Location, span: str, _: Markdown) -> str:
        """A value in prose. Its snippet's fence reports whatever is wrong with it."""
        if quoted := self._quotes.get((page, span)):
            with contextlib.suppress(UserError):
                if (result := self._result(quoted[1])) is None:
                    return render_value("(not run yet)", NOT_RUN_YET.label)
                return self._value(*quoted, result)
        return render_value(span, "This value fails the build")

    def prepare_page(self, name: str, file: Path) -> PreparedPage | None:
        is_notebook = name in self.site.pages and self.site.pages[name].is_notebook
        snippet = self._due.get(Location(name)) if is_notebook else None
        if isinstance(snippet, Snippet):
            from kerneldocs.render.notebook import with_outputs  # It imports nbformat.

            try:
                result = self._result(snippet)
                saved = read_notebook(name, read_text(file, name))
                notebook = with_outputs(saved, result, stderr=snippet.display.stderr)
                label = result.origin.label if result else NOT_RUN_YET.label
                return PreparedPage(self._keep(notebook, ".ipynb"), label)
            except UserError as error:
                self._unreadable[name] = self._note(error, snippet.location)
        if problem := self._unreadable.get(name):
            empty = (_EMPTY_NOTEBOOK, ".ipynb") if is_notebook else ("", file.suffix)
            return PreparedPage(self._keep(*empty), problem=problem)
        if name in self.site.found.saved_notebooks:
            return PreparedPage(file, "Saved outputs: this notebook was not run")
        return None

    def write_files(self, site_dir: Path) -> list[tuple[int, str]]:
        """Write what pages have linked to since the last call. Returns messages with log levels."""
        programs = site_dir / ASSETS / "programs"
        programs.mkdir(parents=True, exist_ok=True)
        while self._downloads:
            self._downloads.pop().write(programs, self.site.project)
        while self._files:
            path, data = self._files.popitem()
            (site_dir / ASSETS / path).parent.mkdir(exist_ok=True)
            (site_dir / ASSETS / path).write_bytes(data)
        if self._exercises is None or self._has_installed:
            return []
        self._has_installed = True
        self._exercises.install(site_dir)
        return self._exercises.notices

    def reads(self) -> list[Read]:
        """What the runs have read so far, and the files of the docstrings."""
        files = {str(self.site.settings.root / each.places[0].file) for each in self.passages}
        own = [Read(file, "data", self.site.cache.digests.of(file)) for file in files]
        return own + [read for result in self.runner.results() for read in result.reads]

    def tidy_cache(self) -> None:
        if self._highlights.used != self._highlights.earlier:
            self._store.put(_HIGHLIGHTS, self._highlights.used)
        self._store.drop_old()

    def _result(self, snippet: Snippet) -> Result | None:
        """None for a snippet that has not run yet."""
        try:
            result = self._results[snippet.location].result()
        except NotRunYet as error:
            is_allowed = isinstance(error, RunOwed) and self.site.settings.allows_owed
            if self.site.settings.requires_gpu and not is_allowed:
                raise
            (self.notes if is_allowed else self.warnings).append(error.placed(snippet.location))
            return None
        check_outcome(snippet, result)
        self.warnings += omissions(snippet, result)
        return result

    def _value(self, value: Quote, snippet: Snippet, shown: Result) -> str:
        if value not in self._values:
            try:
                text, origin = value_of(value, snippet, shown, self._sites[snippet.location])
                title = origin.label
            except NotMeasuredYet as error:
                (self.notes if self.site.settings.allows_owed else self.warnings).append(error)
                text, title = "not measured yet", "Only a GPU can give this value"
            self._values[value] = render_value(text, title)
        return self._values[value]

    def _render_snippet(self, snippet: Snippet, md: Markdown) -> str:
        view, assets = NOT_RUN_YET, self.root_url + ASSETS
        if result := self._result(snippet):
            for value in snippet.display.quotes:
                self._value(value, snippet, result)  # The fence reports what is wrong with it.
            view = output_view(snippet, result, self._traces[snippet.location].result())
            view = replace(view, counts=self._render_counts(snippet, assets))
            snippet = replace(snippet, program=snippet.program_on(gpu=result.origin.saw_gpu))
        site = self.site
        downloads = downloads_of(snippet.program, site.cache.digests, site.settings.snippets)
        urls = {f"{assets}/programs/{quote(each.path)}": each for each in downloads}
        named = [(url, each.name) for url, each in urls.items()]
        links = Links(downloads=named, playground=self._playground(snippet), assets=assets)
        html = render_snippet(snippet, view, partial(self._highlights.highlight, md), links)
        # A file that no page links to is not published.
        self._downloads.update(download for url, download in urls.items() if url in html)
        if view.is_rich and snippet.display.output != "none":
            self._files |= {p.path: p.data for p in view.pieces if isinstance(p, Picture)}
            self._files["figures.css"] = (OWN_ASSETS / "on-demand/figures.css").read_bytes()
        return html

    def _render_counts(self, snippet: Snippet, assets: str) -> Markup:
        if not (counts := self._counts[snippet.location].result()):
            return Markup()
        self._files |= {name: (OWN_ASSETS / name).read_bytes() for name in FILES}
        return Markup(render_counts(counts, snippet.program, assets))

    def _playground(self, snippet: Snippet) -> str | None:
        program = snippet.program
        stands_alone = len(program.sources) == 1 and not (program.flags or program.args)
        runs_in_browser = program.language == "cuda" and stands_alone and not snippet.run.needs_gpu
        if self._exercises and runs_in_browser:
            return self._exercises.playground_link(program.main.text, snippet.run, self.root_url)
        return None

    def _keep(self, text: str, suffix: str) -> Path:
        # Named by content, so that two builds at once cannot swap theirs.
        data = text.encode()
        return self._store.keep(f"pages/{hashlib.sha256(data).hexdigest()}{suffix}", data)

    def _note(self, error: UserError, where: Location) -> UserError:
        problem = error.placed(where)
        if not isinstance(error, NotReached):
            self.problems.append(problem)
        return problem


def _shown(snippet: Snippet, devices: Devices) -> Steps[Result]:
    try:
        return (yield from devices.shown(snippet))
    except NotRunYet:
        with contextlib.suppress(Unavailable):
            check_accepted(snippet, (yield from devices.check(snippet, None)))
        raise
