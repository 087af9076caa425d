"""One recording as a TOML file, with its images as files beside it."""

import datetime
import glob
import hashlib
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import tomli_w

from kerneldocs.model.emulation import Finding
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.mime import IMAGE_SUFFIXES, further_forms, image_bytes, image_content
from kerneldocs.model.result import Failure, FailureKind, Origin, Output, Processor, Result
from kerneldocs.recordings import format1
from kerneldocs.recordings.recording import Recorded, Recording, time_of
from kerneldocs.system.storage import write_atomically
from kerneldocs.system.terminal import plain_text

FORMAT = 3


class Unreadable(UserError):
    """A file that is damaged or too new."""

    # Whether a run on the CPU, and one on a GPU, may replace it.
    yields_to_cpu = yields_to_gpu = False


class _Output(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    block: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 1
    kind: Literal["text", "image", "html", "stderr", "error"] = "text"
    name: str = ""
    media_type: str = ""
    file: Annotated[str, msgspec.Meta(pattern=r"^[^/\\]*$")] = ""
    width: int | None = None
    height: int | None = None
    step: int = 0
    content: str = ""
    text: str = ""
    bundle: str = ""


class _Result(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    device: Processor
    detail: str = ""
    beside_gpu: bool = False
    date: datetime.date
    # Format 2 has only the day.
    time: datetime.time | None = None
    source_hash: str
    hash_format: Literal[1, 2] = 2
    checks: bool = True
    gpu_libraries: list[str] = []
    packages: list[str] = []
    outcome: FailureKind | Literal["ok"]
    reason: str = ""
    findings: list[Finding] = []
    inputs: dict[str, str] = {}
    output: list[_Output] = []


class _End(msgspec.Struct, forbid_unknown_fields=True):
    whole: Literal[True]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    result: list[_Result]
    # Last and required, so that a file that was cut short never reads as whole.
    end: _End


def read_recording(path: Path, name: str, text: str | None = None) -> Recording:
    """With `text`, that stands for the file's own."""
    try:
        text = path.read_text("utf-8-sig") if text is None else text
        table = tomllib.loads(text)
        version = table.get("format")
        if version == 1:
            return Recording.of([format1.read(table)])
        if isinstance(version, int) and version > FORMAT:
            raise Unreadable(
                f"the recording {name} has format {version}, and this kerneldocs reads "
                f"up to format {FORMAT}; upgrade kerneldocs",
                Location(name),
            )
        results = msgspec.convert(table, _File).result
        return Recording.of([_from_fields(fields, path.parent) for fields in results])
    except (OSError, ValueError, KeyError, msgspec.MsgspecError) as error:
        # A file that cannot be opened may hold anything.
        is_scarce = text is None or '"gpu"' in text or "beside_gpu" in text
        raise _damaged(name, error, may_hold_gpu_result=is_scarce) from error


def _damaged(name: str, error: Exception, *, may_hold_gpu_result: bool) -> Unreadable:
    advice = "restore it from git, or run `kerneldocs record`"
    if may_hold_gpu_result:
        advice = (
            "it holds a GPU's result, so restore it from git. In a merge conflict, run "
            "`kerneldocs record` before `git add`, which keeps the results of both sides"
        )
    damaged = Unreadable(f"the recording {name} is damaged ({error}); {advice}", Location(name))
    damaged.yields_to_cpu, damaged.yields_to_gpu = not may_hold_gpu_result, True
    return damaged


def write_recording(path: Path, name: str, recording: Recording) -> None:
    """Images are written first and removed last, so a kill leaves the old or the new whole."""
    images: dict[str, bytes] = {}
    results = [_to_fields(recorded, path.stem, images) for recorded in recording.results]
    whole = _File(FORMAT, results, _End(True))
    table = msgspec.to_builtins(whole, builtin_types=(datetime.date, datetime.time))
    try:
        for image, data in images.items():
            write_atomically(path.with_name(image), data, durable=True)
        write_atomically(path, tomli_w.dumps(table, multiline_strings=True).encode(), durable=True)
        for file in image_files(path):
            if file.name not in images:
                file.unlink()
    except OSError as error:
        raise UserError(f"cannot write {name}: {error.strerror}; it is as it was") from error


def image_files(recording: Path) -> list[Path]:
    name = re.compile(rf"{re.escape(recording.stem)}\.[0-9a-f]{{12}}\.(?!toml)\w+")
    candidates = recording.parent.glob(f"{glob.escape(recording.stem)}.*.*")
    return [file for file in candidates if name.fullmatch(file.name)]


def _from_fields(fields: _Result, folder: Path) -> Recorded:
    parts: list[list[Output]] = [[] for _ in range(max([1, *(o.block for o in fields.output)]))]
    for output in fields.output:
        values = msgspec.structs.asdict(output)
        del values["block"], values["file"]
        if output.file:
            values["content"] = image_content(
                output.media_type, (folder / output.file).read_bytes()
            )
        further_forms(output.bundle)  # It raises ValueError if they are damaged.
        parts[output.block - 1].append(Output(**values))
    ran = fields.time and datetime.datetime.combine(fields.date, fields.time, datetime.UTC)
    result = Result(
        Origin(fields.device, fields.detail, fields.date.isoformat(), fields.beside_gpu),
        tuple(map(tuple, parts)),
        None if fields.outcome == "ok" else Failure(fields.outcome, fields.reason),
        findings=tuple(fields.findings),
        gpu_libraries=frozenset(fields.gpu_libraries),
        packages=tuple(fields.packages),
        time=ran.timestamp() if ran else 0,
    )
    return Recorded(result, fields.source_hash, fields.inputs, fields.hash_format, fields.checks)


def _to_fields(recorded: Recorded, stem: str, images: dict[str, bytes]) -> _Result:
    result, outputs = recorded.result, []
    for block, part in enumerate(result.parts, 1):
        for output in part:
            file = ""
            if output.kind == "image":
                data = image_bytes(output)
                digest = hashlib.sha256(data).hexdigest()[:12]
                file = f"{stem}.{digest}{IMAGE_SUFFIXES[output.media_type]}"
                images[file], output = data, replace(output, content="")
            elif output.kind == "stderr":
                # A progress bar would store each of its states.
                output = replace(output, text=plain_text(output.text))
            outputs.append(_Output(block=block, file=file, **vars(output)))
    failure, ran = result.failure, time_of(result)
    return _Result(
        device=result.origin.processor,
        detail=result.origin.detail,
        beside_gpu=result.origin.beside_gpu,
        date=ran.date(),
        time=ran.time() if result.time else None,
        source_hash=recorded.source_hash,
        hash_format=recorded.hash_format,
        checks=recorded.checks,
        gpu_libraries=sorted(result.gpu_libraries),
        packages=list(result.packages),
        outcome=failure.kind if failure else "ok",
        reason=failure.reason if failure else "",
        findings=list(result.findings),
        inputs=dict(recorded.inputs),
        output=outputs,
    )
