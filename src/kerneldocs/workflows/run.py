"""Runs one file, where it lies, with no site: `kerneldocs.run` and `kerneldocs run`."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from kerneldocs.engines.local import InPlaceEngine
from kerneldocs.engines.runner import Runner
from kerneldocs.find.sources import SourceFiles
from kerneldocs.languages import registry
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Result
from kerneldocs.model.settings import DEVICES, Device, Settings
from kerneldocs.model.snippet import RunOptions, Snippet
from kerneldocs.system import nvidia
from kerneldocs.system.digests import Digests
from kerneldocs.system.project import Project
from kerneldocs.workflows.devices import Devices, NeedsGpu
from kerneldocs.workflows.site import engine_for

# Megabytes. No page has to hold the output, so the limit is only there to end a flood.
_OUTPUT = 64


def run(
    path: str | os.PathLike[str],
    device: Device = "auto",
    flags: Iterable[str] = (),
    args: Iterable[str] = (),
) -> Result:
    """Build and run one source file from the current folder, on a GPU or on the emulator.

    A program that goes wrong gives a result with `failure` or `findings`. An exception means that
    it could not be run at all.
    """
    if device not in DEVICES:
        raise ValueError(f"device is {device!r}; it must be one of {', '.join(DEVICES)}")
    if isinstance(flags, str) or isinstance(args, str):
        raise TypeError('flags and args are lists of words, as in flags=["-DN=8"]')
    settings = replace(settings_here(), device=device)
    return run_file(Path(path), tuple(map(str, flags)), tuple(map(str, args)), settings)


def settings_here() -> Settings:
    return Settings(Path.cwd(), Path.cwd(), Path.cwd(), output=_OUTPUT)


def run_file(
    file: Path,
    flags: tuple[str, ...],
    args: tuple[str, ...],
    settings: Settings,
    *,
    checks: bool = True,
    counts: bool = False,
    echo: BinaryIO | None = None,
) -> Result:
    """`echo` gets the program's stdout, as it comes where that is possible."""
    project = Project.around(str(settings.root), os.path.abspath(file.parent))
    program = _program(file, flags, args, project)
    options = RunOptions(measures=True, checks=checks, counts=() if counts else None)
    snippet = Snippet(Location(str(file)), program, "", options)
    # Python that turns out to use CUDA runs again on the card, and what ran on the card runs again
    # for its counts. Each must print only once.
    may_run_twice = (counts or program.language in ("python", "bash")) and settings.device != "cpu"
    streams = not (settings.is_remote or (may_run_twice and nvidia.card_count()))
    digests = Digests(project)
    here = InPlaceEngine(digests, file, echo if streams else None, sends=settings.is_remote)
    with contextlib.closing(Runner(engine_for(settings, digests, here))) as runner:
        devices = Devices(settings, counted=counts)
        try:
            result = runner.start(devices.live(snippet)).result()
        except NeedsGpu as why:
            raise UserError(f"cannot run on a GPU: {why.message}; try --device cpu") from why
        if echo and not streams:
            echo.write(result.stdout.encode())
        try:
            result = replace(result, counts=runner.start(devices.counts(snippet)).result())
        except UserError:
            # The program's own faults say more than the lack of counts that follows from them.
            if not result.faults:
                raise
            result = replace(
                result, counts=tuple(c for c in result.counts if c.rows and c.complete)
            )
    return result


def _program(
    file: Path, flags: tuple[str, ...], args: tuple[str, ...], project: Project
) -> Program:
    if not file.is_file():
        raise UserError(f"there is no file {file}; name a source file")
    language = registry.with_suffix(file.suffix.lower())
    if language is None:
        known = sorted(suffix for each in registry.languages() for suffix in each.suffixes)
        raise UserError(f"cannot tell the language of {file}; it must end in {', '.join(known)}")
    files = SourceFiles(project, Path(project.root), Path.cwd())
    main, folder = (os.path.relpath(path, project.root) for path in (file, Path.cwd()))
    try:
        return files.gather(language, [files.file(main)], flags, args, folder=folder).program
    except UserError:
        # A compiler takes files that we would not put on a page, such as ones in Latin-1.
        program = Program(language.name, (Source(main, is_data=True),), folder, flags, args)
        return replace(
            program, gpu_libraries=language.references(program.main, program).gpu_libraries
        )
