"""A program as files to download: itself, or a zip archive of all its files."""

import hashlib
import posixpath
import shutil
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

from kerneldocs.languages.python_syntax import awaits
from kerneldocs.model.program import Program, Source
from kerneldocs.system.digests import Digests
from kerneldocs.system.project import Project

# A larger data file gets a link of its own, so that the site holds it once.
_LARGEST_ZIPPED = 1 << 20
_IN_EVENT_LOOP = """\
# A script cannot await at its top level, so the last line runs the code in an event loop.
import ast
import asyncio

CODE = {}

asyncio.run(eval(compile(CODE, "<CODE>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)))
"""


@dataclass(frozen=True)
class Download:
    name: str
    digest: str
    sources: tuple[Source, ...]

    @property
    def path(self) -> str:
        """Under the site's folder for downloads. Named by content, since names repeat."""
        return f"{self.digest[:10]}-{self.name}"

    def write(self, folder: Path, project: Project) -> None:
        first, target = self.sources[0], folder / self.path
        if len(self.sources) > 1:
            top = posixpath.commonpath([source.path for source in self.sources])
            with zipfile.ZipFile(target, "w") as archive:
                for source in self.sources:
                    # A ZipInfo has a fixed date, so the same files make the same bytes.
                    entry = zipfile.ZipInfo(posixpath.relpath(f"/{source.path}", f"/{top}"))
                    file = Path(project.absolute(source.path))
                    archive.writestr(entry, file.read_bytes() if source.is_data else source.text)
        elif first.is_data:
            shutil.copyfile(project.absolute(first.path), target)
        else:
            target.write_text(first.text, "utf-8", errors="replace")


def downloads_of(program: Program, digests: Digests, public: Path) -> list[Download]:
    """The program, then each large data file. Only data under the folder `public` is offered."""

    def download(name: str, sources: list[Source]) -> Download:
        contents = [digests.of(s.path) if s.is_data else s.text for s in sources]
        names = [program.name_of(source.path) for source in sources[1:]]
        content = "\0".join([*contents, *names]).encode(errors="replace")
        return Download(name, hashlib.sha256(content).hexdigest(), tuple(sources))

    together: list[Source] = []
    apart: list[Source] = []
    for source in (_runnable(program), *program.sources[1:]):
        file = Path(digests.project.absolute(source.path))
        if not source.is_data:
            together.append(source)
        elif file.is_relative_to(public) and file.is_file():
            (together if file.stat().st_size <= _LARGEST_ZIPPED else apart).append(source)
    name = posixpath.basename(program.main.path)
    if len(together) > 1:
        stem = posixpath.basename(program.folder) if program.language == "cmake" else ""
        name = f"{stem or posixpath.splitext(name)[0]}.zip"
    return [download(name, together), *(download(posixpath.basename(s.path), [s]) for s in apart)]


def _runnable(program: Program) -> Source:
    """The main file, as `python` can run it."""
    main = program.main
    if not (program.is_inline and main.path.endswith(".py") and awaits(main.text)):
        return main
    quotes = next((quotes for quotes in ("'''", '"""') if quotes not in main.text), None)
    literal = f"r{quotes}\n{main.text}{quotes}" if quotes else repr(main.text)
    return replace(main, text=_IN_EVENT_LOOP.format(literal))
