"""Turns the options of a `run` fence into checked values."""

import math
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import TypeVar, get_args

from kerneldocs.model.emulation import FINDING_KINDS
from kerneldocs.model.errors import UserError, suggestion
from kerneldocs.model.patterns import Pattern, parse_pattern
from kerneldocs.model.snippet import ChartKind, Comparison, MapRequest, OutputKind, RunOptions
from kerneldocs.model.varying import Varying

OPTIONS = (
    "run", "file", "name", "session", "flags", "args", "inputs", "needs", "timeout",
    "show", "output", "table", "map", "order", "tolerance", "varies", "expect", "check",
    "emulator_args", "changes", "title", "linenums", "hl_lines",
    "image", "alt", "image_tolerance", "chart", "counts", "stderr",
)  # fmt: skip
EXPECTATIONS = ("compile-error", "failure", *FINDING_KINDS)

_MAP = re.compile(r"(\w+(?:(?:\.|::)\w+)*)(?::((?:\s*[1-9]\d*\s*[x×]){1,2}\s*[1-9]\d*))?")
_Choice = TypeVar("_Choice", bound=str)


class Options:
    def __init__(self, given: Mapping[str, str | None]) -> None:
        self._given = given

    def text(self, key: str) -> str | None:
        value = self._given.get(key)
        if key in self._given and not (value or "").strip():
            raise UserError(f'{key} needs a value; write {key}="..."')
        return value

    def matching(self, key: str, regex: str, example: str) -> str | None:
        value = self.text(key)
        if value is not None and not re.fullmatch(regex, value):
            raise UserError(f'{key}="{value}" is not valid; write it as in {key}="{example}"')
        return value

    def identifier(self, key: str) -> str | None:
        return self.matching(key, r"\w[\w. -]*", "first-kernel")

    def choice(self, key: str, choices: Sequence[_Choice]) -> _Choice | None:
        value = self.text(key)
        return None if value is None else _one_of(key, value, choices)

    def words(self, key: str) -> tuple[str, ...]:
        try:
            return tuple(shlex.split(self._given.get(key) or ""))
        except ValueError as error:
            raise UserError(f"{key} has an open quote or a last backslash; close it") from error

    def number(self, key: str, example: str, *, zero: bool = False) -> float | None:
        if (value := self.text(key)) is None:
            return None
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not (0 < number < math.inf or (zero and number == 0)):
            raise UserError(f'{key}="{value}" is no positive number; write {key}="{example}"')
        return number

    def table(self) -> Pattern | bool:
        if self._given.get("table") is None:
            return "table" in self._given
        return parse_pattern(self.text("table") or "")

    def output(self) -> OutputKind:
        choices: tuple[OutputKind, ...] = ("collapsed", "none", "markdown")
        output = self.choice("output", choices) or "shown"
        if output == "markdown" and "table" in self._given:
            raise UserError('output="markdown" makes its own tables; remove table')
        return output

    def stderr(self, *, by_default: bool) -> bool:
        choice = self.choice("stderr", ("show", "hide"))
        return choice == "show" if choice else by_default

    def chart(self) -> ChartKind | None:
        chart: ChartKind | None = self.choice("chart", get_args(ChartKind))
        if chart and "table" not in self._given:
            raise UserError('a chart is drawn from a table; add table or table="pattern"')
        return chart

    def images(self) -> tuple[str, ...]:
        names = self.words("image") if self.text("image") else ()
        if any(map(posixpath.isabs, names)):
            raise UserError('image counts from the program\'s folder, as in image="out.png"')
        return tuple(dict.fromkeys(map(posixpath.normpath, names)))

    def comparison(self) -> Comparison:
        return Comparison(
            any_order=self.choice("order", ("any",)) is not None,
            tolerance=self.number("tolerance", "1e-6", zero=True) or 0.0,
            varies=self._varying(),
            image_tolerance=self.number("image_tolerance", "0.01", zero=True),
        )

    def run(self) -> RunOptions:
        kinds = (self.text("expect") or "").replace(",", " ").split()
        needs = self.choice("needs", ("gpu", "cpu"))
        run = RunOptions(
            needs_gpu=needs == "gpu",
            needs_cpu=needs == "cpu",
            timeout=self.number("timeout", "60"),
            checks=self.choice("check", ("off", "on")) != "off",
            expect=frozenset(_one_of("expect", kind, EXPECTATIONS) for kind in kinds),
            map=self._map(),
            emulator_args=self.words("emulator_args") if "emulator_args" in self._given else None,
            counts=self._counts(),
        )
        if run.needs_gpu and run.needs_emulator:
            raise UserError('counts, maps and findings come from the emulator; remove needs="gpu"')
        if run.needs_gpu and run.emulator_args is not None:
            raise UserError('needs="gpu" keeps it off the emulator; remove that or emulator_args')
        if run.expects_finding and not run.checks:
            raise UserError('findings come from the checks; remove check="off"')
        return run

    def _varying(self) -> Varying | None:
        """Each line of the value is a pattern or, in a table and with no brace, a column."""
        if (given := self.text("varies")) is None:
            return None
        table, values = self.table(), given.split("\n")
        columns = [value for value in values if table and "{" not in value]
        patterns = tuple(parse_pattern(value) for value in values if value not in columns)
        varying = Varying(patterns, tuple(map(str.strip, columns)), table)
        varying.check_columns([])
        return varying

    def _counts(self) -> tuple[str, ...] | None:
        if "counts" not in self._given:
            return None
        value = self._given["counts"] or ""
        kernels = tuple(value.replace(",", " ").split())
        if not all(map(str.isidentifier, kernels)):
            raise UserError(
                f'counts="{value}" is not valid; write a bare `counts`, '
                'or name kernels as in counts="copy transpose"'
            )
        return kernels

    def _map(self) -> MapRequest | None:
        if (value := self.text("map")) is None:
            return None
        if (match := _MAP.fullmatch(value)) is None:
            raise UserError(
                f'map="{value}" is not valid; write "out", "kernel.out", '
                'or with rows x columns "out:4x8", or with slices too "out:2x4x8"'
            )
        shape = tuple(map(int, re.split("[x×]", match[2]))) if match[2] else None
        return MapRequest(match[1], shape)


def _one_of(key: str, value: str, choices: Sequence[_Choice]) -> _Choice:
    for choice in choices:
        if choice == value.strip().lower():
            return choice
    raise UserError(f'{key}="{value}" is unknown; {suggestion(value, choices)}')
