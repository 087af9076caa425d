"""Tells `mkdocs serve` to rebuild when a page or anything that a snippet read has changed.

MkDocs' own watcher cannot follow files that come and go, and it would answer a snippet that writes
into docs/ with another build, without end.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from threading import Event, Lock, Thread

from kerneldocs.languages.registry import owner_of
from kerneldocs.model.result import Read
from kerneldocs.system.digests import UNKNOWN
from kerneldocs.workflows.site import Site

_POLL_SECONDS = 0.5
# A build has read these before its snippets end. It copies other files only afterwards.
_READ_EARLY = (".md", ".markdown", ".ipynb", ".toml")

# A digest for each path and kind of read.
Snapshot = dict[tuple[str, str], str]


class Watcher:
    def __init__(self) -> None:
        self._lock = Lock()
        self._stopped = Event()
        self._is_building = False
        self._site: Site | None = None
        self._folders: Snapshot = {}
        self._reads: Snapshot = {}
        self._unsettled: set[str] = set()

    def build_started(self, site: Site) -> None:
        """The pages are read by now, so older digests stand: a newer one could hide a save."""
        with self._lock:
            if self._site is None:
                self._folders = self._scan(site)
            self._site, self._is_building = site, True
            paths = {s.path for snippet in site.found.snippets for s in snippet.program.sources}
            paths |= {os.path.abspath(site.settings.root / name) for name in site.found.included}
            keys = ((path, "data") for path in paths)
            self._reads = {key: self._reads.get(key) or site.cache.digests.of(*key) for key in keys}

    def snippets_ended(self, reads: Iterable[Read]) -> None:
        with self._lock:
            if self._site is None or not self._is_building:
                return
            for key, digest in self._scan(self._site).items():
                if key in self._folders and not (key[0].endswith(_READ_EARLY) or owner_of(key[0])):
                    self._folders[key] = digest
            # A file that changed during a run earns one more build, but not one after another.
            digests, earlier = self._site.cache.digests, self._unsettled
            self._reads |= {(read.path, read.kind): read.digest for read in reads}
            self._unsettled = {path for (path, _), was in self._reads.items() if was == UNKNOWN}
            self._reads |= {key: digests.of(*key) for key in self._reads if key[0] in earlier}
            self._is_building = False

    def start(self, signal: Path) -> None:
        """From now on, give the file `signal` a later time after each change."""
        Thread(target=self._watch, args=[signal], daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self, signal: Path) -> None:
        while not self._stopped.wait(_POLL_SECONDS):
            with self._lock:
                if self._site is None or self._is_building:
                    continue
                folders = self._scan(self._site)
                reads = {key: self._site.cache.digests.of(*key) for key in self._reads}
                if (folders, reads) != (self._folders, self._reads):
                    self._folders, self._reads = folders, reads
                    _advance(signal)

    def _scan(self, site: Site) -> Snapshot:
        snapshot: Snapshot = {}
        for top in (site.settings.docs, site.settings.snippets):
            for folder, below, names in os.walk(top, followlinks=True):
                below[:] = [name for name in below if name[0] != "." and name != "__pycache__"]
                files = (f"{folder}/{name}" for name in names)
                snapshot |= {(file, "data"): site.cache.digests.of(file) for file in files}
        return snapshot


def _advance(file: Path) -> None:
    """One step, since MkDocs would build twice if it looked between a truncation and a write."""
    later = file.stat().st_mtime + 2  # The coarsest file system's tick.
    os.utime(file, (later, later))
