"""Results of earlier runs. Disposable: whatever goes wrong with an entry makes it a miss."""

import contextlib
import hashlib
import os
import re
import time
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from kerneldocs import __version__
from kerneldocs.engines.reads import PACKAGE
from kerneldocs.languages.registry import language_of
from kerneldocs.model.job import Job
from kerneldocs.model.result import Read, Result
from kerneldocs.system.compiler import file_fingerprint
from kerneldocs.system.digests import UNKNOWN, Digests
from kerneldocs.system.project import Project
from kerneldocs.system.storage import write_atomically

Entry = TypeVar("Entry")

_DIGEST_LENGTH = 64
_KEPT_SECONDS = 30 * 24 * 3600
_DIGESTS = "memo/digests"
# The parts of kerneldocs that have a say in a result.
_RUNNING_CODE = ("model", "system", "emulator", "languages", "engines")


class Store:
    """Values by key, in a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str, kind: type[Entry]) -> Entry | None:
        try:
            entry = (self._folder / key).read_bytes()
            digest, body = entry[:_DIGEST_LENGTH], entry[_DIGEST_LENGTH:]
            intact = digest == _digest(key.encode() + body).encode()
            return msgspec.json.decode(body, type=kind) if intact else None
        except (OSError, msgspec.MsgspecError):
            return None

    def put(self, key: str, entry: object) -> None:
        # A file name that is not UTF-8 cannot be encoded.
        with contextlib.suppress(OSError, UnicodeError):
            body = msgspec.json.encode(entry)
            self.keep(key, _digest(key.encode() + body).encode() + body)

    def keep(self, name: str, data: bytes) -> Path:
        ignore = self._folder / ".gitignore"
        if not ignore.exists():
            write_atomically(ignore, b"*\n")
        write_atomically(self._folder / name, data)
        return self._folder / name

    def drop(self, key: str) -> None:
        with contextlib.suppress(OSError):
            (self._folder / key).unlink()

    def drop_old(self) -> None:
        oldest = time.time() - _KEPT_SECONDS
        with contextlib.suppress(OSError):
            for kind in filter(os.DirEntry.is_dir, os.scandir(self._folder)):
                for entry in os.scandir(kind):
                    if entry.stat().st_mtime < oldest:
                        os.unlink(entry)


class Cache:
    """An entry is valid while everything that its run read is unchanged, wherever that lies."""

    def __init__(self, folder: Path, project: Project, snippets: Path) -> None:
        self.store, self._project, self._snippets = Store(folder), project, snippets
        self._tree = cache(self._digest_of_tree)
        self._known = self.store.get(_DIGESTS, dict[str, tuple[str, str]]) or {}
        self.digests = Digests(project, self._known)
        # Most snippets read the same thousand files of their libraries. Such a set is stored
        # and checked once. None if it is out of date.
        self._outside: dict[str, tuple[Read, ...] | None] = {}

    def key(self, job: Job, toolchain: str) -> str:
        program, names = job.program, ""
        # Access times show neither a look for a missing file, nor one at a size or a time.
        if program.reads_sizes or language_of(program).may_look_for_files(program):
            names = self._tree(
                program.reads_sizes or bool(re.search(r"\bmake\b", program.main.text))
            )
        deciding = (self._own_code, replace(job, expect=frozenset()), toolchain, names)
        return f"results/{_digest(msgspec.json.encode(deciding, order='deterministic'))}"

    def get(self, key: str) -> Result | None:
        if (entry := self.store.get(key, tuple[Result, str, dict[str, str]])) is None:
            return None
        result, shared, modules = entry
        if shared not in self._outside:
            reads = self.store.get(shared, tuple[Read, ...])
            self._outside[shared] = reads if reads is not None and self._hold(reads) else None
        outside = self._outside[shared]
        inside = tuple(self._renewed(read, modules.get(read.path)) for read in result.reads)
        if outside is None or not self._hold(inside):
            return None
        return replace(result, reads=inside + outside)

    def put(self, key: str, job: Job, result: Result) -> None:
        outside = tuple(read for read in result.reads if not read.in_project)
        inside = tuple(read for read in result.reads if read.in_project)
        text = "\0".join(f"{read.path} {read.kind} {read.digest}" for read in outside)
        shared = f"reads/{_digest(os.fsencode(text))}"
        if self._outside.get(shared) is None:
            self.store.put(shared, outside)
            self._outside[shared] = outside
        modules = {}
        if any(read.kind == "code" for read in inside):
            from kerneldocs.languages.statements import statement_digests  # Few sites need it.

            digests = statement_digests(job.program, result, self._project)
            # This comes after those digests, so that it vouches for them.
            modules = digests if self._hold(inside) else {}
        self.store.put(key, (replace(result, reads=inside), shared, modules))

    def close(self) -> None:
        if self.digests.known != self._known:
            known = self.digests.known.items()
            self.store.put(_DIGESTS, {file: what for file, what in known if os.path.exists(file)})

    def _renewed(self, read: Read, statements: str | None) -> Read:
        """A module in which only comments and examples have changed counts as read."""
        now = self.digests.of(read.path) if statements and read.kind == "code" else read.digest
        if now == read.digest:
            return read
        from kerneldocs.languages.statements import statement_digest

        is_same = statement_digest(read.path, self._project) == statements
        return replace(read, digest=now) if is_same else read

    def _hold(self, reads: tuple[Read, ...]) -> bool:
        return all(
            UNKNOWN != each.digest == self.digests.of(each.path, each.kind) for each in reads
        )

    def _digest_of_tree(self, with_sizes: bool) -> str:
        paths = list(self._project.walk(os.path.relpath(self._snippets, self._project.root)))
        files = filter(os.path.isfile, map(self._project.absolute, paths)) if with_sizes else ()
        return _digest(os.fsencode("\0".join([*paths, *map(file_fingerprint, files)])))

    @cached_property
    def _own_code(self) -> str:
        return own_version(self.digests)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def own_version(digests: Digests | None = None) -> str:
    """Our version and a digest of our files, since installs from git share a version number."""
    ours = Project(str(PACKAGE))
    digests = digests or Digests(ours)
    files = (ours.absolute(file) for folder in _RUNNING_CODE for file in ours.files(folder))
    return f"{__version__}+{_digest(' '.join(map(digests.of, files)).encode())[:12]}"
