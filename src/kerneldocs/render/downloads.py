"""A program as files to download: itself, or a zip archive of all its files."""

import hashlib
import posixpath
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from kerneldocs.model.program import Program, Source
from kerneldocs.system.digests import Digests
from kerneldocs.system.project import Project

# A larger data file gets a link of its own, so that the site holds it once.
_LARGEST_ZIPPED = 1 << 20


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
    for source in program.sources:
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
