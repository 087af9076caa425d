"""A verdict as text."""

import re

from kerneldocs.exercises.verdict import CaseResult, Verdict
from kerneldocs.system.terminal import plain_text

_MOST_OUTPUT_LINES = 20


def describe(verdict: Verdict, file: str) -> str:
    """The summary, as the browser words it, and then the evidence."""
    if not verdict.cases:
        messages = re.sub(
            r"(\./)?\banswer\.(cu|cpp|c)\b", lambda _: file, verdict.compiler_messages
        )
        return "\n\n".join(filter(None, [verdict.summary, messages.rstrip(), verdict.advice]))
    parts = [verdict.summary, "\n".join(_case(case) for case in verdict.cases)]
    shown = next((case for case in verdict.cases if case.faults), verdict.cases[0])
    if lines := plain_text(shown.output).splitlines():
        more = len(lines) - _MOST_OUTPUT_LINES
        lines[_MOST_OUTPUT_LINES:] = [f"... and {more} more lines"] if more > 0 else []
        parts.append("\n".join([f"Output of {shown.name}:", *(f"  {x[:200]}" for x in lines)]))
    return "\n\n".join(parts)


def _case(case: CaseResult) -> str:
    lines = [f"{'FAIL' if case.faults else 'ok':>6}  {case.name}"]
    if (value := case.value).expected:
        label = f"{value.label}: " if value.label else ""
        lines.append(f"{label}expected {value.expected}, actual {value.actual}")
    # The line above has said all about a wrong value.
    lines += (fault.problem for fault in case.faults if fault.kind != "wrong-value")
    return "\n          ".join(lines)
