"""Tells from code whether it reads a clock, or measures the card in another way."""

import re

# Only real calls, since this decides whether prose may quote the program's values.
_CLOCK = re.compile(
    r"\b(?:perf_counter|process_time|monotonic|time)(?:_ns)?\(|\btimeit\b|%time\b|\bdefault_timer\b"
    r"|(?:clock|datetime|[cC]lock>?)(?:::|\.)now\(|\bclock(?:64|_gettime)?\(|\bglobaltimer\b"
    r"|\b(?:gettimeofday|timespec_get|omp_get_wtime|MPI_Wtime|__rdtsc|do_bench|benchmark)\("
    r"|ElapsedTime\w*\(|elapsed_time\(|\bfrom time import (?!sleep$)|\bbenchmark\.Timer\("
    # A shell's.
    r"|(?:^|[;&|(!]) *time +[\w./(]|\bdate +\+|\$\{?(?:SECONDS|EPOCH)|\bhyperfine\b",
    re.M,
)
# When in doubt, yes: running alone only costs time.
_MAY_MEASURE = re.compile(
    r"perf_counter|monotonic|\btime\.time|\bnow\s*\(|clock|elapsed|(?:\b|_)bench|timer|timing"
    r"|profil|autotun|nvml|cupti|nvidia-smi|\b(?:ncu|nsys|nvprof|cuda-gdb)\b|sanitizer|memcheck"
    r"|mem_?get_?info|mem(?:ory)?_?(?:info|stats|summary|usage|used|reserved|allocat|pool|fraction)"
    r"|(?:free|total|used)_?(?:bytes|mem)|out.?of.?mem"
    # It could catch the error that its neighbours have caused.
    r"|\bexcept\s*:|\bexcept\b[^:\n]*(?:Exception|RuntimeError|MemoryError|cuda)"
    # Streams do not overlap on a shared card.
    r"|StreamCreate|\bstream\s*\(|per.thread",
    re.I,
)


def reads_clock(code: str) -> bool:
    return bool(_CLOCK.search(code))


def may_measure(code: str) -> bool:
    return reads_clock(code) or bool(_MAY_MEASURE.search(code))
