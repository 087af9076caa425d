"""Tells from a program's code whether it reads a clock, or measures the card in another way."""

import re

from kerneldocs.languages.comments import without_comments
from kerneldocs.model.program import Program

_CLOCK = re.compile(
    r"perf_counter|process_time|monotonic|\btime(?:_ns)?\s*\(|\btime\.time|timeit|%time"
    r"|\bnow\s*\(|\bclock\w*\s*\(|gettimeofday|timespec_get|wtime|rdtsc"
    r"|elapsed|(?:\b|_)bench|timer|timing"
    # A shell's.
    r"|(?:^|[;&|(!])\s*time\s+[\w./(]|\bdate\s+\+|\$\{?(?:SECONDS|EPOCH)|hyperfine",
    re.I | re.M,
)
_CARD = re.compile(
    r"profil|autotun|nvml|cupti|nvidia-smi|\b(?:ncu|nsys|nvprof|cuda-gdb)\b|sanitizer|memcheck"
    r"|mem_?get_?info|mem(?:ory)?_?(?:info|stats|summary|usage|used|reserved|allocat|pool|fraction)"
    r"|(?:free|total|used)_?(?:bytes|mem)|out.?of.?mem"
    # Streams do not overlap on a shared card.
    r"|StreamCreate|\bstream\s*\(|per.thread",
    re.I,
)


def reads_clock(program: Program) -> bool:
    return bool(_CLOCK.search(_code(program)))


def may_measure(program: Program) -> bool:
    """When in doubt, yes: running alone only costs time."""
    code = _code(program)
    return bool(_CLOCK.search(code) or _CARD.search(code))


def _code(program: Program) -> str:
    texts = (without_comments(source.text, source.path) for source in program.code)
    return "\n".join([*texts, *program.flags, *program.args])
