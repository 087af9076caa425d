"""`kerneldocs status`."""

import dataclasses
import importlib.metadata
import json
import shutil
from collections import Counter
from collections.abc import Callable

import click

from kerneldocs.adapters.commands.sites import report
from kerneldocs.languages import python_gpu
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.recordings.recording import Recording
from kerneldocs.system import nvidia
from kerneldocs.system.compiler import required_compiler
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.status import Status, status_of

_COUNTED = ("fresh", "stale", "missing", "unreadable", "unused", "owed", "differing")
_WORDS = {"owed": "owed a GPU run", "differing": "with another output on the CPU"}


def show_status(site: Site | None, *, check: bool, require_gpu: bool, as_json: bool) -> int:
    tools = {name: _described(describe) for name, describe in _TOOLS.items()}
    statuses = [status_of(each, site) for each in site.found.snippets] if site else []
    problems = site.found.problems if site else []
    # A fence with a problem was not found, so its recording would look unused.
    unused = _unused(site) if site and not problems else {}
    counts = Counter[str](status.state for status in statuses)
    counts.update(unused=len(unused), owed=sum(status.owed for status in statuses))
    counts.update(differing=sum(status.differs for status in statuses))
    if as_json:
        answer = {
            "tools": tools,
            "counts": {name: counts[name] for name in _COUNTED},
            "snippets": [dataclasses.asdict(status) for status in statuses],
            "unused": [{"recording": name, "gpu": has_gpu} for name, has_gpu in unused.items()],
            "problems": [str(problem) for problem in problems],
        }
        click.echo(json.dumps(answer, indent=2))
    else:
        click.echo("\n".join(f"{name:14}{text}" for name, text in tools.items()))
        _show_table(site, statuses, unused, counts)
    allows_owed = bool(site and site.settings.allows_owed)
    passes = (s.passes_check(require_gpu=require_gpu, allows_owed=allows_owed) for s in statuses)
    return 1 if problems or (check and not all(passes)) else 0


def _unused(site: Site) -> dict[str, bool]:
    """Whether each recording that no page uses holds a GPU's result, by its name."""
    return {
        site.settings.name_of(path): isinstance(stored, Recording) and stored.gpu is not None
        for path, stored in site.recordings.unused().items()
    }


def _show_table(
    site: Site | None, statuses: list[Status], unused: dict[str, bool], counts: Counter[str]
) -> None:
    if site is None:
        click.echo("\nThere is no mkdocs.yml here, so there are no snippets to list.")
        return
    click.echo(f"{'Device':14}{site.settings.device}\n")
    rows: list[tuple[str, str, str]] = [
        (f"{each.file}:{each.line}", each.state, _detail(each)) for each in statuses
    ]
    rows += [
        (name, "unused", "holds a GPU's result" if gpu else "") for name, gpu in unused.items()
    ]
    width = max((len(row[0]) for row in rows), default=0)
    for name, state, detail in rows:
        click.echo(f"{name:{width}}  {state:10}  {detail}".rstrip())
    summary = ", ".join(
        f"{counts[name]} {_WORDS.get(name, name)}" for name in _COUNTED if counts[name]
    )
    click.echo(f"\n{summary or 'no snippets'}")
    behind = [
        each
        for snippet, each in zip(site.found.snippets, statuses, strict=True)
        if "fresh" not in (each.state, each.cpu.state) and not snippet.run.needs_gpu
    ]
    if any(each.state != "unreadable" for each in behind) or not all(unused.values()):
        click.echo("To bring the CPU's results up to date, run: kerneldocs record")
    if counts["owed"]:
        click.echo(
            "For the runs that are owed, run: kerneldocs record --device gpu [--via COMMAND]"
        )
    if any(unused.values()) or any(each.gpu.state == "stale" for each in statuses):
        click.echo("To give up the stale and unused GPU results, run: kerneldocs record --prune")
    for problem in site.found.problems:
        report(problem, site.settings.root)


def _detail(status: Status) -> str:
    shown = status.gpu if status.gpu.state == status.state else status.cpu
    notes = _WORDS["owed"] if status.owed else "", "the CPU's differs" if status.differs else ""
    return "; ".join(filter(None, (shown.label, *notes)))


def _described(describe: Callable[[], str]) -> str:
    try:
        return describe()
    except UserError as why:
        return f"missing: {why.message}"


def _library(module: str) -> str:
    python_gpu.installed_version(module)
    packages = {f"{each.name} {each.version}" for each in importlib.metadata.distributions()}
    return ", ".join(sorted(p for p in packages if p.startswith((f"{module} ", f"{module}-"))))


def _program(name: str, advice: str) -> str:
    if path := shutil.which(name):
        return path
    raise Unavailable(advice)


_TOOLS: dict[str, Callable[[], str]] = {
    "GPU": lambda: "; ".join(card.origin().place for card in nvidia.cards()),
    "nvcc": lambda: f"{nvidia.nvcc()}, CUDA {nvidia.nvcc_version(nvidia.nvcc())}",
    "C++ compiler": lambda: required_compiler().cxx[0],
    "CuPy": lambda: _library("cupy"),
    "Numba": lambda: _library("numba"),
    "CMake": lambda: _program("cmake", "`pip install cmake` for cmake snippets"),
    "npm": lambda: _program("npm", "install Node.js for exercises in the browser"),
}
