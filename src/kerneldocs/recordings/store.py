"""A site's recordings, and which belongs to which snippet."""

import contextlib
import copy
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Result
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings.assignment import FileAssignment, free_name
from kerneldocs.recordings.conflicts import conflicting_texts
from kerneldocs.recordings.file import Unreadable, image_files, read_recording, write_recording
from kerneldocs.recordings.freshness import Freshness
from kerneldocs.recordings.recording import Recorded, Recording, time_of
from kerneldocs.system.digests import Digests
from kerneldocs.system.storage import locked, user_cache

_KINDS = ("files", "pages", "docstrings")


class Recordings:
    """Reads nothing until it is asked, since many builds need no recording."""

    def __init__(
        self,
        settings: Settings,
        snippets: Sequence[Snippet],
        broken_pages: Collection[str],
        digests: Digests,
    ) -> None:
        """`broken_pages` have a fence that could not be read."""
        self._settings, self._broken_pages = settings, broken_pages
        self._snippets = {snippet.recording: snippet for snippet in snippets}
        self._is_in_git = Path(digests.project.root, ".git").exists()
        # The files in which another process has put a GPU's result since we first read them.
        self._written_by_others: set[Path] = set()
        self.freshness = Freshness(settings, digests)

    def of(self, snippets: Sequence[Snippet]) -> "Recordings":
        """The same files for other snippets, with none read again. Only for looking up."""
        _ = self._index
        other = copy.copy(self)
        other._snippets = {snippet.recording: snippet for snippet in snippets}
        vars(other).pop("_paths", None)
        return other

    def assign_files(self) -> None:
        """Give each snippet its file now. Otherwise the first lookup does, in whatever thread."""
        _ = self._paths

    def name(self, snippet: Snippet) -> str:
        return self._settings.name_of(self._paths[snippet.recording])

    def get(self, snippet: Snippet) -> Recording:
        """What the snippet's own file holds, fresh or stale. Raises Unreadable."""
        stored = self._stored.get(self._paths[snippet.recording], Recording())
        if isinstance(stored, Unreadable):
            raise stored
        return stored

    def fresh_gpu(self, snippet: Snippet) -> Result | None:
        """It may come from any file, so that no move or typo can hide it. Raises Unreadable."""
        own = self._paths[snippet.recording]
        for path in (own, *self._matching(snippet, on_gpu=True)):
            recorded = self._recording(path).gpu
            if recorded and self.freshness.is_fresh(snippet, recorded):
                return recorded.result
        self.get(snippet)  # Its own file may hold one, and be damaged.
        return None

    def fresh_cpu(self, snippet: Snippet) -> Result | None:
        recorded = self.get(snippet).cpu
        return recorded.result if recorded and self.freshness.is_fresh(snippet, recorded) else None

    @contextlib.contextmanager
    def updating(self, snippet: Snippet) -> Iterator[None]:
        """Within this, `get` gives what is on disk now, and no other process can change that."""
        path = self._paths[snippet.recording]
        with _writing():
            known = self._recording(path).gpu
            self._stored.update(self._read([path]))
            arrived = self._recording(path).gpu
            if arrived and arrived != known:
                self._written_by_others.add(path)
                if not self.freshness.has_same_code(snippet, arrived):
                    # The page has changed since we read it, and that result is of its new code.
                    self._paths[snippet.recording] = free_name(path, set(self._paths.values()))
            yield

    def put(self, snippet: Snippet, recorded: Recorded) -> None:
        """Replace the result of the same kind of device, and keep the other. Needs `updating`."""
        path = self._paths[snippet.recording]
        on_gpu, old = recorded.result.origin.saw_gpu, self._recording(path)
        self._write(path, replace(old, gpu=recorded) if on_gpu else replace(old, cpu=recorded))

    def drop_gpu(self, snippet: Snippet) -> bool:
        """False if another process has written the file since we read it."""
        path = self._paths[snippet.recording]
        return self._write_unless_changed(path, replace(self.get(snippet), gpu=None))

    def unused(self) -> dict[Path, Recording | Unreadable]:
        used = set(self._paths.values())
        return {path: stored for path, stored in self._stored.items() if path not in used}

    def remove(self, path: Path) -> bool:
        """False if another process has written the file since we read it."""
        return self._write_unless_changed(path, Recording())

    def remove_drafts(self) -> None:
        """Remove the files that a killed `record` left half written."""
        with _writing():
            for draft in self._settings.recordings.rglob(".*.draft"):
                with contextlib.suppress(OSError):
                    draft.unlink()

    def resolve_conflicts(self) -> dict[Path, list[Path]]:
        """Keep the GPU's results of both sides of a merge. Call it before any lookup.

        Gives the files that were written for each that was in conflict.
        """
        written: dict[Path, list[Path]] = {}
        conflicts = conflicting_texts(self._settings.recordings) if self._is_in_git else {}
        for path, texts in conflicts.items():
            with _writing():
                name = self._settings.name_of(path)
                for side in [read_recording(path, name, text) for text in texts]:
                    kept = [self._recording(file).gpu for file in self._stored]
                    is_free = not isinstance(self._stored.get(path), Recording)
                    if is_free or (side.gpu and side.gpu not in kept):
                        target = path if is_free else free_name(path, ())
                        self._write(target, side)
                        written.setdefault(path, []).append(target)
        return written

    def _write_unless_changed(self, path: Path, recording: Recording) -> bool:
        with _writing():
            now, before = self._read([path]).get(path), self._stored.get(path)
            is_same = now == before or (
                isinstance(now, Unreadable) and isinstance(before, Unreadable)
            )
            if path in self._written_by_others or not is_same:
                return False
            self._write(path, recording)
            return True

    def _remove(self, path: Path) -> None:
        folder = self._settings.recordings
        try:
            for file in (path, *image_files(path)):
                file.unlink(missing_ok=True)
        except OSError as error:
            name = self._settings.name_of(path)
            raise UserError(f"cannot remove {name}: {error.strerror}; remove it by hand") from error
        self._stored.pop(path, None)
        with contextlib.suppress(OSError):
            for parent in path.relative_to(folder).parents[:-1]:
                (folder / parent).rmdir()

    def _write(self, path: Path, recording: Recording) -> None:
        if recording.results:
            write_recording(path, self._settings.name_of(path), recording)
            self._stored[path] = read_recording(path, self._settings.name_of(path))
        else:
            self._remove(path)

    def _recording(self, path: Path) -> Recording:
        stored = self._stored.get(path)
        return stored if isinstance(stored, Recording) else Recording()

    def _matching(self, snippet: Snippet, *, on_gpu: bool) -> Iterator[Path]:
        """The files with a result of this snippet's code, whatever has become of its inputs."""
        program = snippet.program_on(gpu=on_gpu)
        for (hash_format, is_gpu), by_hash in self._index.items():
            hashes = self.freshness.hashes(program, hash_format) if is_gpu == on_gpu else ()
            for digest in dict.fromkeys(hashes):
                for path, recorded in by_hash.get(digest, ()):
                    if self.freshness.has_same_code(snippet, recorded):
                        yield path

    @cached_property
    def _stored(self) -> dict[Path, Recording | Unreadable]:
        folders = (self._settings.recordings / kind for kind in _KINDS)
        return self._read(path for folder in folders for path in sorted(folder.rglob("*.toml")))

    def _read(self, paths: Iterable[Path]) -> dict[Path, Recording | Unreadable]:
        stored: dict[Path, Recording | Unreadable] = {}
        for path in filter(os.path.lexists, paths):
            try:
                stored[path] = read_recording(path, self._settings.name_of(path))
            except Unreadable as error:
                stored[path] = error
        return stored

    @cached_property
    def _index(self) -> dict[tuple[int, bool], dict[str, list[tuple[Path, Recorded]]]]:
        """The results by their hash format, whether they are a GPU's, and their hash."""
        index: dict[tuple[int, bool], dict[str, list[tuple[Path, Recorded]]]] = {}
        for path in self._stored:
            for each in self._recording(path).results:
                by_hash = index.setdefault((each.hash_format, each.result.origin.saw_gpu), {})
                by_hash.setdefault(each.source_hash, []).append((path, each))
        # After a merge, one snippet may have two. The newer comes first.
        for results in (each for by_hash in index.values() for each in by_hash.values()):
            results.sort(key=lambda each: time_of(each[1].result), reverse=True)
        return index

    @cached_property
    def _paths(self) -> dict[str, Path]:
        """Give each snippet a file. Content wins over name, so no file changes when they move."""
        files = FileAssignment(self._settings.recordings, self._snippets, self._stored.keys())
        with_gpu = {path for path in self._stored if self._recording(path).gpu}

        def gpu_matches(snippet: Snippet) -> Iterable[Path]:
            return self._matching(snippet, on_gpu=True) if snippet.may_use_gpu else ()

        def safe_to_take(
            snippet: Snippet, paths: Iterable[Path], *, in_doubt: bool = False
        ) -> list[Path]:
            """Leave out a GPU's result that may belong to a fence which a typo now hides."""
            in_doubt |= snippet.location.file in self._broken_pages and files.is_numbered(snippet)
            return [path for path in paths if not (in_doubt and path in with_gpu)]

        # In order: a fresh GPU result, any GPU result of the same code, a CPU result of the same
        # code, and a file from before an edit.
        files.offer(
            lambda s: (
                p for p in gpu_matches(s) if self.freshness.is_fresh(s, self._recording(p).gpu)
            )
        )
        files.offer(gpu_matches)
        files.offer(lambda snippet: safe_to_take(snippet, self._matching(snippet, on_gpu=False)))
        files.offer(
            lambda s: safe_to_take(s, files.left_over(s), in_doubt=files.has_lost_neighbour(s))
        )
        return files.with_new_files(may_be_merged=self._is_in_git)


def _writing() -> contextlib.AbstractContextManager[None]:
    """Keeps out any other `record` between a look at a file and the change that follows."""
    return locked(user_cache() / "recordings.lock")
