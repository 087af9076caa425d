"""Puts a program into a scratch copy of the project, and keeps that copy's name off the page."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Set
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any, cast

from kerneldocs.languages.language import SCRIPTS
from kerneldocs.languages.registry import language_of
from kerneldocs.languages.workspace import Workspace
from kerneldocs.model.emulation import Trace
from kerneldocs.model.program import Program
from kerneldocs.model.result import Output, Read, Result
from kerneldocs.system.mirror import Mirror

# The folder of a run that holds an inline snippet's code.
_INLINE = "inline-snippet"
# A path begins a line, or follows a blank, a quote or a bracket.
_START = r"""(?<![^\s"'(\[])"""
# These folders may have blanks in their names.
_PREFIXES = "|".join(map(re.escape, (sys.prefix, sys.base_prefix)))
_INSTALLED = re.compile(
    rf"""{_START}(?:{_PREFIXES}|[/~])[^"\s]*/(?:(?:site|dist)-packages|lib/python3\.\d+|standin)/"""
)
_MODULE_FOLDER = re.compile(rf"""{_START}/[^\s"':]*/(?=[\w.-]+\.py(?::|", line )\d)""")
# A warning about its caller lands in our runner, where Python itself would name "sys:1".
_IN_RUNNER = re.compile(rf"{re.escape(str(SCRIPTS))}/\w+\.py:\d+(: .*\n(?:\S.*\n)*?)  .*\n")


def placed(program: Program, workspace: Workspace, mirror: Mirror, also: Set[str]) -> Workspace:
    """Give the run its sources, and the further paths `also`. An inline program stays apart."""
    language, main, folder = language_of(program), program.main, Path(mirror.root, program.folder)
    for path in (program.folder or ".", *sorted(also)):
        mirror.add(path)
    folder.mkdir(parents=True, exist_ok=True)
    for source in program.sources[1:]:
        file = Path(mirror.project.absolute(source.path))
        on_disk = file.read_text("utf-8-sig", "replace") if source.text and file.is_file() else ""
        # It differs if it has region markers, or has been edited since the page was read.
        mirror.add(source.path, None if on_disk.rstrip() == source.text.rstrip() else source.text)
    text, inline = program.checked_script or main.text, None
    if program.is_inline and not (language.is_compiled or language.needs_main_in_folder(program)):
        (inline := workspace.build.with_name(_INLINE) / Path(main.path).name).parent.mkdir()
        inline.write_text(text, "utf-8", errors="replace")
    else:
        mirror.add(main.path, None if main.is_data else text)
    return replace(workspace, folder=folder, mirror=mirror, inline=inline)


def unlisted(reads: Iterable[Read], mirror: Mirror) -> set[str]:
    """What the folders that a run listed have in the project, but lacked in the copy."""
    listed = (read.path for read in reads if read.kind == "folder" and read.in_project)
    # A library that was imported from the project itself lists its own folders there.
    copied = (path for path in listed if os.path.isdir(f"{mirror.root}/{path}"))
    folders = (path for path in copied if os.path.isdir(mirror.project.absolute(path)))
    return {
        each for path in folders for each in mirror.project.entries(path) if not mirror.holds(each)
    }


def without_scratch(result: Result, workspace: Workspace) -> Result:
    """Paths then count from the program's folder."""
    assert workspace.mirror
    folder, build, copy = workspace.folder, workspace.build, workspace.mirror.root
    scratch = build.parent
    names = {str(each): "." for each in (folder, build / "bin", build, scratch / _INLINE)}
    names |= {str(scratch / "tmp"): "/tmp", str(workspace.common): "/tmp"}
    names |= {str(scratch): "/tmp", os.path.dirname(copy): "/tmp"}
    names.setdefault(copy, os.path.relpath(copy, folder))
    absolute = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    path = re.compile(rf"({absolute})(/|(?![\w-]))|(?:\.\./)+{scratch.name}/{_INLINE}/")

    def shown(match: re.Match[str]) -> str:
        return f"{names[match[1]]}{match[2]}".removeprefix("./") if match[1] else ""

    result = cast(Result, _with_texts(result, lambda text: path.sub(shown, text)))
    root = workspace.project.root
    parts = (tuple(_without_machine(output, root) for output in part) for part in result.parts)
    return replace(result, parts=tuple(parts))


def _without_machine(output: Output, root: str) -> Output:
    """Stderr may be published or committed, so it names no folder of this machine."""
    if output.kind not in ("stderr", "error"):
        return output
    text = _INSTALLED.sub("", _IN_RUNNER.sub(r"sys:1\1", output.text))
    text = text if root == "/" else text.replace(f"{root}/", "")
    if output.kind == "stderr":
        home = os.path.expanduser("~").rstrip("/")
        text = _MODULE_FOLDER.sub("", text)
        text = re.sub(rf"{_START}{re.escape(home)}/", "~/", text) if home else text
    return replace(output, text=text)


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, tuple):
        return tuple(_with_texts(each, change) for each in value)
    if is_dataclass(value) and not isinstance(value, type | Trace):
        return replace(value, **{k: _with_texts(each, change) for k, each in vars(value).items()})
    return value
