"""An exercise's folder, read and checked."""

import re
from dataclasses import dataclass
from pathlib import Path

from kerneldocs.exercises.manifest import (
    MANIFEST,
    Manifest,
    locate,
    misplaced,
    read_manifest,
    shown_path,
    text_of,
)
from kerneldocs.exercises.verdict import FAILURE_KINDS, variant_of
from kerneldocs.model.errors import Location, UserError, suggestion

CASES = "cases.cu"
LANGUAGES = {".cu": "cuda", ".c": "c", ".cpp": "cpp"}


@dataclass(frozen=True)
class Exercise:
    folder: Path
    manifest: Manifest
    # Of the starter, and so of every answer.
    suffix: str
    starter: str
    solution: str
    # The text of cases.cu; None where an answer is a whole program.
    cases_source: str | None

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def language(self) -> str:
        return LANGUAGES[self.suffix]

    @property
    def needs_barriers(self) -> bool:
        return bool(re.search(r"\b__(sync|shfl|ballot|a(ll|ny)_sync)|\bsync\(", self.solution))

    def answers(self, kind: str) -> list[Path]:
        """The files of the folder wrong/ or right/."""
        return sorted((self.folder / kind).glob(f"*{self.suffix}"))


def load_exercise(folder: Path) -> Exercise:
    folder = folder.resolve()
    if not (folder / MANIFEST).is_file():
        raise UserError(f"{shown_path(folder)} is no exercise: it has no {MANIFEST}")
    manifest = read_manifest(folder / MANIFEST)
    starters = [path for suffix in LANGUAGES if (path := folder / f"starter{suffix}").is_file()]
    if len(starters) != 1:
        raise _about(folder, "an exercise needs one of starter.cu, starter.c and starter.cpp")
    solution = starters[0].with_stem("solution")
    if not solution.is_file():
        raise _about(folder, f"this exercise has no {solution.name}; add it beside the starter")
    exercise = Exercise(
        folder,
        manifest,
        solution.suffix,
        text_of(starters[0]),
        text_of(solution),
        text_of(folder / CASES) if (folder / CASES).is_file() else None,
    )
    _check_cases(exercise)
    _check_includes(exercise)
    _check_map(exercise)
    _check_answers(exercise)
    return exercise


def _about(folder: Path, message: str) -> UserError:
    return UserError(message, Location(shown_path(folder / MANIFEST)))


def _check_cases(exercise: Exercise) -> None:
    path = exercise.folder / MANIFEST
    calls = exercise.cases_source is not None
    if exercise.language != "cuda" and (calls or exercise.manifest.map or exercise.manifest.counts):
        problem = f"{CASES}, `counts` and `map` need a starter.cu; rename the starter"
        raise _about(exercise.folder, problem)
    for number, case in enumerate(exercise.manifest.cases):
        reads_output = case.expected is not None or case.line_start or case.args or case.set
        if calls and reads_output:
            problem = f"beside a {CASES}, a case has a `name` and a `call`, and nothing else"
        elif calls and not case.call:
            problem = f"this case runs nothing; give it a `call` of a function in {CASES}"
        elif not calls and case.call:
            problem = f"`call` needs the function that it calls; add {CASES} to the folder"
        elif not calls and case.expected is None:
            problem = "this case checks nothing; give it the `expected` output"
        elif case.set and variant_of(exercise.starter, exercise.starter, case).refused:
            problem = "`set` needs variables to which the starter gives a number, as in `size = 5;`"
        else:
            continue
        raise UserError(problem, locate(path, case=number))


def _check_includes(exercise: Exercise) -> None:
    """Inside a namespace, a header gives pages of errors that never name the cause."""
    for number, line in enumerate((exercise.cases_source or "").split("\n"), start=1):
        if re.match(r"\s*#\s*include\b", line):
            message = f"{CASES} cannot #include; remove this line, and use CUDA and the C library"
            raise UserError(message, Location(shown_path(exercise.folder / CASES), number))


def _check_map(exercise: Exercise) -> None:
    """No verdict depends on the map, so only a reader would notice that it is missing."""
    source = exercise.solution + (exercise.cases_source or "")
    heads = "".join(re.findall(r"__global__[^{;]*", source))
    # A macro may hide the kernels.
    if not exercise.manifest.map or not heads:
        return
    names = dict.fromkeys(re.findall(r"([A-Za-z_]\w*)\s*[(),=]", re.sub(r"\[.*?]", "", heads)))
    for name in exercise.manifest.map.split("."):
        if not re.search(rf"\b{re.escape(name)}\b", heads):
            message = f"the solution has no kernel or parameter `{name}`; {suggestion(name, names)}"
            raise UserError(message, locate(exercise.folder / MANIFEST, "map"))


def _check_answers(exercise: Exercise) -> None:
    """A file that no test would pick up is an error, so that it cannot look tested."""
    path = exercise.folder / MANIFEST
    for kind in ("wrong", "right"):
        for file in (exercise.folder / kind).glob("*"):
            if file.suffix in LANGUAGES and file.suffix != exercise.suffix:
                message = f"an answer must end in {exercise.suffix}, as the starter does"
                raise UserError(message, Location(shown_path(file)))
    names = {file.stem for file in exercise.answers("wrong")}
    for name, failure in exercise.manifest.wrong.items():
        if name in names and failure in FAILURE_KINDS:
            continue
        if name in names:
            problem = f"`{failure}` is no way to fail; {suggestion(failure, FAILURE_KINDS)}"
        elif name in Manifest.__struct_fields__:
            problem = misplaced(name)
        elif name.endswith(exercise.suffix):
            problem = f"name the file without its {exercise.suffix}"
        else:
            problem = f"there is no wrong/{name}{exercise.suffix}; add it, or remove this line"
        raise UserError(problem, locate(path, name, table="wrong"))
