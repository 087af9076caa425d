"""A notebook as a snippet: its code cells are the program, and its metadata the options."""

import json
import posixpath
import re
import warnings
from dataclasses import replace
from itertools import accumulate
from typing import Any

from kerneldocs.find.defaults import Defaults, with_defaults
from kerneldocs.find.headers import Header, options_of
from kerneldocs.find.options import Options
from kerneldocs.find.regions import MarkedSource
from kerneldocs.find.sources import SourceFiles
from kerneldocs.languages.registry import NOTEBOOK
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.mime import from_jupyter
from kerneldocs.model.program import Source
from kerneldocs.model.snippet import Display, LineMap, Snippet

_OPTIONS = "needs timeout order tolerance varies check inputs image_tolerance stderr execute"
_CODE_CELL = re.compile(r'"cell_type"\s*:\s*"code"')


def read_notebook(name: str, text: str) -> Any:
    if not name.endswith(".ipynb"):
        return _read_jupytext(name, text)
    import nbformat  # It is slow to import.

    try:
        # Its complaints about a notebook that it can read are mkdocs-jupyter's to make.
        with warnings.catch_warnings(action="ignore"):
            return vars(nbformat)["convert"](vars(nbformat.reader)["reads"](text), 4)
    except Exception as error:  # nbformat lets any error through for a damaged file.
        if isinstance(cause := error.__cause__, json.JSONDecodeError):
            where = Location(name, cause.lineno)
            raise UserError(
                f"not valid JSON ({cause.msg}); save it again in Jupyter", where
            ) from error
        raise UserError("not a notebook that Jupyter can read; save it again there") from error


def _read_jupytext(name: str, text: str) -> Any:
    import jupytext  # It is slow to import.

    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = jupytext.reads(text, {"extension": posixpath.splitext(name)[1]})
    except Exception as error:  # As nbformat does, it lets any error through.
        raise UserError(f"Jupytext cannot read it ({error}); mend its header") from error
    # Its ids are random, and would make each build's page another.
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return notebook


def notebook_snippet(
    name: str, path: str, text: str, docs: SourceFiles, defaults: Defaults
) -> Snippet | None:
    """None for a notebook that keeps its saved outputs: it asks to, or it is not in Python."""
    notebook = read_notebook(name, text)
    try:
        if not _is_python(notebook.metadata):
            return None
        code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        tags = [list(cell.get("metadata", {}).get("tags", ())) for cell in code_cells]
        cells = [
            _code("" if "skip-execution" in own else cell.source)
            for cell, own in zip(code_cells, tags, strict=True)
        ]
        saved = [
            cell.outputs if code.strip() else ()
            for cell, code in zip(code_cells, cells, strict=True)
        ]
        outputs = tuple(tuple(filter(None, map(from_jupyter, each))) for each in saved)
        given = tuple(
            (key, "\n".join(map(str, value)) if isinstance(value, list) else str(value))
            for key, value in notebook.metadata.get("kerneldocs", {}).items()
        )
    except (AttributeError, KeyError, TypeError) as error:
        raise UserError("its cells or metadata are damaged; save it again in Jupyter") from error
    own = options_of(Header("", given, ""), _OPTIONS.split())
    options = Options(with_defaults(own, defaults, NOTEBOOK))
    if options.choice("execute", ("true", "false")) == "false":
        return None
    may_raise = tuple(number for number, own in enumerate(tags) if "raises-exception" in own)
    starts = list(accumulate((code.count("\n") for code in cells[:-1]), initial=1))
    lines = _lines_of(cells, name, text)
    main = MarkedSource(Source(docs.path_of(path), "".join(cells)), LineMap(name, tuple(lines)))
    gathered = docs.gather(NOTEBOOK, [main], inputs=options.words("inputs"))
    return Snippet(
        Location(name),
        replace(gathered.program, part_starts=tuple(starts[1:]), may_raise=may_raise),
        f"pages/{path}",
        options.run(),
        options.comparison(),
        Display(stderr=options.stderr(by_default=True)),
        line_maps=gathered.line_maps,
        saved=outputs if name.endswith(".ipynb") else (),
    )


def _lines_of(cells: list[str], name: str, text: str) -> list[int]:
    """The file's line for each line of code. In JSON, that is the line of its cell."""
    if not name.endswith(".ipynb"):
        from kerneldocs.find.passages import origins

        return [index + 1 for index in origins("".join(cells).split("\n")[:-1], text.split("\n"))]
    firsts = (text.count("\n", 0, match.start()) + 1 for match in _CODE_CELL.finditer(text))
    placed = zip(cells, firsts, strict=False)
    return [line for code, line in placed for _ in range(code.count("\n"))]


def _is_python(metadata: Any) -> bool:
    """Colab and other tools leave out the kernel's language, and some notebooks name none."""
    language = metadata.get("kernelspec", {}).get("language")
    language = language or metadata.get("language_info", {}).get("name") or "python"
    return "python" in str(language).lower()


def _code(source: str) -> str:
    return source.replace("\r\n", "\n").rstrip("\n") + "\n"
