"""A site's exercises and playground: their HTML, and the files that they need beside it."""

import base64
import logging
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import markdown
import msgspec
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from kerneldocs.exercises.browser_files import SCRIPTS, BrowserFiles, NoBrowserFiles, browser_files
from kerneldocs.exercises.exercise import Exercise, load_exercise
from kerneldocs.exercises.manifest import MANIFEST, shown_path
from kerneldocs.exercises.program import CASE_LIMITS, program_of
from kerneldocs.model.errors import UserError, suggestion
from kerneldocs.model.snippet import Directive, RunOptions
from kerneldocs.render.templating import render_template
from kerneldocs.system.process import Limits

_SERVED_AT = "assets/kerneldocs/exercise"


class SiteExercises:
    def __init__(self, snippets_dir: Path, placed: Sequence[tuple[Directive, str]]) -> None:
        """`placed` has each directive with its page's address from the site's root, in order."""
        # Each with its level in the log.
        self.notices: list[tuple[int, str]] = []
        self._playground = next((url for each, url in placed if each.kind == "playground"), None)
        # By folder, each with the first page that shows it.
        self._exercises: dict[str | None, tuple[Exercise, str]] = {}
        for directive, url in placed:
            if directive.kind == "exercise" and directive.folder not in self._exercises:
                self._exercises[directive.folder] = (self._load(snippets_dir, directive), url)
        self._files: BrowserFiles | None = None
        if self._exercises or self._playground is not None:
            try:
                self._files = browser_files()
            except NoBrowserFiles as reason:
                # A site may do without Node.js. Any other failure is worth a warning.
                level = logging.WARNING if shutil.which("npm") else logging.INFO
                effect = "exercises and the playground show a terminal command, not Run"
                self.notices.append((level, f"{reason}, so {effect}"))

    def render(self, directive: Directive, root_url: str) -> str:
        shared = {"root": root_url, "assets": root_url + _SERVED_AT, "files": self._files}
        if directive.kind == "exercise-list":
            return render_template("exercise_list.html", listed=self._exercises.values(), **shared)
        if directive.kind == "playground":
            starter = _highlighted(directive.body, "cuda")
            settings = self._settings(directive.body, Limits())
            return render_template("playground.html", starter=starter, settings=settings, **shared)
        exercise, page = self._exercises[directive.folder]
        folders = list(self._exercises)
        later = [self._exercises[f] for f in folders[folders.index(directive.folder) + 1 :]]
        return render_template(
            "exercise.html",
            exercise=exercise,
            starter=_highlighted(exercise.starter, exercise.language),
            solution=_highlighted(exercise.solution, exercise.language),
            hint=Markup(markdown.markdown(exercise.manifest.hint, extensions=["fenced_code"])),
            following=next(((other, url) for other, url in later if url != page), None),
            settings=self._settings(exercise.starter, CASE_LIMITS) | _grading(exercise),
            **shared,
        )

    def playground_link(self, source: str, run: RunOptions, root_url: str) -> str | None:
        """The code travels in the address's fragment, which no server sees.

        The query fills in the playground's Map and Counts boxes.
        """
        if self._playground is None or self._files is None or "__CUDA_ARCH__" in source:
            return None
        packed = base64.urlsafe_b64encode(zlib.compress(source.encode())).decode().rstrip("=")
        boxes = {}
        if run.map:
            shape = "x".join(map(str, run.map.shape or ()))
            boxes["map"] = f"{run.map.parameter}:{shape}" if shape else run.map.parameter
        if run.counts is not None:
            boxes["counts"] = "on"
        query = f"?{urlencode(boxes, safe=':')}" if boxes else ""
        return f"{root_url}{self._playground}{query}#code={packed}"

    def install(self, site_dir: Path) -> None:
        folders = {"": SCRIPTS} | {
            f"../{name}": SCRIPTS.with_name(name) for name in ("map", "counts")
        }
        if self._files:
            folders |= {"vendor": self._files.vendor, "emulator": self._files.emulator}
        for name, folder in folders.items():
            target = (site_dir / _SERVED_AT / name).resolve()
            shutil.copytree(folder, target, copy_function=shutil.copyfile, dirs_exist_ok=True)

    def _load(self, snippets_dir: Path, directive: Directive) -> Exercise:
        folder = snippets_dir / (directive.folder or "")
        if not folder.resolve().is_relative_to(snippets_dir.resolve()):
            message = f"{directive.folder} lies outside {shown_path(snippets_dir)}/"
            raise UserError(f"{message}; move the exercise into that folder", directive.location)
        if not (folder / MANIFEST).is_file():
            found = sorted(path.parent for path in snippets_dir.rglob(MANIFEST))
            known = [path.relative_to(snippets_dir).as_posix() for path in found]
            advice = suggestion(directive.folder or "", known) if known else "write it"
            raise UserError(
                f"there is no {shown_path(folder / MANIFEST)}; {advice}", directive.location
            )
        exercise = load_exercise(folder)
        for other, _ in self._exercises.values():
            if other.id == exercise.id and other.folder != exercise.folder:
                message = f"{shown_path(other.folder)} has the same id, `{other.id}`"
                raise UserError(f"{message}; rename one of the two folders", directive.location)
        return exercise

    def _settings(self, starter: str, limits: Limits) -> dict[str, Any]:
        return {
            "starter": starter,
            "limits": {"seconds": limits.seconds, "outputBytes": limits.output_bytes},
            "compiler": self._files
            and {
                "version": self._files.version,
                "emulatorVersion": self._files.emulator_version,
                "bytes": self._files.download_bytes,
            },
        }


def _grading(exercise: Exercise) -> dict[str, Any]:
    return {
        "id": exercise.id,
        "points": exercise.manifest.points,
        "map": exercise.manifest.map,
        "counts": exercise.manifest.counts,
        "needsBarriers": exercise.needs_barriers,
        "cases": msgspec.to_builtins(exercise.manifest.cases),
        "program": msgspec.to_builtins(program_of(exercise)),
    }


def _highlighted(code: str, language: str) -> Markup:
    return Markup(highlight(code, get_lexer_by_name(language), HtmlFormatter(wrapcode=True)))
