"""What stands under a snippet's code: its output, its intended faults, its map and its counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import ClassVar

from markupsafe import Markup

from kerneldocs.model.emulation import Finding, Trace
from kerneldocs.model.result import Output, Result
from kerneldocs.model.snippet import Snippet
from kerneldocs.render.chart import Chart, chart_of
from kerneldocs.render.map import render_map
from kerneldocs.render.markup import Sanitised, from_html, from_markdown
from kerneldocs.render.omissions import lacks_stderr, left_out
from kerneldocs.render.pictures import Picture, picture_of
from kerneldocs.render.streams import with_stderr
from kerneldocs.render.tables import Table, layout
from kerneldocs.system.terminal import plain_text


@dataclass(frozen=True)
class Stderr:
    kind: ClassVar[str] = "stderr"
    text: str


Piece = str | Stderr | Table | Chart | Picture | Sanitised


@dataclass(frozen=True)
class OutputView:
    label: str
    pieces: Sequence[Piece] = ()
    findings: tuple[Finding, ...] = ()
    # How it failed, as a sentence, and the compiler's or the program's own messages.
    failure: str = ""
    messages: str = ""
    notes: Sequence[str] = ()
    map: Markup = field(default_factory=Markup)
    has_run: bool = True
    # What a transcript shows among its commands.
    printed: Sequence[Output] = ()
    counts: Markup = field(default_factory=Markup)

    @property
    def is_rich(self) -> bool:
        return not all(isinstance(piece, str | Stderr | Table) for piece in self.pieces)

    @property
    def is_empty(self) -> bool:
        return self.has_run and not (self.pieces or self.findings or self.failure or self.notes)


NOT_RUN_YET = OutputView(
    "Not run yet",
    notes=["It needs a GPU or a tool that the machine which built this page lacks."],
    has_run=False,
)


def output_view(snippet: Snippet, result: Result, trace: Trace | None) -> OutputView:
    """Raises UserError where the output does not fit the fence's options."""
    outputs, how = snippet.outputs_in(result), snippet.comparison
    if how.any_order or snippet.display.output == "markdown":
        # Stderr must not cut the text that is sorted or rendered as a whole.
        outputs.sort(key=lambda output: output.kind == "stderr")
    outputs = with_stderr(outputs, is_shown=snippet.display.stderr)
    printed = [output for output in outputs if output.step and output.kind in ("text", "stderr")]
    text = plain_text("".join(output.text for output in outputs if output.kind == "text"))
    at_fault = bool(result.faults) and snippet.part == snippet.faulty_part
    if snippet.display.table and (text.strip() or not at_fault):
        pieces = _tabulated(snippet, text, outputs)
    else:
        pieces = list(_in_order(snippet, [each for each in outputs if each not in printed]))
    notes = []
    if how.any_order and text.strip() and not printed and snippet.display.output != "markdown":
        notes.append("Sorted here: the order of these lines can change from run to run.")
    lines = text.split("\n")
    if how.varies:
        how.varies.check_columns(lines)
    if how.varies and how.varies.masked(lines) != lines:
        no_gpu = "" if result.origin.is_gpu else ", and these are no GPU figures"
        notes.append(f"Some values vary from run to run{no_gpu}.")
    if kinds := dict.fromkeys(filter(None, map(left_out, outputs))):
        notes.append(f"Left out, as it needs a script: {', '.join(kinds)}.")
    if lacks_stderr(snippet, result):
        notes.append("Its stderr was not recorded.")
    failure = result.failure if at_fault and not result.findings else None
    error = "".join(output.text for output in result.outputs if output.kind == "error")
    return OutputView(
        result.origin.label,
        pieces,
        result.findings if at_fault else (),
        f"It {failure.reason}." if failure else "",
        plain_text(error).strip("\n") if failure else "",
        notes,
        Markup(render_map(trace, snippet.run.map.shape) if trace and snippet.run.map else ""),
        printed=printed,
    )


def _tabulated(snippet: Snippet, text: str, outputs: Sequence[Output]) -> list[Piece]:
    """All that it printed is cut into tables, and what it displayed follows."""
    display, any_order = snippet.display, snippet.comparison.any_order
    pieces: list[Piece] = [*layout(text, display.table, any_order=any_order)]
    if kind := display.chart:
        pieces = [chart_of(p, kind, display.alt) if isinstance(p, Table) else p for p in pieces]
    return [*pieces, *_in_order(snippet, [output for output in outputs if output.kind != "text"])]


def _in_order(snippet: Snippet, outputs: Sequence[Output]) -> Iterator[Piece]:
    for kind, group in groupby(outputs, lambda output: output.kind):
        if kind == "text":
            text = plain_text("".join(output.text for output in group))
            if snippet.display.output == "markdown" and text.strip():
                yield from _displayed(Output("html", text, "text/markdown", text), None)
            else:
                yield from layout(text, False, any_order=snippet.comparison.any_order)
        elif kind == "stderr":
            yield Stderr("".join(output.text for output in group).strip("\n"))
        elif kind != "error":
            for output in group:
                yield from _displayed(output, snippet.display.alt)


def _displayed(output: Output, alt: str | None) -> Sequence[Piece]:
    if output.kind == "image":
        return [picture_of(output, alt)]
    convert = {"text/html": from_html, "text/markdown": from_markdown}.get(output.media_type)
    if convert and (markup := convert(output.content)).html:
        return [markup]
    return layout(plain_text(output.text), False, any_order=False)
