"""Grades many versions of a solution in one program, since to compile each alone is far slower."""

import re
import signal
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from jinja2 import Template

from kerneldocs.emulator.errors import CompileFailure, Unsupported
from kerneldocs.exercises.exercise import Exercise
from kerneldocs.exercises.grading import case_run, compiled, run_in
from kerneldocs.exercises.mutation import functions_in
from kerneldocs.exercises.program import CASE_LIMITS, HEADERS, program_of
from kerneldocs.exercises.verdict import judge_case
from kerneldocs.system.process import Finished

_RUNNER = HEADERS.with_name("batch.h")
_MAIN = HEADERS.with_name("batch.cu.jinja")


def grade_together(exercise: Exercise, sources: Sequence[str]) -> list[str] | None:
    """The kind of each one's first fault, or "" if it passes.

    None if they cannot share a program. The solution comes along as version 0, and must pass in it.
    """
    versions = dict(enumerate([exercise.solution, *sources]))
    for share_cases in (True, False) if exercise.cases_source else ():
        if (kinds := _build_and_run(exercise, versions, share_cases)) is not None:
            return [kinds.get(n, "compile-error") for n in range(1, len(versions))]
    return None


def _build_and_run(
    exercise: Exercise, versions: Mapping[int, str], share_cases: bool
) -> dict[int, str] | None:
    """Leaves out the versions that do not compile."""
    files = program_of(exercise).files | {f"version{n}.cu": text for n, text in versions.items()}
    files[_RUNNER.name] = _RUNNER.read_text(encoding="utf-8")
    headers = re.findall(r"^\s*#\s*include\b.*", exercise.solution, re.MULTILINE)
    given = {"headers": headers, "functions": functions_in(exercise.solution), "numbers": versions}
    files["main.cu"] = Template(_MAIN.read_text("utf-8")).render(given, share_cases=share_cases)
    try:
        with compiled("main.cu", files, counted=exercise.manifest.counts) as executable:
            return _run_cases(exercise, executable, list(versions))
    except (CompileFailure, Unsupported) as failure:
        blamed = set(map(int, re.findall(r"\bversion(\d+)\.cu:[\d:]+ error", str(failure))))
    # If all the others are blamed, they may only clash with the first, as `extern "C"` names do.
    if not blamed or 0 in blamed or len(blamed) == len(versions) - 1:
        return None
    rest = {n: text for n, text in versions.items() if n not in blamed}
    return _build_and_run(exercise, rest, share_cases)


def _run_cases(exercise: Exercise, executable: Path, numbers: list[int]) -> dict[int, str] | None:
    kinds = dict.fromkeys(numbers, "")
    for case_number, case in enumerate(exercise.manifest.cases):
        alive = [n for n in numbers if not kinds[n]]
        folder = Path(tempfile.mkdtemp(dir=executable.parent))
        limits = replace(CASE_LIMITS, seconds=CASE_LIMITS.seconds * len(alive))
        arguments = [str(n) for n in (case_number, *alive)]
        finished = run_in(folder, executable, arguments, limits, find_lines=False)
        if not finished.ok:
            return None
        for n, exit_code in zip(alive, map(int, finished.stdout.split()), strict=True):
            stopped = "hung" if exit_code == -signal.SIGVTALRM else None
            run = case_run(Finished(exit_code, "", "", stopped), folder / str(n))
            kinds[n] = next((fault.kind for fault in judge_case(case, run, "").faults), "")
        if kinds[0]:
            return None
    return kinds
