"""Which files belong to the user's project.

Every Python snippet imports this, so it keeps to `os` and strings, which load at no cost.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

# Made by tools, and different from one checkout to the next.
_GENERATED = frozenset((
    ".git", ".cache", "__pycache__", ".ipynb_checkpoints", ".DS_Store", "node_modules",
    ".pytest_cache", "site-packages", "dist-packages",
))  # fmt: skip
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# Beyond the snippets folder, no folder with more entries is copied on a guess.
_LARGEST_FOLDER = 1000


class Project:
    """A folder, less its virtual environments and generated files. Paths count from its root."""

    def __init__(
        self, root: str, hidden: tuple[str, ...] = (), python_path: tuple[str, ...] = ()
    ) -> None:
        self.root = root
        # Further paths that are no part of it, such as the recordings.
        self.hidden = hidden
        # Its folders that go first on Python's module path.
        self.python_path = python_path
        self._spellings = {os.path.join(path, "") for path in (root, os.path.realpath(root))}
        self._contained = {"": True, ".": True}

    @classmethod
    def around(cls, first: str, *others: str) -> "Project":
        """The git work tree that holds the first folder, or that folder, widened to hold all."""
        root = first
        while not os.path.exists(os.path.join(root, ".git")) and root != "/":
            root = os.path.dirname(root)
        if root == "/" or cls(root).relative(first) is None:
            root = first
        return cls(os.path.commonpath([root, *others]))

    def with_folders(self, hidden: Iterable[object], python_path: Iterable[object]) -> "Project":
        def relative(folders: Iterable[object]) -> tuple[str, ...]:
            return tuple(os.path.relpath(str(folder), self.root) for folder in folders)

        return Project(self.root, relative(hidden), relative(python_path))

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def relative(self, file: str) -> str | None:
        """The project's name for a normalised absolute path, or None if it lies outside."""
        for root in self._spellings:
            if f"{file}/".startswith(root):
                path = file[len(root) :] or "."
                return path if self.contains(path) else None
        return None

    def contains(self, path: str, is_file: bool = False) -> bool:
        """Whether a normalised path lies in the project. It need not exist."""
        if path not in self._contained:
            parent, name = os.path.split(path)
            is_generated = name in _GENERATED or name.endswith((".egg-info", ".dist-info"))
            is_outside = name in ("", "..") or path in self.hidden or not self.contains(parent)
            marks = (f"{self.root}/{path}/{mark}" for mark in _ENVIRONMENT_MARKS)
            is_environment = not (is_outside or is_file) and any(map(os.path.exists, marks))
            self._contained[path] = not (is_generated or is_outside or is_environment)
        return self._contained[path]

    def entries(self, folder: str) -> list[str]:
        """The paths directly in a folder, sorted. Raises OSError."""
        return [path for path, _ in self._scan(folder)]

    def walk(self, folder: str) -> Iterator[str]:
        """Each path under a folder, with a folder before its entries. Links are not followed."""
        for path, entry in self._scan(folder) if os.access(self.absolute(folder), os.R_OK) else ():
            yield path
            yield from self.walk(path) if entry.is_dir(follow_symlinks=False) else ()

    def _scan(self, folder: str) -> list[tuple[str, os.DirEntry[str]]]:
        entries = os.scandir(self.absolute(folder))
        found = sorted((os.path.normpath(os.path.join(folder, e.name)), e) for e in entries)
        return [(p, e) for p, e in found if self.contains(p, e.is_file(follow_symlinks=False))]

    def walk_if_small(self, folder: str) -> list[str]:
        is_folder = os.path.isdir(self.absolute(folder))
        paths = list(islice(self.walk(folder), _LARGEST_FOLDER + 1)) if is_folder else []
        return paths if len(paths) <= _LARGEST_FOLDER else []

    def files(self, path: str) -> list[str]:
        """The file itself, or all the files under the folder."""
        paths = self.walk(path) if os.path.isdir(self.absolute(path)) else [path]
        return [each for each in paths if os.path.isfile(self.absolute(each))]
