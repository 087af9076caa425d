"""Names what a snippet gave, or may have given, and its page cannot show."""

import re
from collections.abc import Iterator

from kerneldocs.languages.registry import language_of
from kerneldocs.model.errors import UserError
from kerneldocs.model.mime import further_forms
from kerneldocs.model.result import Output, Result
from kerneldocs.model.snippet import Snippet

# A plain form that tells nothing, such as "<IPython.core.display.HTML object>".
_NAMES_ONLY_ITS_CLASS = re.compile(r"(?:<[\w.<>]+(?: object)?(?: at 0x\w+)?>)?\s*")


def omissions(snippet: Snippet, result: Result) -> Iterator[UserError]:
    """The warnings for a build."""
    if snippet.display.output == "none":
        return
    program = snippet.program
    if lacks_stderr(snippet, result):
        yield UserError(
            'it has stderr="show", but its recording is from a release that kept no stderr; '
            "record it again where it can run, or remove the option",
            snippet.location,
        )
    if program.language != "notebook":
        for output in filter(is_lost, snippet.outputs_in(result)):
            yield UserError(f"its {_loss(output)}", snippet.location)
        return
    for number, first_line in enumerate((1, *program.part_starts)):
        for output in filter(is_lost, result.outputs_of(number)):
            where = snippet.line_maps[program.main.path].locate(first_line)
            yield UserError(f"in code cell {number + 1}, the {_loss(output)}", where)


def lacks_stderr(snippet: Snippet, result: Result) -> bool:
    """Whether its author has asked for stderr, which an older recording cannot give."""
    language = language_of(snippet.program)
    is_usual = language.is_shell or language.name in ("notebook", "pycon")
    return snippet.display.stderr and not (is_usual or result.has_kept_stderr or result.failure)


def left_out(output: Output) -> str:
    """The media types of an object that a page shows only as text."""
    return ", ".join(further_forms(output.bundle)[0]) if output.kind == "text" else ""


def is_lost(output: Output) -> bool:
    return bool(left_out(output) and _NAMES_ONLY_ITS_CLASS.fullmatch(output.text))


def _loss(output: Output) -> str:
    return (
        f"output of the type {left_out(output)} needs a script or a viewer that the page lacks, "
        "and has no other form; display a picture or text instead"
    )
