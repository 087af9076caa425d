"""Turns what was observed of a run into the files and folders that its result depends on."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import cast

from kerneldocs.languages.comments import bare_code
from kerneldocs.languages.project_modules import SOURCE_FOLDERS
from kerneldocs.languages.registry import language_of
from kerneldocs.languages.scripts.command_files import outside_files
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.job import Job
from kerneldocs.model.result import Read, ReadKind
from kerneldocs.system.compiler import read_dependencies
from kerneldocs.system.digests import FOLDER, MISSING, UNKNOWN, Digests
from kerneldocs.system.mirror import Mirror, mark_unread
from kerneldocs.system.storage import user_cache

PACKAGE = Path(__file__).parents[1]
# GPU libraries keep compiled kernels here, by their source. A hit or a miss changes no output.
_KERNEL_CACHES = {"CUPY_CACHE_DIR": "~/.cupy/kernel_cache", "TRITON_CACHE_DIR": "~/.triton/cache"}


class ReadCollector:
    def __init__(self, digests: Digests) -> None:
        self._digests, self._project = digests, digests.project
        kernels = (os.path.expanduser(os.environ.get(k) or v) for k, v in _KERNEL_CACHES.items())
        # Our own files count through the cache's key.
        folders = ("/proc", "/sys", "/dev", user_cache(), PACKAGE, *kernels)
        self._ignored = tuple(os.path.join(str(folder), "") for folder in folders)
        # A warm parent reads its libraries' thousands of files once, for all of its forks.
        self._inherited: dict[tuple[tuple[str, str], ...], set[Read]] = {}
        self._lock = Lock()

    def collect(self, job: Job, workspace: Workspace, started: int) -> tuple[Read, ...]:
        """`started` is the file system's time when the run's files were copied, in nanoseconds."""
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
        program, mirror, scratch = job.program, workspace.mirror, f"{workspace.common}/"
        copy = f"{mirror.root}/" if mirror else scratch
        # The job itself holds the text of these.
        in_job = {(source.path, "code") for source in program.code[bool(workspace.inline) :]}
        if not (workspace.inline or (program.is_inline and language_of(program).is_compiled)):
            in_job.add((program.main.path, "data"))
        reads = set()
        for kind, path in set(records):
            is_copy = bool(mirror) and f"{path}/".startswith(copy)
            file = self._project.absolute(path[len(copy) :]) if is_copy else path
            name = self._project.relative(file) or file
            is_ours = not is_copy and f"{file}/".startswith((scratch, *self._ignored))
            # That the folders above a program exist goes without saying.
            is_above = kind in ("code", "data") and f"{workspace.folder}/".startswith(f"{path}/")
            if kind == "unknown":
                reads.add(Read("/", "data", UNKNOWN))
            elif is_ours or is_above or kind in ("written", "command") or (name, kind) in in_job:
                continue
            elif kind == "search":
                reads.update([] if is_copy else [self._read(file, "folder", started)])
            elif not (mirror and mirror.was_rebuilt(name)):
                read = self._read(name, cast(ReadKind, kind), started)
                # This comes after the digest, so that it vouches for that.
                if mirror and is_copy and read.in_project and _came_or_went(read, mirror):
                    read = replace(read, digest=UNKNOWN)
                reads.update([read, *self._original_of(read)])
        return reads

    def _observed(self, job: Job, workspace: Workspace) -> Iterator[tuple[str, str]]:
        program, language, mirror = job.program, language_of(job.program), workspace.mirror
        yield from (logged := set(workspace.observed))
        if program.reads_sizes or not (mirror and language.is_shell):
            named = (s.path for s in program.sources[1:] if s.is_data or program.reads_sizes)
            yield from (("data", self._project.absolute(path)) for path in named)
        cwd = workspace.build if program.language == "cmake" else workspace.folder
        for depfile in filter(Path.is_file, workspace.build.rglob("*.d")):
            yield from (("code", os.path.normpath(f)) for f in read_dependencies(depfile, cwd))
        may_look = language.may_look_for_files(program)
        if may_look and not language.is_monitored:
            # Nothing shows what it opens beyond the project, so the paths in its code count.
            code = re.sub(r"\bgetenv\b", "$HOME", bare_code(program))
            yield from outside_files(code, f"{workspace.common}/")
        if mirror is None:
            return
        explained = {path for kind, path in logged if kind == "written"}
        if language.is_monitored and ("command", "") not in logged:
            # Only Python and its libraries ran, so these were imported or included.
            explained.update(path for kind, path in logged if kind == "code")
            explained.update(f"{mirror.root}/{source.path}" for source in program.code)
        accessed = mirror.reads()
        if may_look and not mirror.shows_reads:
            accessed = [mirror.folder, *mirror.added, *self._project.walk(mirror.folder)]
        for path in accessed:
            file = f"{mirror.root}/{path}"
            if os.path.isdir(self._project.absolute(path)) and not os.path.islink(file):
                yield "folder", file
                entries = self._project.entries(path) if program.reads_sizes else ()
                yield from (("data", self._project.absolute(entry)) for entry in entries)
            elif file not in explained:
                yield "data", file

    def _read(self, path: str, kind: ReadKind, started: int) -> Read:
        digest = self._digests.of(path, kind)
        if kind != "folder" and digest not in (MISSING, FOLDER):
            try:
                changed = os.stat(self._project.absolute(path)).st_ctime_ns
            except OSError:
                changed = time.time_ns()
            digest = UNKNOWN if started < changed <= time.time_ns() else digest
        return Read(path, kind, digest)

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


def _came_or_went(read: Read, mirror: Mirror) -> bool:
    """Whether the project has gained or lost what the run looked at, since that was copied."""
    copy = f"{mirror.root}/{read.path}"
    if read.kind == "folder" and read.digest != MISSING and os.path.isdir(copy):
        given = {os.path.normpath(f"{read.path}/{name}") for name in os.listdir(copy)}
        mark_unread(copy)
        return not set(filter(mirror.holds, given)) <= set(mirror.project.entries(read.path))
    if os.path.lexists(mirror.project.absolute(read.path)):
        return not (mirror.holds(read.path) or os.path.lexists(copy))
    return mirror.holds(read.path)
