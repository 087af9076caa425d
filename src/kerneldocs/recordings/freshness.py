"""Whether a recorded result still belongs to a snippet's code and the project's files."""

import functools
import hashlib
from pathlib import Path

from kerneldocs.model.errors import UserError
from kerneldocs.model.program import Program
from kerneldocs.model.result import Result
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings import format1
from kerneldocs.recordings.recording import Recorded
from kerneldocs.recordings.source_hash import code_hash, source_hash
from kerneldocs.system.digests import FOLDER, MISSING, Digests

# Git may change the line ends of a text file up to this size without making anything stale.
_LARGEST_TEXT = 1 << 20


class Freshness:
    def __init__(self, settings: Settings, digests: Digests) -> None:
        self._settings, self._digests, self._project = settings, digests, digests.project
        self._hash = functools.cache(self._compute_hash)
        self._stable_digest = functools.cache(self._compute_stable_digest)

    def hashes(self, program: Program, hash_format: int) -> list[str]:
        """The hashes that a result of this program may have."""
        exactness = (False, True) if hash_format > 1 else (False,)
        return [self._hash(program, hash_format, exact) for exact in exactness]

    def has_same_code(self, snippet: Snippet, recorded: Recorded) -> bool:
        # Format 1 did not say whether the checks were on.
        minds_checks = recorded.hash_format > 1 and not recorded.result.origin.saw_gpu
        if minds_checks and recorded.checks != snippet.run.checks:
            return False
        program = snippet.program_on(gpu=recorded.result.origin.saw_gpu)
        if recorded.hash_format == 1 and snippet.program.images:
            return False
        return recorded.source_hash in self.hashes(program, recorded.hash_format)

    def is_fresh(self, snippet: Snippet, recorded: Recorded) -> bool:
        return self.has_same_code(snippet, recorded) and all(
            state == self._state(snippet.program.path_of(name), state.partition(" ")[0])
            for name, state in recorded.inputs.items()
        )

    def record(self, snippet: Snippet, result: Result) -> Recorded:
        """Raises UserError if the project no longer holds what the run read."""
        program, inputs = snippet.program_on(gpu=result.origin.saw_gpu), {}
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
            inputs[program.name_of(read.path)] = self._state(read.path, read.kind)
        checks = result.origin.saw_gpu or snippet.run.checks
        return Recorded(result, self._hash(program, 2, bool(result.failure)), inputs, checks=checks)

    def _compute_hash(self, program: Program, hash_format: int, exact: bool) -> str:
        if hash_format > 1:
            return source_hash(program, exact=exact)
        folder = self._settings.docs if program.language == "notebook" else self._settings.snippets
        return format1.source_hash(program, self._project, folder)

    def _state(self, path: str, kind: str) -> str:
        digest = self._digests.of(path, kind) if self._project.contains(path) else MISSING
        if kind != "folder" and digest not in (MISSING, FOLDER):
            digest = self._stable_digest(path, kind, digest)
        return f"{kind} {digest[:32]}"

    def _compute_stable_digest(self, path: str, kind: str, digest: str) -> str:
        """The same in every checkout and, for code, whatever its comments."""
        file = Path(self._project.absolute(path))
        try:
            if not file.is_file() or file.stat().st_size > _LARGEST_TEXT:
                return digest
            if kind == "code":
                return code_hash(file.read_text("utf-8-sig"), path)
            text = file.read_bytes().decode()
        except (OSError, UnicodeDecodeError):
            return digest
        return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()
