"""Whether a transcript's real output agrees with the output that its author typed."""

import doctest
import re

from kerneldocs.compare.addresses import without_addresses
from kerneldocs.compare.outputs import output_difference
from kerneldocs.languages.scripts.outputs import TRACEBACK
from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Result
from kerneldocs.model.snippet import Snippet, Step
from kerneldocs.system.terminal import plain_text, trimmed_lines

_BLANK_LINE = re.compile(r"^<BLANKLINE>[ \t]*$", re.M)
_ADVICE = "Correct the typed output, or remove it: the page shows the real one."


def check_typed(snippet: Snippet, result: Result) -> None:
    """Raises UserError at the first command that printed something else."""
    outputs = result.outputs_of(snippet.part)
    for number, step in enumerate(snippet.steps, 1):
        texts = (each.text for each in outputs if each.step == number and each.kind == "text")
        real, typed = plain_text("".join(texts)), step.typed
        if not typed:
            continue
        if step.exception is not None and TRACEBACK in real:
            real, typed = real.rpartition(TRACEBACK)[2], step.exception
            if "+IGNORE_EXCEPTION_DETAIL" in step.flags:
                real, typed = (re.split("[:\n]", t)[0].rpartition(".")[2] for t in (real, typed))
        if "+DONT_ACCEPT_BLANKLINE" not in step.flags:
            real, typed = (_BLANK_LINE.sub("", text) for text in (real, typed))
        if _agree_as_in_doctest(step, typed, real):
            continue
        names = "typed in the page", result.origin.label
        if diff := output_difference(typed, real, snippet.comparison, names):
            raise UserError(f"its output is not the typed one\n{diff}\n{_ADVICE}", step.location)


def _agree_as_in_doctest(step: Step, typed: str, real: str) -> bool:
    flags = doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
    for flag in step.flags:
        bit = doctest.OPTIONFLAGS_BY_NAME[flag[1:]]
        flags = flags | bit if flag[0] == "+" else flags & ~bit
    want, got = ("".join(f"{line}\n" for line in trimmed_lines(text)) for text in (typed, real))
    check = doctest.OutputChecker().check_output
    return check(want, got, flags) or check(without_addresses(want), without_addresses(got), flags)
