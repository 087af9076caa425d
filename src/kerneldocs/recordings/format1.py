"""All that is particular to recordings of format 1: how they are read, judged and kept."""

import datetime
import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from kerneldocs.languages.comments import without_comments
from kerneldocs.model.emulation import Finding
from kerneldocs.model.mime import from_jupyter
from kerneldocs.model.program import Program
from kerneldocs.model.result import Failure, Origin, Processor, Result, printed, result_of
from kerneldocs.model.settings import Settings
from kerneldocs.model.snippet import Snippet
from kerneldocs.recordings.recording import Recorded, Recording
from kerneldocs.system.project import Project

_PART_BREAK = "\f\n"


class _Fields(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1]
    source_hash: str
    device: Processor
    detail: str = ""
    date: datetime.date
    outcome: Literal["ok", "compile-error", "failure"]
    reason: str = ""
    findings: tuple[tuple[str, str, int, str], ...] = ()
    messages: str = ""
    cells: str = ""
    output: str


def read(table: dict[str, Any]) -> Recorded:
    fields = msgspec.convert(table, _Fields)
    parts = [printed(text) for text in fields.output.split(_PART_BREAK)]
    cells = msgspec.json.decode(fields.cells or "[]", type=list[list[dict[str, Any]]])
    if cells:
        parts = [tuple(filter(None, map(from_jupyter, cell))) for cell in cells]
    result = result_of(
        Origin(fields.device, fields.detail, fields.date.isoformat()),
        parts,
        None if fields.outcome == "ok" else Failure(fields.outcome, fields.reason),
        fields.messages,
    )
    findings = tuple(Finding(*finding) for finding in fields.findings)
    return Recorded(replace(result, findings=findings), fields.source_hash, hash_format=1)


def source_hash(program: Program, project: Project, settings: Settings) -> str:
    """Format 1 knew only the files under the snippets folder, or for a notebook under the docs."""
    if program.images:
        return ""  # It held no pictures, so none of its results belongs to this program.
    folder = settings.docs if program.language == "notebook" else settings.snippets
    main = [without_comments(part, program.main.path, program.language) for part in program.parts]
    others = []
    for source in program.sources[1:]:
        file = Path(project.absolute(source.path))
        if file.is_relative_to(folder):
            text = file.read_bytes().decode("latin-1") if source.is_data else source.text
            others.append(without_comments(text, source.path))
    deciding = [program.language, main, others, program.flags, program.args]
    return hashlib.sha256(json.dumps(deciding).encode()).hexdigest()


def made(recorded: Recorded | None) -> bool:
    """Whether format 1 stored it. That noted neither the checks nor the routes to a GPU."""
    return recorded is not None and recorded.hash_format == 1


def result_to_keep(stored: Recording, new: Result, snippet: Snippet) -> Recorded | None:
    """The result of format 1 that a new one need not be added to, if the two agree."""
    old = stored.gpu if new.origin.saw_gpu else stored.cpu
    if old is None and new.gpu_libraries and snippet.may_use_gpu:
        old = stored.gpu  # A file held one result, and can stay as it is.
    return old if made(old) else None


def covers(read: set[str], program: Program) -> bool:
    """Whether its hash takes in all the files that a run read."""
    return read <= {program.name_of(source.path) for source in program.sources}
