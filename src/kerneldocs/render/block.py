"""One snippet as HTML: its code, the ways to take it home, and its output."""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from kerneldocs.languages.python_syntax import parse_python
from kerneldocs.languages.registry import language_of, owner_of
from kerneldocs.model.errors import UserError
from kerneldocs.model.program import Source
from kerneldocs.model.snippet import Excerpt, Snippet
from kerneldocs.render.highlighting import Code
from kerneldocs.render.output import OutputView
from kerneldocs.render.templating import render_template
from kerneldocs.system.terminal import plain_text, trimmed_lines

# Gives HTML in the site's own style.
Highlighter = Callable[[Code], Markup]
# Marks the place, right after the code, where Material looks for its list of annotations.
ANNOTATIONS = "<!-- annotations -->"
_VALUE = r'<span class="kd-value" title="[^"]*">([^<]*)</span>'
_TAG = re.compile(rf"""<[a-zA-Z](?:"(?:{_VALUE}|[^"])*+"|'[^']*+'|[^<>"'])*+>""")


@dataclass(frozen=True)
class Links:
    # The address and file name of the program, and then of each large data file.
    downloads: list[tuple[str, str]]
    playground: str | None
    # The address of the site's folder for our files.
    assets: str


def render_snippet(snippet: Snippet, view: OutputView, highlight: Highlighter, links: Links) -> str:
    program, display = snippet.program, snippet.display
    code, whole = Markup(), []
    transcript, stderr_lines = _transcript(snippet, view)
    if shown := display.code:
        marked = [*(display.hl_lines or "").split(), *_changed_lines(snippet, shown)]
        marked += stderr_lines
        # A finding's line is where a mistake shows, which need not be where it was made.
        hl_lines = " ".join(map(str, marked or _finding_lines(snippet, view, shown)))
        options = {"title": display.title, "linenums": display.linenums, "hl_lines": hl_lines}
        lexer = _lexer(snippet, shown.source)
        # A region of a CuPy program may lie inside a kernel's string.
        if lexer == "python" and "__global__" in shown.text and not parse_python(shown.text):
            lexer = "cuda"
        text = shown.text
        if snippet.steps:
            text, lexer = transcript, program.language
        code = highlight(Code(text, lexer, options, display.classes))
        code += Markup(ANNOTATIONS if "annotate" in display.classes else "")
        if snippet.part is None:
            whole = [
                highlight(Code(s.text, _lexer(snippet, s), {"title": program.name_of(s.path)}))
                for s in program.code[bool(snippet.steps) :]
                if s.text != shown.text or len(program.code) > 1
            ]
    needs_telling = program.flags or program.args
    has_box = display.output != "none" and not view.is_empty
    # A transcript holds its own commands and output, and the box under it only says where it ran.
    command = language_of(program).command(program) if has_box or needs_telling else ""
    return render_template(
        "snippet.html",
        code=code,
        whole=whole,
        links=links,
        view=view,
        # The author's own marks keep the theme's colour.
        marks_stderr=stderr_lines and not display.hl_lines,
        has_box=has_box or bool(snippet.steps),
        collapsed=display.output == "collapsed",
        command="" if snippet.steps else command,
        commands="".join(step.command for step in snippet.steps),
        findings=[
            (finding, _line_at(snippet, finding.file, finding.line)) for finding in view.findings
        ],
    )


def render_value(value: str, title: str) -> str:
    """`title` says where the value came from."""
    return Markup('<span class="kd-value" title="{}">{}</span>').format(title, value)


def with_plain_values_in_tags(html: str) -> str:
    """In an attribute, such as a picture's alt text, a value can be only text."""
    return _TAG.sub(lambda tag: re.sub(_VALUE, r"\1", tag[0]), html) if "kd-value" in html else html


def render_problem(problem: UserError) -> str:
    return render_template("problem.html", message=str(problem))


def _transcript(snippet: Snippet, view: OutputView) -> tuple[str, list[int]]:
    """Each command, and under it what it really printed. The numbers are the lines of stderr."""
    text = ""
    stderr_lines: list[int] = []
    for number, step in enumerate(snippet.steps, 1):
        text += step.shown
        own = (output for output in view.printed if output.step == number)
        for kind, group in groupby(own, lambda output: output.kind):
            lines = trimmed_lines(plain_text("".join(output.text for output in group)))
            if kind == "stderr":
                first = text.count("\n") + 1
                stderr_lines += range(first, first + len(lines))
            text += "".join(f"{line}\n" for line in lines)
        text += "\n" * step.is_spaced
    return text.rstrip("\n") + "\n", stderr_lines


def _lexer(snippet: Snippet, source: Source) -> str:
    program = snippet.program
    language = language_of(program)
    is_own = language.owns(source.path) or (source == program.main and language.name != "cmake")
    language = language if is_own else owner_of(source.path) or language
    return language.lexer or language.name


def _finding_lines(snippet: Snippet, view: OutputView, shown: Excerpt) -> Iterator[int]:
    name = "" if snippet.steps else snippet.program.name_of(shown.source.path)
    at_fault = {finding.line for finding in view.findings if finding.file == name}
    return (number for number, line in enumerate(shown.lines, 1) if line in at_fault)


def _changed_lines(snippet: Snippet, shown: Excerpt) -> Iterator[int]:
    if (earlier := snippet.display.changes_from) is None:
        return iter(())
    lines = shown.source.text.split("\n")
    matcher = difflib.SequenceMatcher(None, earlier.text.split("\n"), lines, autojunk=False)
    kept = {b + step + 1 for _, b, size in matcher.get_matching_blocks() for step in range(size)}
    return (number for number, line in enumerate(shown.lines, 1) if line not in kept)


def _line_at(snippet: Snippet, file: str, line: int) -> str:
    for source in snippet.program.sources:
        if snippet.program.name_of(source.path) == file:
            return "".join(source.text.split("\n")[line - 1 : line]).strip()
    return ""
