"""Turns what was observed of a run into the files and folders that its result depends on."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Lock

from kerneldocs.languages.comments import C_SUFFIXES
from kerneldocs.languages.project_modules import SOURCE_FOLDERS
from kerneldocs.languages.references import references
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program
from kerneldocs.model.result import Read
from kerneldocs.system.compiler import read_dependencies
from kerneldocs.system.digests import FOLDER, MISSING, UNKNOWN, Digests
from kerneldocs.system.storage import user_cache

PACKAGE = Path(__file__).parents[1]
_ABSOLUTE_NAME = re.compile(r'"(/[^"\n]+)"')
# GPU libraries keep compiled kernels here, by their source. A hit or a miss changes no output.
_KERNEL_CACHES = {"CUPY_CACHE_DIR": "~/.cupy/kernel_cache", "TRITON_CACHE_DIR": "~/.triton/cache"}


class ReadCollector:
    def __init__(self, digests: Digests) -> None:
        self._digests, self._project = digests, digests.project
        kernels = (
            os.environ.get(name) or os.path.expanduser(usual)
            for name, usual in _KERNEL_CACHES.items()
        )
        # Our own files count through the cache's key.
        folders = ("/proc", "/sys", "/dev", user_cache(), PACKAGE, *kernels)
        self._ignored = tuple(os.path.join(str(folder), "") for folder in folders)
        # A warm parent reads its libraries' thousands of files once, for all of its forks.
        self._inherited: dict[tuple[tuple[str, str], ...], set[Read]] = {}
        self._lock = Lock()

    def collect(self, job: Job, workspace: Workspace, started: int) -> tuple[Read, ...]:
        """`started` is the file system's time at the start of the run, in nanoseconds."""
        reads = self._reads(self._observed(job, workspace), job, workspace, started)
        inherited = tuple(workspace.inherited)
        with self._lock:
            if inherited not in self._inherited:
                self._inherited[inherited] = self._reads(inherited, job, workspace, started)
        reads |= self._inherited[inherited]
        return tuple(sorted(reads, key=lambda read: (read.path, read.kind, read.digest)))

    def _reads(
        self, records: Iterable[tuple[str, str]], job: Job, workspace: Workspace, started: int
    ) -> set[Read]:
        program, copy, scratch = job.program, f"{workspace.copy}/", f"{workspace.common}/"
        # The job itself holds the text of these.
        in_job = {(source.path, "code") for source in program.code} | {(program.main.path, "data")}
        observed = set(records)
        outlines = {record for record in observed if record[0] == "outline"}
        reads = set()
        for kind, path in observed - outlines:
            is_copy = f"{path}/".startswith(copy)
            file = self._project.absolute(path[len(copy) :]) if is_copy else path
            if kind == "unknown":
                reads.add(Read("/", "data", UNKNOWN))
            elif not is_copy and f"{file}/".startswith((scratch, *self._ignored)):
                continue
            elif kind in ("code", "data") and f"{workspace.folder}/".startswith(f"{path}/"):
                continue  # That the folders above a program exist goes without saying.
            elif kind == "search":
                reads.update([] if is_copy else [self._read(file, "folder", started)])
            elif ((name := self._project.relative(file) or file), kind) not in in_job:
                reads.add(read := self._read(name, kind, started))
                reads.update(self._original_of(read))
        # No time tells that a file has gone, and a folder's also moves for a new site/ or .cache/.
        # This comes after the digests, so that it vouches for them.
        for kind, name, outline in (value.split("//", 2) for _, value in outlines):
            if outline != self._project.outline(name, kind):
                reads.add(Read(name, "folder" if kind == "folder" else "data", UNKNOWN))
        return reads

    def _observed(self, job: Job, workspace: Workspace) -> Iterator[tuple[str, str]]:
        program, is_watched = job.program, workspace.observed or workspace.inherited
        yield from workspace.observed
        opened = set() if is_watched else _opened_code(program)
        for source in program.sources:
            if source.is_data or source.path in opened:
                yield "data", self._project.absolute(source.path)
        cwd = workspace.build if program.language == "cmake" else workspace.folder
        for depfile in filter(Path.is_file, workspace.build.rglob("*.d")):
            yield from (("code", os.path.normpath(f)) for f in read_dependencies(depfile, cwd))
        # A compiled program cannot be watched, so the files that it names count.
        named = (name for source in program.code for name in _ABSOLUTE_NAME.findall(source.text))
        for name in () if is_watched else (*named, *program.flags, *program.args):
            if os.path.isabs(name) and os.path.isfile(name):
                yield "data", os.path.normpath(name)

    def _read(self, path: str, kind: str, started: int) -> Read:
        if kind == "folder":
            return Read(path, "folder", self._digests.of(path, kind))
        digest = self._digests.of(path)
        if digest not in (MISSING, FOLDER) and self._has_changed(path, started):
            digest = UNKNOWN
        return Read(path, "code" if kind == "code" else "data", digest)

    def _has_changed(self, path: str, since: int) -> bool:
        try:
            return since < os.stat(self._project.absolute(path)).st_ctime_ns <= time.time_ns()
        except OSError:
            return True

    def _original_of(self, read: Read) -> Iterator[Read]:
        """After `pip install .`, the project's own library runs from a copy in site-packages."""
        _, is_installed, name = read.path.rpartition("-packages/")
        if is_installed and read.digest not in (MISSING, FOLDER) and read.kind != "folder":
            for path in (folder + name for folder in SOURCE_FOLDERS):
                digest = self._digests.of(path)
                if digest == MISSING or not self._project.contains(path):
                    continue
                if digest == read.digest or self._was_edited_since(path, read.path, name):
                    yield Read(path, read.kind, read.digest)

    def _was_edited_since(self, original: str, copy: str, name: str) -> bool:
        """A copy also differs if its build rewrote it, or if it came from a package index."""
        root = Path(self._project.root).as_uri()
        origins = Path(copy.removesuffix(name)).glob("*.dist-info/direct_url.json")
        is_newer = os.path.getmtime(self._project.absolute(original)) > os.path.getmtime(copy)
        return is_newer and any(root in file.read_text("utf-8") for file in origins)


def _opened_code(program: Program) -> set[str]:
    """The sources that C or C++ names but does not include, so that their comments count too."""
    named: set[str] = set()
    for source in program.code:
        if source.path.endswith(C_SUFFIXES) and len(program.code) > 1:
            refers = references(source, program)
            named |= set(refers.named) - set(refers.code)
    return named & {source.path for source in program.code}
