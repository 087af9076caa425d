"""A site's settings and snippets, and the parts with which a workflow runs them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from kerneldocs.engines.cache import Cache
from kerneldocs.engines.runner import Runner
from kerneldocs.find import Page, find
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.system.project import Project
from kerneldocs.workflows.engines import engine_for
from kerneldocs.workflows.owed import OwedRuns

if TYPE_CHECKING:
    from kerneldocs.recordings.store import Recordings


class Site:
    def __init__(self, settings: Settings, pages: Iterable[Page]) -> None:
        self.settings = settings
        project = Project.around(*map(str, (settings.root, settings.snippets, settings.docs)))
        self.project = project.without(str(settings.recordings), str(settings.root / "site"))
        self.found = find(pages, settings, self.project)

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.settings.cache, self.project)

    @cached_property
    def recordings(self) -> "Recordings":
        from kerneldocs.recordings.store import Recordings  # Many builds need none.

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

    def runner(self, *, live: bool = False) -> Runner:
        return Runner(engine_for(self.settings, self.cache.digests), self.cache, live=live)
