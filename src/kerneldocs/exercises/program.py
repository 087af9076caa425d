"""The program that an answer becomes part of. The terminal and the browser build the same one."""

import re
from pathlib import Path

import msgspec

from kerneldocs.exercises.exercise import CASES, Exercise
from kerneldocs.exercises.manifest import MANIFEST, locate
from kerneldocs.system.process import Limits

_HARNESS = Path(__file__).with_name("harness")
# What main.cu includes from this folder. The browser has it precompiled.
HEADERS = _HARNESS / "kd_cases"
# What every such program links.
GRADER = _HARNESS / "grader"
# Where the grader leaves its comparison.
RESULT_FILE = "result.json"
CASE_LIMITS = Limits(seconds=5)


class GradedProgram(msgspec.Struct, frozen=True, rename="camel"):
    main: str
    # Where the reader's code goes.
    answer_file: str
    # All other sources, by name.
    files: dict[str, str]
    # For each case.
    arguments: tuple[tuple[str, ...], ...]
    result_file: str = RESULT_FILE


def program_of(exercise: Exercise) -> GradedProgram:
    answer_file = f"answer{exercise.suffix}"
    cases = exercise.manifest.cases
    if exercise.cases_source is None:
        return GradedProgram(answer_file, answer_file, {}, tuple(case.args for case in cases))
    calls = ""
    start = "start_counting();" if exercise.manifest.counts else ""
    for n, case in enumerate(cases):
        # The compiler then reports a faulty call where it was written.
        line = locate(exercise.folder / MANIFEST, "call", n).line
        calls += f'case {n}: {start}\n#line {line} "{MANIFEST}"\n{{ {case.call}\n; }} break;\n'
    files = {"main.cu": (_HARNESS / "main.cu").read_text(encoding="utf-8")}
    # No macro of the answer may change the meaning of a name that comes after it.
    names = sorted(
        set(re.findall(r"[A-Za-z_]\w*", exercise.cases_source + calls + files["main.cu"]))
    )
    files |= {
        CASES: exercise.cases_source,
        "calls.h": calls,
        "save_macros.h": "".join(f'#pragma push_macro("{name}")\n' for name in names),
        "restore_macros.h": "".join(f'#pragma pop_macro("{name}")\n' for name in names),
    }
    return GradedProgram("main.cu", answer_file, files, tuple((str(n),) for n in range(len(cases))))
