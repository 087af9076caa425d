"""What pytest proves of an exercise: right answers pass, and all others fail as they should."""

import json
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kerneldocs.exercises.exercise import Exercise, load_exercise
from kerneldocs.exercises.grading import grade
from kerneldocs.exercises.manifest import MANIFEST, locate, shown_path, text_of
from kerneldocs.exercises.mutation import outline_of
from kerneldocs.exercises.survivors import failure_kinds, survivors
from kerneldocs.exercises.terminal import describe
from kerneldocs.model.errors import Location, UserError


def proofs(folder: Path) -> list[tuple[str, Callable[[], None]]]:
    exercise = load_exercise(folder)
    starter = exercise.folder / f"starter{exercise.suffix}"
    right = [starter.with_stem("solution"), *exercise.answers("right")]
    wrong = [starter, *exercise.answers("wrong")]
    answers: list[tuple[str, Callable[[], None]]] = [
        (file.relative_to(exercise.folder).as_posix(), partial(prove, exercise, file))
        for prove, files in ((_passes, right), (_fails, wrong))
        for file in files
    ]
    return [*answers, ("mutants", partial(_no_mutant_passes, exercise))]


def _passes(exercise: Exercise, file: Path) -> None:
    verdict = grade(exercise, text_of(file))
    if not verdict.passed:
        message = f"this answer must pass, and does not\n{describe(verdict, shown_path(file))}"
        raise UserError(message, Location(shown_path(file)))


def _fails(exercise: Exercise, file: Path) -> None:
    wanted = exercise.manifest.wrong.get(file.stem) if file.parent.name == "wrong" else None
    if (kind := _kind_in_batch(exercise, text_of(file))) and kind == (wanted or kind):
        return
    verdict = grade(exercise, text_of(file), brief=True)
    if verdict.passed:
        problem = "this answer must fail, and passes; add a case or a rule that catches it"
    elif wanted and verdict.kind != wanted:
        problem = f"this answer must fail with {wanted}, and fails with {verdict.kind}"
    elif not wanted and verdict.kind == "compile-error":
        problem = "this answer does not compile, so it proves nothing about the cases"
    else:
        return
    message = f"{problem}\n{describe(grade(exercise, text_of(file)), shown_path(file))}"
    raise UserError(message, Location(shown_path(file)))


def _kind_in_batch(exercise: Exercise, answer: str) -> str | None:
    """How a wrong answer fails in one program with the others, where that is as it would alone."""
    # Only other declarations or directives could mean something else in a namespace.
    outline = outline_of(exercise.solution)
    if not exercise.cases_source or outline_of(answer) != outline:
        return None
    wrong = [exercise.starter, *map(text_of, exercise.answers("wrong"))]
    alike = [text for text in wrong if outline_of(text) == outline]
    kind = failure_kinds(exercise, alike)[alike.index(answer)]
    # With a reader's time limit, one that was stopped might pass.
    return None if kind in ("stopped", "compile-error") else kind


def _no_mutant_passes(exercise: Exercise) -> None:
    passing, listed = survivors(exercise), exercise.manifest.equivalent
    manifest = exercise.folder / MANIFEST
    for name in listed:
        if name not in {mutant.name for mutant in passing}:
            message = f"no mutant `{name}` passes, so it is not equivalent; remove this line"
            raise UserError(message, locate(manifest, name, table="equivalent"))
    if not (unlisted := [mutant for mutant in passing if mutant.name not in listed]):
        return
    rows = [f'{json.dumps(mutant.name)} = ""  # line {mutant.line}' for mutant in unlisted]
    advice = (
        "these mutants of the solution pass; add a case or a rule that catches each, or, if it is"
        f" no mistake, copy it to [equivalent] in {MANIFEST} with the reason"
    )
    solution = shown_path(exercise.folder / f"solution{exercise.suffix}")
    error = UserError("\n".join([advice, *rows]), Location(solution, unlisted[0].line))
    if exercise.manifest.format > 1:
        raise error
    warnings.warn(str(error), stacklevel=1)
