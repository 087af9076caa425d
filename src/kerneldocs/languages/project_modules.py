"""The project's own Python packages, as this Python would import them."""

import ast
import functools
import importlib.util
import os
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from kerneldocs.languages.comments import bare_code, without_comments
from kerneldocs.languages.python_syntax import parse_python
from kerneldocs.languages.references import imported_modules, module_files
from kerneldocs.languages.routes import route_of, wanted_routes
from kerneldocs.model.program import Program
from kerneldocs.system.project import Project

# Where a project keeps the packages that it installs.
SOURCE_FOLDERS = ("", "src/")
_NEVER_OWN = frozenset({"kerneldocs", *sys.stdlib_module_names})


class ProjectModules:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.places = functools.cache(self._find_places)
        # Each block of a session asks, and so does each value in prose.
        self.code_in_reach = functools.cache(self._find_code_in_reach)
        self._read = functools.cache(self._read_module)

    def routes(self, program: Program) -> frozenset[str]:
        """The routes to a GPU in the modules that a program imports, directly or not."""
        modules = [self._read(path) for path in self._imported_by(program)]
        routes = filter(None, (route_of(name) for module in modules for name in module.imports))
        return wanted_routes(routes, program, "\n".join(module.code for module in modules))

    def _find_code_in_reach(self, program: Program) -> str:
        """Its own code, and what it may call of those modules, going by names alone."""
        code = [bare_code(program)]
        definitions: dict[str, list[str]] = defaultdict(list)
        for path in self._imported_by(program):
            for name, text in self._read(path).statements:
                (definitions[name] if name else code).append(text)
        for text in code:  # which grows
            for name in definitions.keys() & re.findall(r"\w+", text):
                code += definitions.pop(name)
        return "\n".join(code)

    def _imported_by(self, program: Program) -> list[str]:
        if not any(map(self.places, program.imports)):
            return []
        python = (s for s in program.code if s == program.main or s.path.endswith(".py"))
        imports = [(name, "") for source in python for name in imported_modules(source.text)]
        paths: list[str] = []
        for name, folder in imports:  # which grows
            for path in self._files_of(name, folder):
                if path not in paths:
                    paths.append(path)
                    here = posixpath.dirname(path)
                    imports += ((each, here) for each in self._read(path).imports)
        return paths

    def missing(self, program: Program) -> Iterator[str]:
        """The top-level modules that it imports, and that are neither installed nor beside it."""
        own = {part for s in program.sources for part in s.path.removesuffix(".py").split("/")}
        for name in sorted(program.imports - _NEVER_OWN - own):
            if not any(self._found_at(name)):
                yield name

    def sources_of(self, module: str) -> list[str]:
        """Where the project seems to keep a top-level module, whether Python finds it or not."""
        paths = (folder + module + end for folder in SOURCE_FOLDERS for end in ("", ".py"))
        return [path for path in paths if self._is_module(path)]

    def _find_places(self, module: str) -> list[str]:
        """The project's folders or file that a top-level module comes from."""
        places = []
        for place in () if module in _NEVER_OWN else filter(None, self._found_at(module)):
            if path := self._project.relative(os.path.abspath(place)):
                places.append(path)
            elif "-packages/" in place:  # Perhaps a copy that `pip install .` made.
                places += self.sources_of(module)
        return places

    def _found_at(self, module: str) -> list[str]:
        first = [self._project.absolute(folder) for folder in self._project.python_path]
        try:
            specs = PathFinder.find_spec(module, first), importlib.util.find_spec(module)
        except (ImportError, ValueError):
            return []
        # A folder with no __init__.py gives way to a package that has one.
        spec = min(filter(None, specs), key=lambda spec: spec.origin is None, default=None)
        return list(spec.submodule_search_locations or [spec.origin or ""]) if spec else []

    def _files_of(self, module: str, folder: str) -> Iterator[str]:
        if module.startswith("."):
            roots = [""] if folder else []
        else:
            roots = [posixpath.dirname(place) for place in self.places(module.partition(".")[0])]
        paths = (path for root in roots for path in module_files(module, folder, root))
        return filter(self._is_module, map(posixpath.normpath, paths))

    def _read_module(self, path: str) -> "_Module":
        return _parsed(Path(self._project.absolute(path)).read_text("utf-8", "replace"))

    def _is_module(self, path: str) -> bool:
        file = path if path.endswith(".py") else f"{path}/__init__.py"
        return self._project.contains(file) and os.path.isfile(self._project.absolute(file))


@dataclass(frozen=True)
class _Module:
    imports: list[str]
    # The code of each top-level statement, after the name that it defines, or "" if it just runs.
    statements: list[tuple[str, str]]

    @property
    def code(self) -> str:
        return "\n".join(text for _, text in self.statements)


@functools.lru_cache(4096)  # It outlasts a build, for `mkdocs serve`.
def _parsed(text: str) -> _Module:
    tree, lines, statements = parse_python(text), text.split("\n"), []
    for node in tree.body if tree else ():
        if isinstance(node, ast.Import | ast.ImportFrom):
            statements += [(alias.asname, alias.name) for alias in node.names if alias.asname]
        else:
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            code = without_comments("\n".join(lines[first - 1 : node.end_lineno]), ".py")
            statements.append((getattr(node, "name", ""), code))
    return _Module(list(imported_modules(text)), statements)
