"""The one answer to which snippets are owed a GPU run, for `status`, `pack` and `record`."""

import contextlib
import hashlib
from typing import TYPE_CHECKING

from kerneldocs.languages.frameworks import FRAMEWORKS
from kerneldocs.languages.registry import language_of
from kerneldocs.languages.routes import require_toolkit
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.model.program import TOOLKIT
from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings import format1

if TYPE_CHECKING:
    from kerneldocs.workflows.site import Site


class OwedRuns:
    def __init__(self, site: "Site") -> None:
        self._site = site
        self.modules = site.modules

    def __contains__(self, snippet: Snippet) -> bool:
        return self.wants_gpu(snippet) and not self._has_fresh_gpu_result(snippet)

    def wants_gpu(self, snippet: Snippet) -> bool:
        """A fresh recording decides this, and without one a guess. Nothing is run."""
        if not snippet.may_use_gpu or "compile-error" in snippet.run.expect:
            return False
        if snippet.run.needs_gpu or self._has_fresh_gpu_result(snippet):
            return True
        recordings = self._site.recordings
        with contextlib.suppress(UserError):  # A damaged file tells nothing.
            stored = recordings.get(snippet)
            if not format1.made(stored.cpu) and (cpu := recordings.fresh_cpu(snippet)):
                # Release 0.2 noted PyTorch and the like only among the packages.
                imported = {package.split()[0] for package in cpu.packages}
                return bool(
                    cpu.gpu_libraries or imported & snippet.program.gpu_libraries & FRAMEWORKS
                )
        try:
            require_toolkit(language_of(snippet.program).shell_commands(snippet.program))
        except Unavailable:
            return True
        return bool(self.likely_routes(snippet))

    def likely_routes(self, snippet: Snippet) -> frozenset[str]:
        """The routes in its source and the project's modules, and any that a run has shown."""
        seen = self._site.cache.store.get(_key(snippet), frozenset[str]) or ()
        program = snippet.program
        return program.gpu_libraries.union(self.modules.routes(program), seen) - {TOOLKIT}

    def note_routes(self, snippet: Snippet, routes: frozenset[str]) -> None:
        """Remember what a run has shown, since one that failed leaves no recording."""
        store, is_news = self._site.cache.store, routes - snippet.program.gpu_libraries
        if is_news and store.get(_key(snippet), frozenset[str]) != routes:
            store.put(_key(snippet), routes)

    def _has_fresh_gpu_result(self, snippet: Snippet) -> bool:
        with contextlib.suppress(UserError):  # A GPU's run may replace a damaged file.
            return self._site.recordings.fresh_gpu(snippet) is not None
        return False


def _key(snippet: Snippet) -> str:
    return f"routes/{hashlib.sha256(ascii(snippet.program.code).encode()).hexdigest()}"
