"""`kerneldocs check`."""

from pathlib import Path

from kerneldocs.exercises.exercise import load_exercise
from kerneldocs.exercises.grading import grade
from kerneldocs.exercises.manifest import MANIFEST, text_of
from kerneldocs.exercises.terminal import describe
from kerneldocs.model.errors import UserError, suggestion


def check_solution(exercise: str, file: Path, config_file: Path | None) -> int:
    folder = Path(exercise)
    # A reader may well keep answers in a folder named after the exercise.
    is_folder = (folder / MANIFEST).is_file() or (folder.is_dir() and folder.name != exercise)
    loaded = load_exercise(folder if is_folder else _folder_of(exercise, config_file))
    print(describe(verdict := grade(loaded, text_of(file)), str(file)))
    return 0 if verdict.passed else 1


def _folder_of(exercise: str, config_file: Path | None) -> Path:
    from kerneldocs.adapters.commands.sites import nearest_site  # It imports MkDocs.

    site = nearest_site(config_file)
    folders = [directive.folder for directive in site.found.directives if directive.folder]
    by_id = {Path(folder).name: folder for folder in folders}
    folder = by_id.get(exercise, exercise)
    if folder not in folders:
        raise UserError(f"there is no exercise {exercise!r}; {suggestion(exercise, by_id)}")
    return site.settings.snippets / folder
