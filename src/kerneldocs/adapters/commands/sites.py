"""What the commands that work on a site share."""

from pathlib import Path
from typing import Any

import click

from kerneldocs.adapters.loading import config_file_in, load_site
from kerneldocs.adapters.reporting import annotation
from kerneldocs.model.errors import UserError
from kerneldocs.workflows.site import Site


def nearest_config(named: Path | None) -> Path | None:
    return named.absolute() if named else config_file_in([Path.cwd(), *Path.cwd().parents])


def nearest_site(config_file: Path | None, **overrides: Any) -> Site:
    return load_site(nearest_config(config_file), **overrides)


def report(problem: UserError, root: Path) -> None:
    click.echo(f"error: {problem}", err=True)
    if command := annotation(problem, root):
        click.echo(command)
