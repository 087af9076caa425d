"""Whether a recorded result still belongs to a snippet's code and the project's files."""

import functools
import hashlib
from dataclasses import replace
from pathlib import Path

from kerneldocs.languages.source_hash import code_hash, source_hash
from kerneldocs.languages.statements import statement_digest, statement_digests
from kerneldocs.model.errors import UserError
from kerneldocs.model.program import Program
from kerneldocs.model.result import Result
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings import format1
from kerneldocs.recordings.recording import Recorded
from kerneldocs.system.digests import FOLDER, MISSING, Digests

# Git may change the line ends of a text file up to this size without making anything stale.
_LARGEST_TEXT = 1 << 20
# The kind of a Python module whose docstrings with examples do not count.
_STATEMENTS = "statements"


class Freshness:
    def __init__(self, settings: Settings, digests: Digests) -> None:
        self._settings, self._digests, self._project = settings, digests, digests.project
        self._hash = functools.cache(self._compute_hash)
        self._stable_digest = functools.cache(self._compute_stable_digest)

    def hashes(self, program: Program, hash_format: int) -> list[str]:
        """The hashes that a result of this program may have."""
        # Release 0.2 hashed the files that a shell's commands name, too.
        programs = dict.fromkeys([_as_hashed(program), program])
        return [self._hash(p, hash_format, exact) for p in programs for exact in (False, True)]

    def has_same_code(self, snippet: Snippet, recorded: Recorded) -> bool:
        saw_gpu = recorded.result.origin.saw_gpu
        if recorded.checks != snippet.run.checks and not (saw_gpu or format1.made(recorded)):
            return False
        hashes = self.hashes(snippet.program_on(gpu=saw_gpu), recorded.hash_format)
        return recorded.source_hash in filter(None, hashes)

    def is_fresh(self, snippet: Snippet, recorded: Recorded | None) -> bool:
        return (
            recorded is not None
            and self.has_same_code(snippet, recorded)
            and all(
                state == self._state(snippet.program.path_of(name), state.partition(" ")[0])
                for name, state in recorded.inputs.items()
            )
        )

    def record(self, snippet: Snippet, result: Result) -> Recorded:
        """Raises UserError if the project no longer holds what the run read."""
        program, inputs = snippet.program_on(gpu=result.origin.saw_gpu), {}
        modules = statement_digests(program, result, self._project)
        # A file that was both imported and opened counts as data, which is exact and sorts last.
        for read in sorted(result.reads, key=lambda read: (read.path, read.kind)):
            if not read.in_project:
                continue
            if read.digest != self._digests.of(read.path, read.kind):
                name = self._settings.name_of(Path(self._project.absolute(read.path)))
                raise UserError(
                    f"{name} is not what the run read, so the result was not recorded. If the run "
                    "used an installed copy, install the project again. Otherwise run it again, "
                    "and let no snippet write to a file of the project that it reads"
                )
            kind = _STATEMENTS if read.kind == "code" and read.path in modules else read.kind
            inputs[program.name_of(read.path)] = self._state(read.path, kind)
        checks = result.origin.saw_gpu or snippet.run.checks
        digest = self._hash(_as_hashed(program), 2, bool(result.failure))
        return Recorded(result, digest, inputs, checks=checks)

    def _compute_hash(self, program: Program, hash_format: int, exact: bool) -> str:
        if hash_format > 1:
            return source_hash(program, exact=exact)
        return format1.source_hash(program, self._project, self._settings)

    def _state(self, path: str, kind: str) -> str:
        digest = self._digests.of(path, kind) if self._project.contains(path) else MISSING
        if kind != "folder" and digest not in (MISSING, FOLDER):
            digest = self._stable_digest(path, kind, digest)
        return f"{kind} {digest[:32]}"

    def _compute_stable_digest(self, path: str, kind: str, digest: str) -> str:
        """A digest that ignores line ends and, in code, comments."""
        file = Path(self._project.absolute(path))
        try:
            if not file.is_file() or file.stat().st_size > _LARGEST_TEXT:
                return digest
            if kind == _STATEMENTS:
                return statement_digest(path, self._project) or digest
            if kind == "code":
                return code_hash(file.read_text("utf-8-sig"), path)
            text = file.read_bytes().decode()
        except (OSError, UnicodeDecodeError):
            return digest
        return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()


def _as_hashed(program: Program) -> Program:
    """A shell's files are only a guess. Those that it read are among its inputs."""
    is_shell = program.language in ("bash", "console")
    return replace(program, sources=(program.main,)) if is_shell else program
