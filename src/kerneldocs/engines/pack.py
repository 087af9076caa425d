"""Gathers what jobs need of the project, and packs it with them into one Python file."""

import base64
import io
import os
import pickle
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from kerneldocs.engines import remote_main
from kerneldocs.engines.reads import PACKAGE
from kerneldocs.languages.project_modules import ProjectModules
from kerneldocs.languages.references import imported_modules
from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Read
from kerneldocs.model.settings import Settings
from kerneldocs.system.process import MEGABYTE
from kerneldocs.system.project import Project

LARGEST_PACK = 256 * MEGABYTE
# The parts of kerneldocs that run a job on a GPU. An import contract lists them too.
_OUR_CODE = (
    "__init__.py", "model", "system", "languages",
    "engines/__init__.py", "engines/remote_main.py", "engines/local.py", "engines/reads.py",
    "engines/receipts.py", "engines/scratch.py",
)  # fmt: skip
_EXTENSION_SUFFIXES = (".so", ".dylib", ".pyd")


class Payload:
    """Tasks for another machine, with the files and folders of the project that they need."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.tasks: list[remote_main.Task] = []
        self.paths: set[str] = set()
        entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        inherited = filter(None, (project.relative(os.path.abspath(entry)) for entry in entries))
        self.python_path = dict.fromkeys([*project.python_path, *inherited])
        self._modules = ProjectModules(project)
        self._added: set[str] = set()

    def add(self, task: remote_main.Task, reads: Iterable[Read] = ()) -> None:
        """`reads` are those of an earlier run on this machine."""
        self.tasks.append(task)
        if task.receipt:
            return
        job = task.job
        self.paths.update(source.path for source in job.program.sources[job.program.is_inline :])
        for read in reads:
            if self.project.contains(read.path):
                self.paths.add(read.path)
                if read.kind == "folder" and os.path.isdir(self.project.absolute(read.path)):
                    self.paths.update(self.project.entries(read.path))
        self._add_modules(job.program.imports)

    def files(self) -> Iterator[tuple[str, Path]]:
        """The files that exist, by their path in the project. Raises UserError past the limit."""
        files = {path: Path(self.project.absolute(path)) for path in sorted(self.paths)}
        sizes = {path: file.stat().st_size for path, file in files.items() if file.exists()}
        if sum(sizes.values()) > LARGEST_PACK:
            raise UserError(
                f"the files to send exceed {LARGEST_PACK // MEGABYTE} MB, the largest being "
                f"{max(sizes, key=sizes.__getitem__)}; keep such data outside the project, on "
                "the machine with the GPU"
            )
        return ((path, files[path]) for path in sizes)

    def batch(self, settings: Settings, marker: str = "") -> remote_main.Batch:
        files = ((path, file) for path, file in self.files() if file.is_file())
        times = tuple((path, file.stat().st_mtime_ns) for path, file in files)
        shared = tuple(self.python_path), settings.environment, settings.jobs
        return remote_main.Batch(tuple(self.tasks), *shared, marker, times)

    def pack(self, settings: Settings, marker: str = "") -> bytes:
        """The text of a Python program that runs the tasks."""
        ours, zipped = Project(str(PACKAGE)), io.BytesIO()
        with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(remote_main.BATCH, pickle.dumps(self.batch(settings, marker), 5))
            archive.mkdir(remote_main.PROJECT)
            for file in (file for part in _OUR_CODE for file in ours.files(part)):
                archive.write(PACKAGE / file, f"kerneldocs/{file}")
            for path, source in self.files():
                if path != ".":
                    archive.write(source, f"{remote_main.PROJECT}/{path}")
        bootstrap = Path(__file__).with_name("bootstrap.py.txt").read_bytes()
        return bootstrap.replace(b"@PAYLOAD@", base64.encodebytes(zipped.getvalue()))

    def _add_modules(self, names: Iterable[str]) -> None:
        """The project's own packages travel whole, and so do those of its own that they import."""
        for name in set(names) - self._added:
            self._added.add(name)
            for place in self._modules.places(name):
                files = [file for file in self.project.files(place) if "/." not in f"/{file}"]
                self.paths.update(f for f in files if not f.endswith(_EXTENSION_SUFFIXES))
                # Compiled code cannot travel, so such a package must be installed over there.
                if not any(file.endswith(_EXTENSION_SUFFIXES) for file in files):
                    self.python_path[posixpath.dirname(place) or "."] = None
                for file in (file for file in files if file.endswith(".py")):
                    text = Path(self.project.absolute(file)).read_text("utf-8", "replace")
                    self._add_modules({m.partition(".")[0] for m in imported_modules(text)} - {""})
