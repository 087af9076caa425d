"""Reads a project's files, and gathers those that a program seems to need."""

import glob
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kerneldocs.find.regions import MarkedSource, take_markers
from kerneldocs.languages.language import Language
from kerneldocs.languages.references import paths_of
from kerneldocs.languages.registry import owner_of
from kerneldocs.languages.routes import command_routes, wanted_routes
from kerneldocs.languages.scripts.command_files import SCRIPT_NAMES, named_paths, text_in
from kerneldocs.model.errors import UserError, suggestion
from kerneldocs.model.program import Program, Source
from kerneldocs.model.snippet import LineMap
from kerneldocs.system.project import Project
from kerneldocs.system.storage import read_text

_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".cu", ".c")
_SIZE = re.compile(
    r"\b(?:wc +-\w*c|ls +-\w*[lsS]|(?:stat|du|st_size|file_size|tellg|ftell)\b)| -size "
)


@dataclass(frozen=True)
class Gathered:
    program: Program
    sources: tuple[MarkedSource, ...]

    @property
    def line_maps(self) -> dict[str, LineMap]:
        return {marked.source.path: marked.line_map for marked in self.sources}


class SourceFiles:
    def __init__(self, project: Project, base: Path, named_from: Path) -> None:
        """A fence's paths count from `base`, and messages name files from `named_from`."""
        self._project, self._named_from = project, named_from
        self._base = os.path.relpath(base, project.root)
        self._allowed = (Path(project.root).resolve(), base.resolve())
        self._read: dict[str, MarkedSource] = {}

    def path_of(self, name: str) -> str:
        """The project's path for a name that counts from the base folder."""
        return posixpath.normpath(posixpath.join(self._base, name.replace("\\", "/")))

    def name_from_base(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self._base}")

    def file(self, path: str) -> MarkedSource:
        if path not in self._read:
            name = self._shown(self._inside(path))
            if not self._is_file(path):
                raise UserError(f"there is no file {name}; {self._nearest(path)}")
            lines = read_text(Path(self._project.absolute(path)), name).split("\n")
            self._read[path] = take_markers(path, name, enumerate(lines, 1))
        return self._read[path]

    def cmake_project(self, path: str) -> list[MarkedSource]:
        """A CMake project's files, with the one that a page shows first."""
        path = self._inside(posixpath.normpath(path.removesuffix("CMakeLists.txt")))
        folder = Path(self._project.absolute(path))
        if not (folder / "CMakeLists.txt").is_file():
            raise UserError(f"{self._shown(path)} has no CMakeLists.txt; name a project's folder")
        unused = [cache.parent for cache in folder.glob("*/**/CMakeCache.txt")]
        unused += [*folder.rglob(".*"), *folder.rglob("*.md")]
        files = [
            file.relative_to(self._project.root).as_posix()
            for file in sorted(folder.rglob("*"))
            if file.is_file() and not any(map(file.is_relative_to, unused))
        ]
        return sorted(map(self._any_file, files), key=_rank_as_main)

    def gather(
        self,
        language: Language,
        first: Sequence[MarkedSource],
        flags: tuple[str, ...] = (),
        args: tuple[str, ...] = (),
        inputs: tuple[str, ...] = (),
        folder: str | None = None,
    ) -> Gathered:
        """The program of these sources and of all that they include, import or name.

        Recordings of format 1 hash the sources in this order, so it must not change.
        """
        sources = tuple(marked.source for marked in first)
        folder = _folder_of(sources) if folder is None else folder
        program = Program(language.name, sources, folder, flags, args)
        found = {marked.source.path: marked for marked in first}
        libraries: set[str] = set()
        imports: set[str] = set()
        named = list(paths_of((folder, word) for word in flags + args))

        def follow(marked: MarkedSource, *, is_run: bool) -> None:
            source = found.setdefault(marked.source.path, marked).source
            if source.is_data:
                return
            refers = language.references(source, program)
            named.extend(refers.named)
            imports.update(refers.imports)
            libraries.update(refers.gpu_libraries if is_run else ())
            for path in refers.code:
                if path not in found and self._project.contains(path) and self._is_file(path):
                    follow(self.file(path), is_run=is_run)

        for marked in first:
            follow(marked, is_run=True)
        named += self._listed(inputs, folder)
        commands = "\n".join([program.main.text, *args])
        by_shell = dict(named_paths(commands, folder, self._project) if language.is_shell else ())
        for path in by_shell:
            named += [path, *self._project.walk_if_small(path)]
        for path in named:  # which grows
            if path not in found and self._is_file(path) and not self._leaves(path):
                follow(self._any_file(path), is_run=False)
        whole = replace(program, sources=tuple(marked.source for marked in found.values()))
        routes = wanted_routes(
            libraries.union(command_routes(language.shell_commands(whole))), whole
        )
        whole = replace(whole, gpu_libraries=routes, imports=frozenset(imports))
        # A script that only lies in a folder which a shell names is not run.
        scripts = (p for p in by_shell or found if p.endswith(SCRIPT_NAMES))
        texts = [*args, *(source.text for source in whole.code)]
        texts += (text_in(self._project.absolute(path)) for path in scripts)
        is_inline = first[0] is not self._read.get(whole.main.path)
        whole = replace(whole, is_inline=is_inline, reads_sizes=any(map(_SIZE.search, texts)))
        if language.is_shell and re.search(r"\||&&", whole.main.text):
            from kerneldocs.find.pipelines import checked_script  # Few sites need its parser.

            whole = replace(whole, checked_script=checked_script(whole.main.text))
        return Gathered(whole, tuple(found.values()))

    def _listed(self, inputs: tuple[str, ...], folder: str) -> Iterator[str]:
        """The files that `inputs` names. As in the code, names count from the program's folder."""
        for pattern in inputs:
            self._inside(posixpath.normpath(posixpath.join(folder, pattern)))
            here = self._project.absolute(folder)
            is_plain_name = Path(here, pattern).exists()
            names = (
                [pattern] if is_plain_name else glob.glob(pattern, root_dir=here, recursive=True)
            )
            paths = filter(self._project.contains, paths_of((folder, n) for n in sorted(names)))
            files = [self._inside(file) for path in paths for file in self._project.files(path)]
            if not files:
                raise UserError(
                    f"inputs names {pattern!r}, which fits no file in {self._shown(folder)}/; "
                    "give files, folders or patterns as the program would name them"
                )
            yield from files

    def _any_file(self, path: str) -> MarkedSource:
        if owner_of(path):
            return self.file(path)
        return MarkedSource(
            Source(self._inside(path), is_data=True), LineMap(self._shown(path), ())
        )

    def _shown(self, path: str) -> str:
        return os.path.relpath(self._project.absolute(path), self._named_from)

    def _leaves(self, path: str) -> bool:
        if posixpath.isabs(path) or "\0" in path or not self._project.contains(path):
            return True
        return not any(
            map(Path(self._project.absolute(path)).resolve().is_relative_to, self._allowed)
        )

    def _is_file(self, path: str) -> bool:
        return os.path.isfile(self._project.absolute(path))

    def _inside(self, path: str) -> str:
        if self._leaves(path):
            name, base = self._shown(path), self._shown(self._base)
            raise UserError(f"{name} lies outside the project; move it into {base}/")
        return path

    def _nearest(self, path: str) -> str:
        suffix = posixpath.splitext(path)[1]
        files = (file for file in self._project.files(self._base) if file.endswith(suffix))
        hint = suggestion(self.name_from_base(path), map(self.name_from_base, files))
        return hint if hint.endswith("?") else f"give a path from {self._shown(self._base)}/"


def _folder_of(sources: Sequence[Source]) -> str:
    """That of the top CMakeLists.txt if there is one, and else that of the main file."""
    lists = [source.path for source in sources if source.path.endswith("CMakeLists.txt")]
    return posixpath.dirname(min(lists, key=len, default=sources[0].path))


def _rank_as_main(marked: MarkedSource) -> tuple[bool, bool]:
    return not marked.source.path.endswith(_CPP_SUFFIXES), "main(" not in marked.source.text
