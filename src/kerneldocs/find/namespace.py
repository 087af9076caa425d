"""As under doctest, a docstring's example can use the names of its module.

They become imports at the top of its program, which so runs by itself wherever it is sent.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kerneldocs.find.regions import MarkedSource
from kerneldocs.find.sessions import first_ordinary_line
from kerneldocs.languages.python_syntax import parse_python
from kerneldocs.model.errors import Location
from kerneldocs.model.snippet import Excerpt, Step

# The session that the `>>>` examples of one docstring form.
DOCTEST_SESSION = "doctest"
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Namespace:
    module: str
    # Gives the module from which a name can be imported, if there is one.
    source_of: Callable[[str], str | None]

    def first_line(self, pieces: Iterable[str], earlier: Sequence[str], session: str | None) -> str:
        """Examples that were written for doctest get just what it gives: a copy of the globals."""
        if session != DOCTEST_SESSION:
            return imports_for(pieces, earlier, self.source_of)

        def in_package(name: str) -> str | None:
            return None if (module := self.source_of(name)) == self.module else module

        copy = f"import sys, {self.module}; globals().update(vars(sys.modules[{self.module!r}]))"
        lines = imports_for(pieces, earlier, in_package), "" if earlier else copy
        return "; ".join(filter(None, lines))


def imports_for(
    pieces: Iterable[str], earlier: Iterable[str], source_of: Callable[[str], str | None]
) -> str:
    """The imports of what these pieces of code use, before they or the earlier ones define it."""
    defined = {name for each in _statements(earlier) for name in _defined_by(each)}
    names: dict[str, list[str]] = defaultdict(list)
    for statement in _statements(pieces):
        for name in sorted(_used_by(statement) - defined):
            if module := source_of(name):
                names[module].append(name)
                defined.add(name)
        defined.update(_defined_by(statement))
    return "; ".join(f"from {module} import {', '.join(own)}" for module, own in names.items())


def with_first_line(
    line: str, main: MarkedSource, code: Excerpt | None, steps: tuple[Step, ...], where: Location
) -> tuple[MarkedSource, Excerpt | None, tuple[Step, ...]]:
    """A fence's program with a line before it, which the page does not show."""
    tree = None if steps else parse_python(main.source.text)
    at = first_ordinary_line(tree) - 1 if tree else 0
    texts, numbers = main.source.text.split("\n"), main.line_map.lines
    source = replace(main.source, text="\n".join([*texts[:at], line, *texts[at:]]))
    line_map = replace(main.line_map, lines=(*numbers[:at], numbers[0], *numbers[at:]))
    code = code and replace(code, source=source, lines=tuple(n + (n > at) for n in code.lines))
    if steps:
        later = (replace(step, start=step.start + 1) for step in steps)
        steps = (Step(where, 1, "", f"{line}\n"), *later)
    return MarkedSource(source, line_map), code, steps


def _statements(pieces: Iterable[str]) -> Iterator[ast.stmt]:
    for tree in filter(None, map(parse_python, pieces)):
        yield from tree.body


def _used_by(statement: ast.stmt) -> set[str]:
    """Its names, less its own variables. An assignment may use the name that it then replaces."""
    nodes = list(ast.walk(statement))
    used = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Store)}
    if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
        used.add(statement.target.id)
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign)
    inner = getattr(statement, "value", None) if is_assignment else statement
    return used.difference(_bound_in(inner) if inner else ())


def _defined_by(statement: ast.AST) -> Iterator[str]:
    if isinstance(statement, _DEFINITIONS):
        yield statement.name
    elif not isinstance(statement, ast.Lambda | ast.comprehension):
        yield from _own_name(statement)
        for child in ast.iter_child_nodes(statement):
            yield from _defined_by(child)


def _bound_in(tree: ast.AST) -> Iterator[str]:
    return (name for node in ast.walk(tree) for name in _own_name(node))


def _own_name(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.arg):
        return [node.arg]
    return [node.name or ""] if isinstance(node, _DEFINITIONS | ast.ExceptHandler) else []
