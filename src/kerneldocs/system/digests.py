"""Digests of what files and folders hold, to tell whether they have changed."""

import hashlib
import os
import stat
import time
from collections.abc import Mapping

from kerneldocs.system.project import Project

MISSING = "missing"
# The digest of a folder whose existence mattered, but which was not listed.
FOLDER = "folder"
# The digest of a file that changed while a program ran. It is never valid.
UNKNOWN = "unknown"

# A larger file outside the project is known by its size and times alone.
_LARGEST_HASHED = 64 << 20
# A file this new could change again within one tick of the file system's clock.
_SETTLING_NANOSECONDS = 2 * 10**9


class Digests:
    """Reads a file again only once its size or times have changed, as git's index does."""

    def __init__(self, project: Project, known: Mapping[str, tuple[str, str]] | None = None):
        self.project = project
        # The stamp and the digest of each file, by its absolute path.
        self.known = dict(known or {})

    def of(self, path: str, kind: str = "data") -> str:
        """The path is absolute, or one of the project's. The kind "folder" digests a listing."""
        try:
            return self._of_listing(path) if kind == "folder" else self._of_file(path)
        except (OSError, ValueError):
            return MISSING

    def _of_listing(self, path: str) -> str:
        # On Python's module path, the project's root must not change with each `site/` or cache.
        path = self.project.relative(path) or path
        if os.path.isabs(path):
            names = sorted(set(os.listdir(path)) - {"__pycache__"})
        else:
            names = [os.path.basename(entry) for entry in self.project.entries(path)]
        return hashlib.sha256(os.fsencode("/".join(names))).hexdigest()

    def _of_file(self, path: str) -> str:
        file = os.path.join(self.project.root, path)
        status = os.stat(file)
        if not stat.S_ISREG(status.st_mode):
            return FOLDER if stat.S_ISDIR(status.st_mode) else UNKNOWN
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if file in self.known and self.known[file][0] == stamp:
            return self.known[file][1]
        if status.st_size > _LARGEST_HASHED and os.path.isabs(path):
            return stamp
        is_settled = time.time_ns() - status.st_ctime_ns > _SETTLING_NANOSECONDS
        hashed = hashlib.sha256()
        with open(file, "rb") as opened:
            while chunk := opened.read(1 << 20):
                hashed.update(chunk)
        if is_settled:
            self.known[file] = stamp, hashed.hexdigest()
        return hashed.hexdigest()
