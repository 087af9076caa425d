"""Which files belong to the user's project.

Every Python snippet imports this, so it keeps to `os` and strings, which load at no cost.
"""

import os

# Made by tools, and different from one checkout to the next.
_GENERATED = frozenset((
    ".git", ".cache", "__pycache__", ".ipynb_checkpoints", ".DS_Store", "node_modules",
    ".pytest_cache", "site-packages", "dist-packages",
))  # fmt: skip
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Project:
    """A folder, less its virtual environments and generated files. Paths count from its root."""

    def __init__(self, root: str, hidden: tuple[str, ...] = ()) -> None:
        self.root = root
        # Further paths that are no part of it, such as the recordings.
        self.hidden = hidden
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

    def without(self, *folders: str) -> "Project":
        return Project(self.root, tuple(os.path.relpath(folder, self.root) for folder in folders))

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def relative(self, file: str) -> str | None:
        """The project's name for a normalised absolute path, or None if it lies outside."""
        for root in self._spellings:
            if f"{file}/".startswith(root):
                path = file[len(root) :] or "."
                return path if self.contains(path) else None
        return None

    def contains(self, path: str) -> bool:
        """Whether a normalised path lies in the project. It need not exist."""
        if path not in self._contained:
            parent, name = os.path.split(path)
            self._contained[path] = not (
                name in _GENERATED
                or name in ("", "..")
                or name.endswith((".egg-info", ".dist-info"))
                or path in self.hidden
                or not self.contains(parent)
                or any(os.path.exists(f"{self.root}/{path}/{mark}") for mark in _ENVIRONMENT_MARKS)
            )
        return self._contained[path]

    def entries(self, folder: str) -> list[str]:
        """The paths directly in a folder, sorted. Raises OSError."""
        names = sorted(os.listdir(self.absolute(folder)))
        paths = (os.path.normpath(os.path.join(folder, name)) for name in names)
        return [path for path in paths if self.contains(path)]

    def outline(self, path: str, kind: str) -> str:
        """Whether a path exists and, for the kind "folder", what lies in it."""
        try:
            return repr(
                self.entries(path) if kind == "folder" else os.path.exists(self.absolute(path))
            )
        except OSError:
            return ""

    def files(self, path: str) -> list[str]:
        """The file itself, or all the files under the folder. Links to folders are left out."""
        if not os.path.isdir(self.absolute(path)):
            return [path] if os.path.isfile(self.absolute(path)) else []
        return [
            file
            for entry in self.entries(path)
            if os.path.isfile(self.absolute(entry)) or not os.path.islink(self.absolute(entry))
            for file in self.files(entry)
        ]
