"""Checks what comes back from another machine. It is data, and no path in it is trusted."""

import base64
import datetime
import posixpath
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec

from kerneldocs.engines.remote_main import RESULTS_FORMAT
from kerneldocs.languages.images import NETPBM
from kerneldocs.model.errors import UserError
from kerneldocs.model.mime import IMAGE_SUFFIXES, SVG, further_forms
from kerneldocs.model.result import Read, Result
from kerneldocs.system.digests import MISSING, Digests
from kerneldocs.system.process import MEGABYTE

LARGEST_RESULTS = 256 * MEGABYTE
_LONGEST_LABEL = 200
_LATEST_TIME = datetime.datetime(9999, 1, 1, tzinfo=datetime.UTC).timestamp()

_Line = Annotated[str, msgspec.Meta(max_length=1000, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    name: _Line
    key: _Line
    # None for a run that had not ended when the file was last written.
    result: Result | None


class _Version(msgspec.Struct):
    kerneldocs_results: int


class _File(_Version, forbid_unknown_fields=True):
    entries: list[Entry]


def read_results(path: Path) -> list[Entry]:
    """All of the file, or a UserError."""
    try:
        with path.open("rb") as file:
            if path.stat().st_size > LARGEST_RESULTS:
                raise ValueError(f"it is larger than {LARGEST_RESULTS // MEGABYTE} MB")
            data = file.read(LARGEST_RESULTS)
        version = msgspec.json.decode(data, type=_Version).kerneldocs_results
        if version != RESULTS_FORMAT:
            raise ValueError(f"it has format {version}, and this kerneldocs reads {RESULTS_FORMAT}")
        entries = msgspec.json.decode(data, type=_File).entries
        for entry in entries:
            if entry.result:
                validate(entry.result)
            # Release 0.2 wrote no time. The file's own is the best that is known of the day.
            if entry.result and not entry.result.time:
                day = datetime.datetime.fromtimestamp(path.stat().st_mtime, datetime.UTC).date()
                origin = replace(entry.result.origin, recorded=day.isoformat())
                entry.result = replace(entry.result, origin=origin)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise UserError(
            f"{path} is not a complete results file ({error}), so nothing was recorded; copy the "
            "file that the pack wrote again"
        ) from error
    return entries


def validate(result: Result) -> None:
    """Raises ValueError for what no run of ours gives."""
    origin = result.origin
    if origin.recorded or len(origin.detail) > _LONGEST_LABEL or not origin.detail.isprintable():
        raise ValueError("a result has a label that no run gives")
    if not 0 <= result.time < _LATEST_TIME:
        raise ValueError("a result has a time that no clock gives")
    if not result.parts:
        raise ValueError("a result has no outputs")
    for read in result.reads:
        path = read.path
        if path != posixpath.normpath(path) or path.split("/")[0] in ("", "..") or "\0" in path:
            raise ValueError(f"a result names {path!r}, which lies outside the project")
    for output in result.outputs:
        further_forms(output.bundle)
    for output in (output for output in result.outputs if output.kind == "image"):
        if output.media_type not in (*IMAGE_SUFFIXES, NETPBM):
            raise ValueError(f"a result has an image of the type {output.media_type!r}")
        if output.media_type != SVG:
            base64.b64decode(output.content.replace("\n", ""), validate=True)


def differing_reads(result: Result, digests: Digests) -> list[Read]:
    """The files and folders that the run found otherwise than they are here."""
    contained = (read for read in result.reads if digests.project.contains(read.path))
    return [read for read in contained if read.digest != digests.of(read.path, read.kind)]


def describe_difference(read: Read) -> str:
    if read.digest == MISSING or read.kind == "folder":
        return (
            f'it looked for {read.path} of the project, which was not sent; name it in inputs="..."'
        )
    return f"{read.path} of the project has changed since it was sent; run it again"
