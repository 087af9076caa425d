"""Finds which versions of a solution its cases let through, and how the others fail."""

import functools
import hashlib
import json
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kerneldocs import emulator
from kerneldocs.exercises.batch import grade_together
from kerneldocs.exercises.exercise import Exercise
from kerneldocs.exercises.grading import grade
from kerneldocs.exercises.mutation import Mutant, mutants_of
from kerneldocs.exercises.program import CASE_LIMITS
from kerneldocs.system.storage import build_once

_PACKAGE = Path(__file__).parent
# Alone, a version that takes a second plus this many times the solution's time is taken to hang.
_PATIENCE = 4


def survivors(exercise: Exercise) -> list[Mutant]:
    # A fixed size can pass only if it is that of every case, so the first one's numbers will do.
    first = exercise.manifest.cases[0]
    numbers = re.findall(r"\b\d+\b", " ".join([first.call or "", *first.args]))
    mutants = mutants_of(exercise.solution, map(int, numbers))
    kinds = failure_kinds(exercise, [mutant.source for mutant in mutants])
    return [mutant for mutant, kind in zip(mutants, kinds, strict=True) if not kind]


def failure_kinds(exercise: Exercise, sources: Sequence[str]) -> list[str]:
    """How each version fails, or "" if it passes. Its time limit is shorter than a reader's.

    Cached until the versions, the exercise's solution or cases, or kerneldocs's grading change.
    """
    files = (exercise.solution, exercise.starter, exercise.cases_source)
    inputs = (files, exercise.manifest.cases, exercise.manifest.counts, tuple(sources))
    key = hashlib.sha256(repr((_grader_hash(), inputs)).encode()).hexdigest()[:16]

    def store(folder: Path) -> None:
        kinds = grade_together(exercise, sources) or _grade_apart(exercise, sources)
        (folder / "kinds.json").write_text(json.dumps(kinds))

    stored = build_once(f"mutants/{key}", store) / "kinds.json"
    return list(json.loads(stored.read_text()))


@functools.cache
def _grader_hash() -> str:
    return emulator.digest([emulator.PACKAGE, _PACKAGE, _PACKAGE.parent / "assets/exercise"])


def _grade_apart(exercise: Exercise, sources: Sequence[str]) -> list[str]:
    start = time.monotonic()
    grade(exercise, exercise.solution)
    seconds = min(CASE_LIMITS.seconds, 1 + _PATIENCE * (time.monotonic() - start))
    limits = replace(CASE_LIMITS, seconds=seconds)
    return [grade(exercise, source, limits=limits, brief=True).kind for source in sources]
