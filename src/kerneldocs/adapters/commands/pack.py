"""`kerneldocs pack`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from kerneldocs.adapters.commands.sites import report
from kerneldocs.model.errors import UserError, counted, in_order
from kerneldocs.system.storage import write_atomically
from kerneldocs.workflows.pack import make_pack
from kerneldocs.workflows.record import chosen
from kerneldocs.workflows.site import Site


def pack_site(site: Site, paths: Sequence[str], output: Path, *, everything: bool) -> int:
    groups, problems = chosen(site, paths)
    made = make_pack(site, groups, everything=everything)
    program, count, problems = made.program, made.runs, in_order(problems + made.problems)
    for problem in problems:
        report(problem, site.settings.root)
    try:
        write_atomically(output, program)
    except OSError as error:
        raise UserError(f"cannot write {output}: {error.strerror}") from error
    click.echo(f"wrote {output}: {counted(count, 'run')}, {len(program) // 1000:,} kB")
    if made.not_installed:
        names = ", ".join(f"`{name}`" for name in made.not_installed)
        click.echo(f"This machine cannot find {names}, so the other one must have it installed.")
    if count:
        click.echo(f"On a machine with a GPU, run: python3 {shlex.quote(output.name)}")
    elif not everything:
        click.echo("No GPU run is owed. --all packs every GPU snippet.")
    return 1 if problems else 0
