"""What can be read from a Python program's syntax tree."""

import ast
import warnings
from collections.abc import Iterator
from inspect import CO_COROUTINE
from threading import Lock

_KERNEL_CLASSES = ("RawKernel", "RawModule")
_FILE_NAME = "<kerneldocs>"
# Some releases of Python 3.11 raise SystemError when two threads parse at once.
_PARSER = Lock()


def parse_python(text: str) -> ast.Module | None:
    """None for a syntax error, which the run itself reports in Python's own words."""
    with _PARSER:
        # catch_warnings would restore its filters over those that another thread has set since.
        warnings.filterwarnings("ignore", module=_FILE_NAME)
        try:
            return ast.parse(text, _FILE_NAME)
        except (SyntaxError, ValueError, RecursionError):
            return None


def awaits(text: str) -> bool:
    """Whether it uses `await`, `async for` or `async with` outside any function."""
    tree = parse_python(text) if "await" in text or "async" in text else None
    try:
        code = tree and compile(tree, _FILE_NAME, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return bool(code and code.co_flags & CO_COROUTINE)


def leading_imports(tree: ast.Module) -> Iterator[str]:
    """The modules that a program imports before it does anything else."""
    for statement in tree.body[ast.get_docstring(tree) is not None :]:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            yield statement.module
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
        else:
            return


def kernel_literals(tree: ast.Module) -> Iterator[tuple[ast.Constant, ast.Call]]:
    """Each plain string that serves only as the code of a RawKernel or RawModule, with the call."""
    nodes = list(ast.walk(tree))
    calls = {
        code: node
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(_KERNEL_CLASSES)
        for code in (*node.args[:1], *(each.value for each in node.keywords if each.arg == "code"))
    }
    for node in nodes:
        match node:
            case ast.Constant(str()) if node in calls:
                yield node, calls[node]
            case ast.Assign([ast.Name(name)], ast.Constant(str()) as literal):
                uses = [
                    use
                    for use in nodes
                    if isinstance(use, ast.Name) and use.id == name and use not in node.targets
                ]
                if uses and all(use in calls for use in uses):
                    yield literal, calls[uses[0]]
