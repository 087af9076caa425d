"""Swaps our fences and values for tokens, so that nothing can read them as markup or a template."""

from collections.abc import Callable
from itertools import accumulate

from kerneldocs.find.fences import VALUE_SIGN, our_fences
from kerneldocs.find.prose import value_spans


def swapped(text: str, token: Callable[[int, str], str], *, guess: bool) -> str:
    """`token` is given a line and, for a value in prose, its span."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    cuts = [
        (starts[fence.line - 1] + len(fence.prefix), starts[fence.last_line] - 1, fence.line, "")
        for fence in our_fences(lines, guess=guess)
    ]
    for span in value_spans(text) if VALUE_SIGN in text else ():
        cuts.append((span.start, span.end, text.count("\n", 0, span.start) + 1, span.text))
    pieces: list[str] = []
    position = 0
    for start, end, line, quoted in sorted(cuts):
        pieces += text[position:start], token(line, quoted)
        position = end
    return "".join([*pieces, text[position:]])
