"""The project's modules whose examples, like their comments, had no say in a result.

Only a docstring that holds an example is surely documentation: PLY, for one, computes with others.
An edit to one example then neither outdates the recordings of the others, nor runs them again.
Recordings store these digests, so a change here must leave each as it is.
"""

import ast
import functools
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from kerneldocs.languages.python_syntax import parse_python
from kerneldocs.languages.source_hash import dump
from kerneldocs.model.program import Program
from kerneldocs.model.result import Result
from kerneldocs.system.project import Project

_READERS = "__doc__|getdoc|getsource|findsource|pydoc|doctest"
# In a tree's dump, where a name stands between quotes.
_READS_DOCSTRINGS = re.compile(rf"'(?:{_READERS})\w*'")
_READS_OWN_LINES = re.compile(r"'(?:\w*lineno|co_lines|co_positions|traceback|linecache)'|__LINE__")
# A library's own `help` is seldom Python's, and only a notebook has `name?`.
_SNIPPET_READS = re.compile(rf"\b(?:{_READERS}|\w*lineno\b)(?!:)|\bhelp\(|\w\?+$|^\?", re.M)
_DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
_EXAMPLE = re.compile(r"^[ \t]*(?:>>>|```|~~~)", re.M)
# The start of a line betrays a docstring in an output. click and pydantic print them.
_TELLING_LENGTH, _SHORTEST = 20, 10


@dataclass(frozen=True)
class _Module:
    # Empty if its exact text counts.
    digest: str = ""
    reads_docstrings: bool = True
    starts: tuple[str, ...] = ()


def statement_digests(program: Program, result: Result, project: Project) -> dict[str, str]:
    """By each such module's path, a digest of all else that is in it."""
    code = [read.path for read in result.reads if read.in_project and read.kind == "code"]
    files = (path for path in code if path.endswith(".py"))
    modules = {p: _module(p, project) for p in files if os.path.isfile(project.absolute(p))}
    if not modules or any(_SNIPPET_READS.search(source.text) for source in program.code):
        return {}
    printed = "".join(o.text + o.content for o in result.outputs if o.kind != "image")
    letters = _letters(printed)
    for module in modules.values():
        if module.reads_docstrings or any(start in letters for start in module.starts):
            return {}
    # A warning or a traceback names its file and line.
    unnamed = (path for path in modules if Path(path).name not in printed)
    return {path: modules[path].digest for path in unnamed if modules[path].digest}


def statement_digest(path: str, project: Project) -> str:
    return _module(path, project).digest


def _module(path: str, project: Project) -> _Module:
    try:
        return _scan(Path(project.absolute(path)).read_text("utf-8-sig"))
    except (OSError, UnicodeError, RecursionError):
        return _Module()


@functools.lru_cache(4096)  # Each example of a library loads the same modules.
def _scan(text: str) -> _Module:
    if (tree := parse_python(text)) is None:
        return _Module()
    starts: list[str] = []
    copies = 0
    for node in ast.walk(tree):
        first = node.body[0] if isinstance(node, _DOCUMENTED) and node.body else None
        value = first.value if isinstance(first, ast.Expr) else None
        if isinstance(value, ast.Constant) and _EXAMPLE.search(text := str(value.value)):
            first_line, *rest = map(_letters, _EXAMPLE.split(text)[0].strip().split("\n"))
            starts += [first_line, *(line for line in rest if len(line) >= _SHORTEST)]
            value.value = ""
        elif isinstance(node, ast.Assign):
            # A decorator's `wrapper.__doc__ = function.__doc__` only passes one on.
            sides = [getattr(side, "attr", "") for side in (*node.targets, node.value)]
            copies += len(sides) if set(sides) == {"__doc__"} else 0
    code = dump(tree)
    digest = "" if _READS_OWN_LINES.search(code) else hashlib.sha256(code.encode()).hexdigest()
    reads = len(_READS_DOCSTRINGS.findall(code)) > copies
    return _Module(digest, reads, tuple(start[:_TELLING_LENGTH] for start in starts if start))


def _letters(text: str) -> str:
    """What is left the same by wrapping, quoting and escapes."""
    return re.sub(r"\\+(?:u[0-9a-f]{4}|x[0-9a-f]{2}|[nrt])|[^A-Za-z]", "", text)
