"""Reads `pycon` and `console` fences: commands after prompts, and output that the author typed."""

import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from kerneldocs.find.regions import MarkedSource
from kerneldocs.languages.language import Language
from kerneldocs.model.errors import Location, UserError, suggestion
from kerneldocs.model.program import Source
from kerneldocs.model.snippet import LineMap, Step

_DIRECTIVE = re.compile(r"""\#\s*doctest:\s*([^\n'"]*)$""", re.M)
_HEREDOC = re.compile(r"""(?<!<)<<-?\s*["']?([A-Za-z_]\w*)""")
_GOES_ON = ("\\", "|", "&&")


@dataclass
class _Entry:
    """One command, as it is being read."""

    # The page's line, the text as written, and the text without its prompt.
    lines: list[tuple[int, str, str]]
    typed: list[str] = field(default_factory=list)

    @property
    def code(self) -> str:
        return "".join(f"{code}\n" for _, _, code in self.lines)

    @property
    def is_unfinished(self) -> bool:
        """Whether a shell would ask for another line."""
        lines = [code.strip() for _, _, code in self.lines]
        if heredoc := _HEREDOC.search(self.code):
            return heredoc[1] not in lines
        return lines[-1].endswith(_GOES_ON)


def read_transcript(
    language: Language,
    path: str,
    locate: Callable[[int], Location],
    numbered: Iterable[tuple[int, str]],
) -> tuple[MarkedSource, tuple[Step, ...]]:
    """The commands as an ordinary program, and what the page shows of each."""
    code: list[tuple[int, str]] = []
    steps = []
    for entry in _entries(language, locate, list(numbered)):
        where = locate(entry.lines[0][0])
        flags = () if language.is_shell else _doctest_flags(entry.code, where)
        skipped = "+SKIP" in flags
        # doctest passes over a prompt that holds only a comment, and over the text below it.
        is_comment = not language.is_shell and re.fullmatch(r" *(?:#.*)?\n", entry.code)
        typed = "" if skipped or is_comment else "\n".join(entry.typed).rstrip()
        shown = "".join(f"{written}\n" for _, written, _ in entry.lines)
        is_spaced = bool(entry.typed) and not entry.typed[-1].strip()
        lines = [(line, f"# {text}" if skipped else text) for line, _, text in entry.lines]
        if not language.is_shell and len(lines) > 1 and lines[-1][1].startswith((" ", "\t")):
            lines.append((lines[-1][0], ""))  # Python's prompt needs it to end a block.
        command = "".join(f"{text}\n" for _, text in lines)
        steps.append(Step(where, len(code) + 1, shown, command, typed, flags, is_spaced))
        code += lines
    source = Source(path, "".join(f"{text}\n" for _, text in code))
    return MarkedSource(source, LineMap("", tuple(line for line, _ in code))), tuple(steps)


def _entries(
    language: Language, locate: Callable[[int], Location], numbered: list[tuple[int, str]]
) -> list[_Entry]:
    first, further = language.prompts
    lines = textwrap.dedent("\n".join(line for _, line in numbered)).split("\n")
    entries: list[_Entry] = []
    margin = ""
    for (number, _), line in zip(numbered, lines, strict=False):
        # As in doctest, each example may have its own indentation.
        if not language.is_shell and line.split()[:1] == [first]:
            margin = line.partition(first)[0]
        line = line.removeprefix(margin)
        last = entries[-1] if entries and not entries[-1].typed else None
        prompt, _, code = line.partition(" ")
        if last and prompt == further:
            last.lines.append((number, line, code))
        elif last and language.is_shell and last.is_unfinished:
            last.lines.append((number, line, line))
        elif prompt == first:
            entries.append(_Entry([(number, line, code)]))
        elif entries:
            entries[-1].typed.append(line)
        elif line.strip():
            plain = "bash" if language.is_shell else "python"
            message = f"this line has no prompt; begin it with `{first} `, or write `{plain} run`"
            raise UserError(message, locate(number))
    if not entries:
        raise UserError(f"this fence is empty; write a command in it, after `{first} `")
    return entries


def _doctest_flags(code: str, where: Location) -> tuple[str, ...]:
    flags = tuple(f for text in _DIRECTIVE.findall(code) for f in text.replace(",", " ").split())
    for flag in flags:
        from doctest import OPTIONFLAGS_BY_NAME  # It is slow to import.

        if flag[0] not in "+-" or flag[1:] not in OPTIONFLAGS_BY_NAME:
            known = [f"+{name}".lower() for name in OPTIONFLAGS_BY_NAME]
            hint = re.sub(r"\+\w+", lambda name: name[0].upper(), suggestion(flag, known))
            raise UserError(f"doctest has no option {flag!r}; {hint}", where)
    return flags
