"""Reduces source text to what is left without its comments and layout.

Recordings of format 1 store a hash of this text, so no change here may alter it.
"""

import functools
import re

from kerneldocs.model.program import Program

C_SUFFIXES = (".cu", ".cuh", ".c", ".h", ".cpp", ".hpp", ".cc", ".hh", ".cxx", ".hxx", ".inl")
_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_C_PIECE = re.compile(
    rf"""(?P<kept>R"(?P<edge>[^\s()\\]*)\(.*?\)(?P=edge)"|\b\d[\w.']*|{_QUOTED})
    |(?:\s|//(?:\\\n|[^\n])*|/\*.*?\*/)+""",
    re.X | re.S,
)
_HASH_PIECE = re.compile(
    rf"""(?P<long>\"{{3}}(?:\\.|[^\\])*?\"{{3}}|'{{3}}(?:\\.|[^\\])*?'{{3}})
    |(?P<short>{_QUOTED})|(?P<bracket>[][(){{}}])|(?P<blank>(?:\s|\#[^\n]*)+)""",
    re.X | re.S,
)
_BLOCK_COMMENT = re.compile(r"//[^\n]*|(/\*.*?\*/)", re.S)


def without_comments(text: str, path: str, language: str = "") -> str:
    if language == "python" or path.endswith((".py", ".ipynb")):
        return _without_hash_comments(text, indentation_counts=True)
    if path.endswith(("CMakeLists.txt", ".cmake")):
        return _without_hash_comments(text, indentation_counts=False)
    is_c = language or path.endswith(C_SUFFIXES)
    return without_c_comments(text) if is_c else text.replace("\r\n", "\n")


def bare_code(program: Program) -> str:
    """All that its author tells it, to search for words in."""
    texts = (without_comments(source.text, source.path) for source in program.code)
    return "\n".join([*texts, *program.flags, *program.args, ""])


def without_c_comments(text: str, *, keep_lines: bool = False) -> str:
    """With `keep_lines`, all code stays on the line that it had."""

    def reduce(piece: re.Match[str]) -> str:
        if piece["kept"]:
            return piece[0]
        if keep_lines:
            return "\n" * piece[0].count("\n") or " "
        # A line's end matters to the preprocessor, unless it is inside a block comment.
        return "\n" if "\n" in _BLOCK_COMMENT.sub("", piece[0]) else " "

    reduced = _C_PIECE.sub(reduce, text)
    return reduced.rstrip() if keep_lines else reduced.strip()


@functools.lru_cache(4096)  # Each example of a library loads the same modules.
def _without_hash_comments(text: str, *, indentation_counts: bool) -> str:
    indents, depth = [0], 0

    def reduce(piece: re.Match[str]) -> str:
        nonlocal depth
        if piece["long"]:
            is_kernel = "__global__" in piece[0] or "__device__" in piece[0]
            return without_c_comments(piece[0][3:-3]) if is_kernel else piece[0]
        if piece["bracket"]:
            depth += 1 if piece[0] in "([{" else -1
        if not piece["blank"]:
            return piece[0]
        if "\n" not in piece[0] or depth > 0 or not indentation_counts:
            return " "
        width = len(piece[0].rpartition("\n")[2].expandtabs())
        while indents[-1] > width:
            indents.pop()
        if indents[-1] < width:
            indents.append(width)
        return "\n" + "\t" * (len(indents) - 1)

    return _HASH_PIECE.sub(reduce, f"\n{text}\n").strip()
