"""Cuts an output into tables and text, as its fence asks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar

from kerneldocs.model.errors import UserError
from kerneldocs.model.patterns import Pattern
from kerneldocs.model.varying import delimiter_of

_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)", re.I)
_NUMERAL = re.compile(r"\s*[-+]?\d+(?:\.\d+)?")

Row = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    columns: Row
    rows: tuple[Row, ...]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers and nothing else."""
        cells = (
            [row[index] for row in self.rows if row[index]] for index in range(len(self.columns))
        )
        numeric = [bool(column) and all(map(_NUMBER.fullmatch, column)) for column in cells]
        return [numeric[0] and not are_versions([row[0] for row in self.rows]), *numeric[1:]]


def are_versions(labels: Sequence[str]) -> bool:
    """Whether labels such as 12.9 and 12.10 are versions, which would not rise as numbers."""
    if not all(re.fullmatch(r"[1-9]\d*\.(?:0|[1-9]\d?)", label) for label in labels):
        return False
    # No program prints one number as 12.9 and another as 12.10.
    has_ten = any(re.search(r"\.\d0", label) for label in labels)
    if has_ten and any(label[-2] == "." for label in labels):
        return True
    as_numbers, as_versions = sorted(labels, key=float), sorted(labels, key=_natural_key)
    return list(labels) in (as_versions, as_versions[::-1]) and as_numbers != as_versions


def layout(output: str, table: Pattern | bool, *, any_order: bool) -> list[Table | str]:
    pieces: list[Table | str]
    if isinstance(table, Pattern):
        pieces = _fitted(output, table)
    elif table:
        pieces = [_delimited(output)]
    else:
        text = output.rstrip().lstrip("\n")
        return [_sorted_text(text) if any_order else text] if text else []
    return [_sorted_table(piece) if any_order else piece for piece in pieces]


def _delimited(output: str) -> Table:
    if not output.strip():
        raise UserError(
            "it printed nothing to make a table of; print a header row, or remove table"
        )
    header = output.lstrip("\n").partition("\n")[0]
    reader = csv.reader(
        io.StringIO(output), delimiter=delimiter_of(header), skipinitialspace=True, strict=True
    )
    lines = output.split("\n")
    rows: list[Row] = []
    try:
        for cells in reader:
            line = lines[reader.line_num - 1]
            if not line.strip(" "):
                continue
            if rows and len(cells) != len(rows[0]):
                raise UserError(
                    f"row {len(rows)} of its table (output line {reader.line_num}: {line!r}) does "
                    f"not have the header's {len(rows[0])} cells, but {len(cells)}; print as many "
                    'in each row, or use table="pattern" to keep other lines as text'
                )
            rows.append(tuple(cell.strip() for cell in cells))
    except csv.Error as error:
        raise UserError(
            f"line {reader.line_num} of its output is not valid CSV ({error}); "
            "quote a whole cell, and double a quote inside it"
        ) from error
    return Table(rows[0], tuple(rows[1:]))


def _fitted(output: str, pattern: Pattern) -> list[Table | str]:
    pieces: list[list[Row] | str] = []
    for fits, group in groupby(
        output.split("\n"), lambda line: bool(line.strip() and pattern.fields(line))
    ):
        lines = list(group)
        if not fits:
            pieces += filter(None, ["\n".join(lines).rstrip().lstrip("\n")])
            continue
        rows = [pattern.fields(line) or () for line in lines]
        if pieces and isinstance(pieces[-1], list):
            pieces[-1] += rows
        else:
            pieces.append(rows)
    if not any(isinstance(piece, list) for piece in pieces):
        first = output.strip().partition("\n")[0]
        raise UserError(
            f"no line of its output fits the pattern {pattern.text!r}; the first line is "
            f"{first!r}. A pattern fits whole lines, with {{Name}} for each value"
        )
    return [p if isinstance(p, str) else Table(pattern.columns, tuple(p)) for p in pieces]


def _sorted_table(piece: Table | str) -> Table | str:
    if isinstance(piece, str):
        return piece
    key = _natural_key if are_versions([row[0] for row in piece.rows]) else _row_key
    return Table(piece.columns, tuple(sorted(piece.rows, key=key)))


def _row_key(row: Sequence[str]) -> list[tuple[int, Any]]:
    def is_number(cell: str) -> bool:
        return bool(_NUMBER.fullmatch(cell)) and "nan" not in cell.lower()

    return [(0, float(cell)) if is_number(cell) else (1, _natural_key(cell)) for cell in row]


def _natural_key(value: Sequence[str]) -> Any:
    from natsort import natsort_key  # It is slow to import, and most tables are not sorted.

    return natsort_key(value)


def _rows_among(lines: list[str]) -> list[bool]:
    """Which lines are rows: those that differ only in numbers, or else share a first word."""
    shapes = {line: _NUMERAL.sub("0", line) for line in lines}
    first_words = {line: line.strip().partition(" ")[0] for line in lines}
    for looks in (shapes, first_words):
        counts = Counter(looks.values())
        if max(counts.values()) > 1:
            return [counts[looks[line]] > 1 for line in lines]
    return [bool(line) for line in lines]


def _sorted_text(text: str) -> str:
    """Each run of rows is sorted, and other lines keep their place."""
    lines = text.split("\n")
    is_row = _rows_among(lines)
    ordered: list[str] = []
    for rows, group in groupby(zip(is_row, lines, strict=True), lambda pair: pair[0]):
        run = [line for _, line in group]
        ordered += sorted(run, key=lambda line: _row_key(line.split())) if rows else run
    return "\n".join(ordered)
