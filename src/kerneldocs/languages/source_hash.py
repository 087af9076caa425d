"""Hashes of what decides a program's output, which its comments and layout mostly do not.

Recordings store these hashes, so a change here must leave every existing hash as it is.
"""

import ast
import hashlib
import json
import re

from kerneldocs.languages.comments import C_SUFFIXES, without_c_comments
from kerneldocs.languages.python_syntax import kernel_literals, parse_python
from kerneldocs.model.program import Program

# With any of these, a program can print a line's number, its own text or its file's name.
_SEES_LINES = re.compile(r"__LINE__|__builtin_LINE|source_location")
_SEES_NAME = re.compile(r"__FILE(?:_NAME)?__|__builtin_FILE|source_location|\bargv\s*\[\s*0")
_SEES_SOURCE = re.compile(
    r"\b(?:__file__|inspect|traceback|linecache|_getframe|dis|cProfile|line_profiler|pdb|\w*lineno)\b"
    r"|\binspect_\w+|\bco_(?:filename|lines|positions)\b"
)
_CMAKE_COMMENT_LINE = re.compile(r"^[ \t]*(?:#(?!\[).*)?\n|^[ \t]+", re.M)
_CMAKE_MULTILINE = re.compile(r'\[=*\[|^[^"\n]*(?:"[^"\n]*"[^"\n]*)*"[^"\n]*$', re.M)


def source_hash(program: Program, *, exact: bool = False) -> str:
    """`exact` is for a failure, whose message quotes lines and their numbers."""
    code = "\n".join(source.text for source in program.code)
    keep_lines = bool(_SEES_LINES.search(code))
    is_python = program.language in ("python", "notebook", "pycon")
    exact = exact or (is_python and (bool(program.flags) or bool(_SEES_SOURCE.search(code))))

    def reduced(text: str, path: str) -> str:
        return text if exact else without_layout(text, path, keep_lines=keep_lines)

    suffix = ".py" if is_python else ".c" if program.language in ("c", "cpp", "cuda") else ""
    main = [reduced(part, suffix or program.main.path) for part in program.parts]
    others = {program.name_of(s.path): reduced(s.text, s.path) for s in program.sources[1:]}
    name = program.main_name if exact or _SEES_NAME.search(code) else ""
    deciding: list[object] = [program.language, name, main, others, program.flags, program.args]
    deciding += [{"images": sorted(program.images)}] if program.images else []
    if program.step_starts or program.may_raise:
        steps = [reduced(step, suffix or program.main.path) for step in program.steps]
        deciding += [steps, program.may_raise]
    return hashlib.sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()


def code_hash(text: str, path: str) -> str:
    """Of a module or header that a run was seen to load."""
    if not (path.endswith(".py") and _SEES_SOURCE.search(text)):
        text = without_layout(text, path, keep_lines=bool(_SEES_LINES.search(text)))
    return hashlib.sha256(text.encode()).hexdigest()


def without_layout(text: str, path: str, *, keep_lines: bool) -> str:
    """When in doubt, the text as it is."""
    if path.endswith(C_SUFFIXES):
        return without_c_comments(text, keep_lines=keep_lines)
    if path.endswith(("CMakeLists.txt", ".cmake")) and not _CMAKE_MULTILINE.search(text):
        return _CMAKE_COMMENT_LINE.sub("", text)
    tree = parse_python(text) if path.endswith(".py") and not keep_lines else None
    if tree is None:
        return text
    # In a notebook, a last semicolon hides the cell's value.
    is_muted = re.search(r";[ \t]*(?:#.*)?\s*(?:#.*\s*)*\Z", text)
    try:
        return dump(tree) + (";" if is_muted else "")
    except RecursionError:
        return text


def dump(tree: ast.Module) -> str:
    for literal, _ in kernel_literals(tree):
        literal.value = without_c_comments(str(literal.value))
    return _dump(tree)


def _dump(node: object) -> str:
    """Like ast.dump, but the same in every version of Python."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        node.values = [v for v in node.values if not (isinstance(v, ast.Constant) and not v.value)]
    if isinstance(node, ast.AST):
        fields = ((name, value) for name, value in ast.iter_fields(node) if value not in (None, []))
        return f"{type(node).__name__}({','.join(f'{n}={_dump(value)}' for n, value in fields)})"
    return f"[{','.join(map(_dump, node))}]" if isinstance(node, list) else ascii(node)
