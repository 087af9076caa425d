"""A site's settings and snippets, and the parts with which a workflow runs them."""

import importlib.util
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kerneldocs.engines.cache import Cache
from kerneldocs.engines.engine import Engine
from kerneldocs.engines.local import LocalEngine
from kerneldocs.engines.runner import Runner
from kerneldocs.engines.via import ViaEngine
from kerneldocs.find import Found, Page, find
from kerneldocs.languages.measuring import reads_clock
from kerneldocs.languages.project_modules import ProjectModules
from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Result
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.system.digests import Digests
from kerneldocs.system.project import Project
from kerneldocs.workflows.owed import OwedRuns

if TYPE_CHECKING:
    from kerneldocs.find.passages import Passage
    from kerneldocs.recordings.store import Recordings


class Site:
    def __init__(
        self, settings: Settings, pages: "Iterable[Page | Passage]", whole: "Site | None" = None
    ) -> None:
        """With `whole`, this is a part of that site: the passages that a page has brought in."""
        self.settings, self._whole = settings, whole
        given = list(pages)
        self.pages = {page.name: page for page in given if isinstance(page, Page)}
        self.project: Project = whole.project if whole else _project_of(settings)
        self.found: Found = find(given, settings, self.project, whole.found if whole else None)

    @cached_property
    def cache(self) -> Cache:
        if self._whole:
            return self._whole.cache
        return Cache(self.settings.cache, self.project, self.settings.snippets)

    @cached_property
    def modules(self) -> ProjectModules:
        return self._whole.modules if self._whole else ProjectModules(self.project)

    @cached_property
    def recordings(self) -> "Recordings":
        from kerneldocs.recordings.store import Recordings  # Many builds need none.

        if self._whole:
            return self._whole.recordings.of(self.found.snippets)
        broken = {problem.where.file for problem in self.found.problems if problem.where}
        return Recordings(self.settings, self.found.snippets, broken, self.cache.digests)

    @cached_property
    def owed(self) -> OwedRuns:
        return OwedRuns(self)

    @cached_property
    def groups(self) -> dict[str, list[Snippet]]:
        """The fences that share each recording, by its name."""
        groups = defaultdict(list)
        for snippet in self.found.snippets:
            groups[snippet.recording].append(snippet)
        return dict(groups)

    def measures_time(self, snippet: Snippet, result: Result) -> bool:
        code = self.owed.modules.code_in_reach(snippet.program)
        return result.origin.was_timed or reads_clock(code)

    def difference(
        self,
        snippet: Snippet,
        old: Result,
        new: Result,
        names: tuple[str, str],
        keep: Path | None = None,
    ) -> str | None:
        """None if they agree. A plot of measured times always differs, and is not compared."""
        from kerneldocs.compare.outputs import difference  # A build compares nothing.

        how = snippet.comparison
        has_picture = any(output.kind == "image" for output in new.outputs)
        if has_picture and how.image_tolerance is None and self.measures_time(snippet, new):
            snippet = replace(snippet, comparison=replace(how, image_tolerance=1))
        return difference(snippet, old, new, names, keep)

    def runner(self, *, live: bool = False) -> Runner:
        return Runner(engine_for(self.settings, self.cache.digests), self.cache, live=live)


def _project_of(settings: Settings) -> Project:
    folders = settings.root, settings.snippets, settings.docs, *settings.paths
    hidden = settings.recordings, settings.root / "site"
    return Project.around(*map(str, folders)).with_folders(hidden, settings.paths)


def engine_for(settings: Settings, digests: Digests, local: Engine | None = None) -> Engine:
    snippets = os.path.relpath(settings.snippets, digests.project.root)
    local = local or LocalEngine(digests, settings.jobs, settings.environment, snippets=snippets)
    if settings.via and settings.dask:
        raise UserError("both --via and --dask are given, or their variables; keep one")
    if settings.via:
        return ViaEngine(local, digests, settings)
    if settings.dask:
        if importlib.util.find_spec("distributed") is None:
            raise UserError("Dask is not installed; install kerneldocs[dask]")
        from kerneldocs.engines.dask import DaskEngine  # Dask is optional.

        return DaskEngine(local, digests, settings)
    return local
