"""Shares out a folder's recording files among the snippets, one each."""

import itertools
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from pathlib import Path

from kerneldocs.model.snippet import Snippet


class FileAssignment:
    def __init__(self, folder: Path, snippets: Mapping[str, Snippet], files: Collection[Path]):
        """`snippets` are by the name of their recording."""
        self._waiting, self._files = dict(snippets), files
        self._own = {name: folder / f"{name}.toml" for name in snippets}
        self._paths: dict[str, Path] = {}
        self._taken: set[Path] = set()
        # By a page's folder: the free files of its unnamed snippets, and how many of those wait.
        self._spare: dict[Path, list[Path]] = defaultdict(list)
        self._edited: Counter[Path] = Counter()

    def offer(self, candidates: Callable[[Snippet], Iterable[Path]]) -> None:
        """Each snippet with no file takes a free candidate, by preference that of its own name."""
        offers = {name: list(candidates(snippet)) for name, snippet in self._waiting.items()}
        for name, offered in offers.items():
            self._take(name, (path for path in offered if _is_named_after(path, self._own[name])))
        for name, offered in offers.items():
            self._take(name, offered)
        self._spare.clear()
        for path in self._files:
            if path not in self._taken and path.stem.partition("-")[0].isdigit():
                self._spare[path.parent].append(path)
        numbered = filter(self.is_numbered, self._waiting.values())
        self._edited = Counter(self._own[snippet.recording].parent for snippet in numbered)

    def is_numbered(self, snippet: Snippet) -> bool:
        """Whether its recording goes by its place on the page, for want of a name."""
        return self._own[snippet.recording].stem.isdigit()

    def left_over(self, snippet: Snippet) -> list[Path]:
        """The files that may be from before an edit of this snippet."""
        own = self._own[snippet.recording]
        if self.is_numbered(snippet):
            return self._spare[own.parent]
        return [own] if own in self._files else []

    def has_lost_neighbour(self, snippet: Snippet) -> bool:
        """Whether its page has more files left over than edits can explain."""
        page = self._own[snippet.recording].parent
        return self.is_numbered(snippet) and len(self._spare[page]) > self._edited[page]

    def with_new_files(self, *, may_be_merged: bool) -> dict[str, Path]:
        """The file of every snippet, which for those still waiting does not exist yet."""
        wanted = {}
        for name, snippet in self._waiting.items():
            own = wanted[name] = self._own[name]
            if may_be_merged and self.is_numbered(snippet):
                # Another branch may add another snippet in the same place.
                code = zlib.crc32(ascii((snippet.program.code, snippet.program.args)).encode())
                wanted[name] = own.with_stem(f"{own.stem}-{code:08x}")
        for name, path in wanted.items():
            self._take(name, [] if path in self._files else [path])
        for name in list(self._waiting):
            self._take(name, [free_name(wanted[name], {*self._files, *self._taken})])
        return self._paths

    def _take(self, name: str, candidates: Iterable[Path]) -> None:
        free = (path for path in candidates if path not in self._taken)
        if name in self._waiting and (path := next(free, None)):
            del self._waiting[name]
            self._paths[name] = path
            self._taken.add(path)


def free_name(path: Path, taken: Container[Path]) -> Path:
    others = (path.with_stem(f"{path.stem}-{count}") for count in itertools.count(2))
    return next(other for other in others if other not in taken and not other.exists())


def _is_named_after(path: Path, own: Path) -> bool:
    return path.parent == own.parent and f"{path.stem}-".startswith(f"{own.stem}-")
