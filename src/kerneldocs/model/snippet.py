"""What the finder makes of a page: the values that every later stage reads."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from kerneldocs.model.emulation import FINDING_KINDS
from kerneldocs.model.errors import Location
from kerneldocs.model.mime import without_scripts
from kerneldocs.model.patterns import Pattern
from kerneldocs.model.program import TOOLKIT, Program, Source
from kerneldocs.model.result import Output, Result
from kerneldocs.model.varying import Varying


@dataclass(frozen=True)
class MapRequest:
    parameter: str
    # Rows and columns, or slices, rows and columns.
    shape: tuple[int, ...] | None = None


@dataclass(frozen=True)
class RunOptions:
    needs_gpu: bool = False
    needs_cpu: bool = False
    # It must have the card to itself, whatever its code says.
    measures: bool = False
    timeout: float | None = None
    checks: bool = True
    # The ways in which it must go wrong.
    expect: frozenset[str] = frozenset()
    map: MapRequest | None = None
    # They replace the program's args wherever no GPU runs it.
    emulator_args: tuple[str, ...] | None = None
    # The kernels whose counts are shown. Empty for all of them, and None for no counts.
    counts: tuple[str, ...] | None = None

    @property
    def expects_finding(self) -> bool:
        return not self.expect.isdisjoint(FINDING_KINDS)

    @property
    def needs_emulator(self) -> bool:
        return bool(self.map) or self.counts is not None or self.expects_finding


@dataclass(frozen=True)
class Comparison:
    """How far two outputs may differ and still agree."""

    any_order: bool = False
    tolerance: float = 0.0
    varies: Varying | None = None
    # The share of a picture's pixels that may differ, if the fence gives one.
    image_tolerance: float | None = None


@dataclass(frozen=True)
class Excerpt:
    """The code that a page shows."""

    source: Source
    text: str
    # The source's line for each line of the text.
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Quote:
    """A value of a snippet's output that the page's prose shows."""

    location: Location
    # The code span as its author wrote it: "output:NAME pattern".
    span: str
    pattern: Pattern


ChartKind = Literal["bar", "line", "line log"]
OutputKind = Literal["shown", "collapsed", "none", "markdown"]


@dataclass(frozen=True)
class Display:
    code: Excerpt | None = None
    output: OutputKind = "shown"
    # True for CSV or TSV.
    table: Pattern | bool = False
    title: str | None = None
    linenums: str | None = None
    hl_lines: str | None = None
    # A file whose differences from this one are marked.
    changes_from: Source | None = None
    # For the code block, such as Material's "annotate" and "no-copy".
    classes: tuple[str, ...] = ()
    chart: ChartKind | None = None
    # Which of the program's images this fence shows, and what its pictures or chart show.
    images: tuple[str, ...] = ()
    alt: str | None = None
    # Whether the page shows what a run that succeeds wrote to stderr.
    stderr: bool = False
    # What prose calls it, and the values that it takes from it.
    name: str | None = None
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class LineMap:
    """Where a source's author edits it: in a page, or in a file of the project."""

    file: str
    # That file's line for each line of the source.
    lines: tuple[int, ...]
    # If the page has includes: the place of each line of its text, once they are read.
    places: tuple[Location, ...] = field(default=(), repr=False)

    def locate(self, line: int) -> Location:
        number = self.lines[min(max(line, 1), len(self.lines)) - 1] if self.lines else 1
        return self.places[number - 1] if self.places else Location(self.file, number)


@dataclass(frozen=True)
class Step:
    """One command of a transcript."""

    location: Location
    # Its first line in its block's code.
    start: int
    # With its prompts, and without.
    shown: str
    command: str
    # The output that the author typed, with doctest's options for comparing it.
    typed: str = ""
    flags: tuple[str, ...] = ()
    # Whether a blank line follows.
    is_spaced: bool = False

    @property
    def exception(self) -> str | None:
        """The message, if what the author typed ends with a traceback."""
        header = r"Traceback \((?:most recent call|innermost) last\):"
        found = re.search(rf"{header}.*?^(\w.*)", self.typed, re.M | re.S)
        return found[1] if found else None


@dataclass(frozen=True)
class Snippet:
    location: Location
    program: Program
    # Where its recording lies, under the recordings folder and without a suffix.
    recording: str
    run: RunOptions = RunOptions()
    comparison: Comparison = Comparison()
    display: Display = Display()
    # By each source's path.
    line_maps: Mapping[str, LineMap] = field(default_factory=dict, repr=False, compare=False)
    # Which block of its session this is.
    part: int | None = None
    # Which block of its session has the `expect`.
    faulty_part: int | None = None
    # The commands of a transcript.
    steps: tuple[Step, ...] = ()
    # The outputs that each cell of a notebook was saved with.
    saved: tuple[tuple[Output, ...], ...] = field(default=(), repr=False, compare=False)

    def program_on(self, *, gpu: bool) -> Program:
        """The program with the arguments that it gets there."""
        args = self.run.emulator_args
        return self.program if gpu or args is None else replace(self.program, args=args)

    def outputs_in(self, result: Result) -> list[Output]:
        """Its block's outputs, and then the images that it names."""
        named = {output.name: output for output in result.outputs}
        own = (output for output in result.outputs_of(self.part) if not output.name)
        if self.program.language != "notebook":
            own = (without_scripts(output) for output in own)
        return [*own, *(named[name] for name in self.display.images if name in named)]

    @property
    def may_use_gpu(self) -> bool:
        """What a finding describes is undefined on a GPU, so it comes from the emulator."""
        return not (self.run.expects_finding or self.run.needs_cpu)

    @property
    def seems_gpu_code(self) -> bool:
        """The first guess. Only a run can tell whether a library reaches CUDA."""
        libraries = self.program.gpu_libraries - {TOOLKIT}
        return self.may_use_gpu and (bool(libraries) or self.run.needs_gpu)


@dataclass(frozen=True)
class Directive:
    """A fence that places an exercise, the list of exercises or the playground."""

    location: Location
    # "exercise", "exercise-list" or "playground".
    kind: str
    # An exercise's folder under the snippets folder.
    folder: str | None = None
    # The code that a playground starts with.
    body: str = ""
