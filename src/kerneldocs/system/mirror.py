"""A scratch copy of the snippets folder, in which programs run one after another.

Every access time in it is set to 0. So after a run, one scan shows what any program read or listed,
and what must be put back for the next run.
"""

import contextlib
import mmap
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from kerneldocs.system.project import Project

_BINARY_FORMATS = (b"\x7fELF", b"!<ar", b"\xcf\xfa\xed\xfe")
_CUDA_MARKS = (b"nv_fatbin", b"kerneldocs")
_LONG_AGO = 10**15
# Threads that all make many system calls slow each other down tenfold, through the GIL.
_SCANNING = Lock()


class Mirror:
    def __init__(self, project: Project, folder: str, root: str) -> None:
        """`root` stands for the project's root. Under it, the project's `folder` is whole."""
        self.project, self.folder, self.root = project, folder, root
        self.started, self.shows_reads = 0, False
        # The stamp of each path that stays from run to run, and the further paths of this run.
        self._kept: dict[str, tuple[int, ...]] = {}
        self.added: set[str] = set()

    def update(self) -> None:
        """Copy what is new or edited in the folder."""
        os.makedirs(self.root, exist_ok=True)
        os.utime(self.root, ns=(0, 0))
        os.listdir(self.root)
        status = os.stat(self.root)
        # A file system that is mounted with noatime does not show reads.
        self.shows_reads, self.started = status.st_atime_ns != 0, status.st_ctime_ns
        paths = {self.folder, *self.project.walk(self.folder), *_parents(self.folder)}
        for link in [path for path in paths if os.path.islink(self.project.absolute(path))]:
            target = self.project.relative(os.path.realpath(self.project.absolute(link)))
            if target and target not in paths:
                paths.update(self.project.walk_if_small(link))
        new = {path for path in paths if self._kept.get(path, (0, 0))[1] != self._time_of(path)}
        with _SCANNING:
            self._renew(new, new | {"."})

    def holds(self, path: str) -> bool:
        """Whether the run was given this path of the project."""
        return path in self._kept or path in self.added

    def add(self, path: str, text: str | None = None) -> None:
        """Give this run alone a further path of the project, or another text for a file."""
        for each in (each for each in (*_parents(path), path) if not self.holds(each)):
            original, file = self.project.absolute(each), self._file(each)
            # A path that leads through a link is there already.
            if os.path.exists(original) and (os.path.lexists(file) or copy_entry(original, file)):
                self.added.add(each)
        if text is not None:
            file = self._file(path)
            os.makedirs(os.path.dirname(file), exist_ok=True)
            _remove(file)
            Path(file).write_text(text, "utf-8", errors="replace")
            if self.holds(path):
                shutil.copymode(self.project.absolute(path), file)
                os.utime(file, ns=(0, self._time_of(path)))

    def withdraw(self, path: str) -> None:
        """Undo `add` of a text."""
        _remove(self._file(path))
        copy_entry(self.project.absolute(path), self._file(path))

    def reads(self) -> list[str]:
        """The files that were read or removed, and the folders that were listed."""
        with _SCANNING:
            self._seen = {path: _stamp(self._file(path)) for path in (*self._kept, *self.added)}
        return [path for path, stamp in self._seen.items() if stamp[0]]

    def was_rebuilt(self, path: str) -> bool:
        """Whether the run replaced a compiled file that an earlier build had left there."""
        is_kept = path in self._kept and os.path.isfile(file := self._file(path))
        return is_kept and _stamp(file)[1] != self._kept[path][1] and _is_binary(file)

    def restored(self, *, rescan: bool) -> "Mirror | None":
        """Undo what the run did, by what `reads` saw after it. None if that cannot be done."""
        if rescan:
            self.reads()
        seen, kept, self.added = self._seen, self._kept, set()
        touched = {path for path in kept if seen[path] != kept[path]}
        changed = {path for path in touched if seen[path][1:] != kept[path][1:]}
        # A folder that has become a link would hide the changes below it.
        if any(os.path.islink(self._file(path)) for path in changed):
            touched, changed = set(kept), set(kept)
        with contextlib.suppress(OSError):
            self._renew(changed, touched)
            return self if kept else None
        return None

    def _renew(self, changed: set[str], touched: set[str]) -> None:
        for path in sorted(changed):
            file = self._file(path)
            is_folder = os.path.isdir(file) and not os.path.islink(file)
            if is_folder and path in self._kept and os.path.isdir(self.project.absolute(path)):
                os.chmod(file, 0o755)
                entries = (os.path.normpath(f"{path}/{name}") for name in os.listdir(file))
                for entry in set(entries) - self._kept.keys() - changed:
                    _remove(self._file(entry))
            elif path != ".":
                _remove(file)
                copy_entry(self.project.absolute(path), file, self.project.absolute(self.folder))
        for path in touched | {os.path.dirname(path) or "." for path in changed}:
            self._kept.pop(path, None)
            if os.path.lexists(file := self._file(path)):
                mark_unread(file, self._time_of(path) if os.path.isdir(file) else None)
                self._kept[path] = _stamp(file)

    def _file(self, path: str) -> str:
        return f"{self.root}/{path}"

    def _time_of(self, path: str) -> int:
        file = self.project.absolute(path)
        return os.stat(file).st_mtime_ns if os.path.exists(file) else 0


def copy_entry(original: str, copy: str, whole: str = "") -> bool:
    """Copy a file, or make an empty folder. False if there is neither.

    A link stays a link if it lies in the folder `whole` and leads there. Others are followed, so
    that no write can reach the project.
    """
    is_link = whole and original != whole and os.path.islink(original)
    ends = [os.path.realpath(each) for each in (original, os.path.dirname(original)) if is_link]
    if ends and all(f"{each}/".startswith(f"{os.path.realpath(whole)}/") for each in ends):
        os.symlink(os.path.relpath(*ends), copy)
    elif os.path.isdir(original):
        os.makedirs(copy, exist_ok=True)
    elif os.path.isfile(original) and os.access(original, os.R_OK):
        shutil.copy2(original, copy)
    else:
        return False
    # A CUDA program that was built earlier may be for another device, so make must rebuild it.
    is_cuda = not ends and os.path.isfile(copy) and _is_binary(copy, with_any=_CUDA_MARKS)
    mark_unread(copy, _LONG_AGO if is_cuda else None)
    return True


def mark_unread(file: str, changed: int | None = None) -> None:
    os.utime(file, ns=(0, changed or os.lstat(file).st_mtime_ns), follow_symlinks=False)


def _is_binary(file: str, with_any: Iterable[bytes] = (b"",)) -> bool:
    with open(file, "rb") as opened:
        if opened.read(4) not in _BINARY_FORMATS:
            return False
        with mmap.mmap(opened.fileno(), 0, prot=mmap.PROT_READ) as data:
            return any(data.find(mark) >= 0 for mark in with_any)


def _stamp(file: str) -> tuple[int, ...]:
    """When it was read, when it was changed, and all else that a write would alter."""
    try:
        s = os.lstat(file)
    except OSError:
        return -1, 0
    return s.st_atime_ns, s.st_mtime_ns, s.st_ctime_ns, s.st_size, s.st_mode, s.st_ino


def _parents(path: str) -> Iterable[str]:
    """From the top down, without the root."""
    return (path[:at] for at, letter in enumerate(path) if letter == "/")


def _remove(file: str) -> None:
    if os.path.isdir(file) and not os.path.islink(file):
        shutil.rmtree(file)
    elif os.path.lexists(file):
        os.unlink(file)
