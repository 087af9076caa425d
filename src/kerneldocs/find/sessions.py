"""Joins the blocks of a session into one ordinary program."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kerneldocs.find.regions import MarkedSource
from kerneldocs.languages.python_syntax import awaits, parse_python
from kerneldocs.languages.scripts.outputs import AWAITS
from kerneldocs.model.program import Source
from kerneldocs.model.snippet import Excerpt

_IMPORT = "from sys import displayhook  # prints a value as a notebook does"


@dataclass(frozen=True)
class Joined:
    main: MarkedSource
    # For each block, the joined program's line for each of its own.
    lines: tuple[tuple[int, ...], ...]

    @property
    def part_starts(self) -> tuple[int, ...]:
        return tuple(lines[-1] + 1 for lines in self.lines[:-1])

    def placed(self, part: int, code: Excerpt) -> Excerpt:
        """A block's code as its author wrote it, with the lines that it has in the program."""
        lines = tuple(self.lines[part][line - 1] for line in code.lines)
        return replace(code, source=self.main.source, lines=lines)


def join(blocks: Sequence[MarkedSource], *, echo: bool) -> Joined:
    """With `echo`, each block prints the value of its last expression."""
    program: list[str] = []
    page_lines: list[int] = []
    placed: list[tuple[int, ...]] = []
    imported = False
    for block in blocks:
        written = block.source.text.split("\n")[:-1]
        tree = parse_python(block.source.text) if echo else None
        lines = _with_echo(written, tree.body[-1]) if tree and tree.body else written
        import_before = first_ordinary_line(tree) if tree and lines != written else 0
        if program:
            program.append("")
            page_lines.append(block.line_map.lines[0])
        own: list[int] = []
        for number, (line, page_line) in enumerate(
            zip(lines, block.line_map.lines, strict=True), 1
        ):
            if number == import_before and not imported:
                program.append(_IMPORT)
                page_lines.append(page_line)
                imported = True
            program.append(line)
            page_lines.append(page_line)
            own.append(len(program))
        placed.append(tuple(own))
    if echo and any(awaits(block.source.text) for block in blocks):
        program.append(AWAITS.rstrip())
        page_lines.append(page_lines[-1])
    source = Source(blocks[0].source.path, "".join(f"{line}\n" for line in program))
    line_map = replace(blocks[0].line_map, lines=tuple(page_lines))
    return Joined(MarkedSource(source, line_map), tuple(placed))


def _with_echo(lines: list[str], last: ast.stmt) -> list[str]:
    """Wrap a trailing expression in displayhook(), unless it prints or a semicolon mutes it."""
    if not isinstance(last, ast.Expr) or last.end_lineno is None:
        return lines
    if isinstance(last.value, ast.Call) and ast.unparse(last.value.func) == "print":
        return lines
    # The tree's columns count bytes.
    edited = [line.encode() for line in lines]
    first, final, end = last.lineno - 1, last.end_lineno - 1, last.end_col_offset
    if edited[final][end:].lstrip().startswith(b";"):
        return lines
    depth = 2 if isinstance(last.value, ast.Tuple) else 1
    edited[final] = edited[final][:end] + b")" * depth + edited[final][end:]
    before, after = edited[first][: last.col_offset], edited[first][last.col_offset :]
    edited[first] = before + b"displayhook" + b"(" * depth + after
    return [line.decode() for line in edited]


def first_ordinary_line(tree: ast.Module) -> int:
    """Nothing may stand before `from __future__ import ...`."""
    futures = [
        node.end_lineno or 0
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and node.module == "__future__"
    ]
    return max(futures, default=0) + 1
