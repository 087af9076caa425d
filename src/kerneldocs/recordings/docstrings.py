"""Whether a module's docstrings had any say in a result. If not, they are like its comments."""

import ast
import functools
import re
from collections.abc import Iterable, Iterator

from kerneldocs.languages.python_syntax import parse_python

_READER = r"\b(?:__doc__|getdoc|getsource\w*|pydoc|doctest)\b"
# A library's own `help` is seldom Python's, and only a notebook has `name?`.
_IN_SNIPPET = re.compile(rf"{_READER}(?!:)|\bhelp\(|\w\?+$|^\?", re.M)
_DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
# This much of a docstring's start betrays it in an output. click, for one, prints them.
_TELLING_LENGTH = 20


def may_count(snippet: str, modules: Iterable[str], output: str) -> bool:
    """`modules` has the text of each of the project's that the run loaded."""
    printed = _without_blanks(output)
    return bool(_IN_SNIPPET.search(snippet)) or any(
        reads or any(start in printed for start in starts) for reads, starts in map(_scan, modules)
    )


def docstrings_in(tree: ast.Module) -> Iterator[ast.Constant]:
    for node in ast.walk(tree):
        first = node.body[0] if isinstance(node, _DOCUMENTED) and node.body else None
        value = first.value if isinstance(first, ast.Expr) else None
        if isinstance(value, ast.Constant) and isinstance(value.value, str):
            yield value


@functools.lru_cache(4096)  # Each example of a library loads the same modules.
def _scan(module: str) -> tuple[bool, list[str]]:
    """Whether its code reads docstrings, and how its own begin."""
    if (tree := parse_python(module.removeprefix("\ufeff"))) is None:
        return True, []
    starts = []
    for docstring in docstrings_in(tree):
        starts.append(_without_blanks(str(docstring.value))[:_TELLING_LENGTH])
        docstring.value = ""
    return bool(re.search(_READER, ast.unparse(tree))), list(filter(None, starts))


def _without_blanks(text: str) -> str:
    return "".join(text.split())
