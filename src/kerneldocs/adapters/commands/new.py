"""`kerneldocs new`."""

import importlib.metadata
import json
import os
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import click

from kerneldocs.adapters.commands.record import record_site
from kerneldocs.adapters.loading import config_file_in, load_site
from kerneldocs.model.errors import UserError
from kerneldocs.system.compiler import required_compiler
from kerneldocs.system.storage import write_atomically

TEMPLATE = Path(__file__).parents[2] / "template"
_PLACEHOLDER = "KERNELDOCS_REPOSITORY"


def new_site(folder: Path) -> int:
    required_compiler()  # The snippet and the exercise both need one.
    address = git_address(
        importlib.metadata.distribution("kerneldocs").read_text("direct_url.json")
    )
    files = {
        folder / file.relative_to(TEMPLATE): file.read_bytes()
        for file in sorted(TEMPLATE.rglob("*"))
        if file.is_file()
    }
    # kerneldocs is not on PyPI, so its bare name could install a stranger's package.
    files[folder / "requirements.txt"] = f"kerneldocs[pytest] @ git+{address}\n".encode()
    try:
        _write_new(files, folder)
    except OSError as error:
        raise UserError(f"cannot write the site to {folder}: {error.strerror}") from error
    click.echo(f"wrote a site to {folder}")

    site, go_there = load_site(folder / "mkdocs.yml"), f"cd {shlex.quote(str(folder))}"
    if record_site(site, [str(folder / "docs/index.md")]):
        raise UserError(
            f"the site is not recorded yet; fix that, and run: {go_there} && kerneldocs record"
        )
    click.echo(f"\nNext:\n  {go_there}\n  mkdocs serve --livereload\n  pytest --kerneldocs docs\n")
    if address == _PLACEHOLDER or address.startswith("file:"):
        click.echo(f"In requirements.txt, replace {address} with a git URL that CI can reach.")
    if site.project.root != str(site.settings.root):
        click.echo(
            f"GitHub reads workflows only at a repository's root, which is {site.project.root}. "
            "Move .github/workflows/docs.yml there, set its defaults.run.working-directory to the "
            "site's folder, and put that folder before its paths `site` and `.cache/kerneldocs`."
        )
    if any(snippet in site.owed for snippet in site.found.snippets):
        click.echo(
            "The workflow deploys only once a GPU has recorded the snippet. "
            "A comment in it says how to publish the emulator's results instead."
        )
    return 0


def git_address(direct_url: str | None) -> str:
    """The repository and commit that an installer noted in direct_url.json, less credentials."""
    origin = json.loads(direct_url or "{}")
    if origin.get("vcs_info", {}).get("vcs") != "git":
        return _PLACEHOLDER
    url = urlsplit(origin["url"])
    # Over SSH, the user's name is part of the address. Elsewhere it is often a token.
    user = f"{url.username}@" if url.username and url.scheme == "ssh" else ""
    inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    host, commit = url.netloc.rpartition("@")[2], origin["vcs_info"]["commit_id"]
    return f"{url.scheme}://{user}{host}{url.path}@{commit}{inside}"


def _write_new(files: dict[Path, bytes], folder: Path) -> None:
    """A file that is already as wanted is left alone, so a second try finishes the first."""
    there = {*filter(os.path.lexists, files), *filter(None, [config_file_in([folder])])}
    there |= {above for file in files for above in file.parents if above.is_file()}
    if others := [f for f in sorted(there) if not f.is_file() or f.read_bytes() != files.get(f)]:
        names = ", ".join(map(str, others))
        raise UserError(f"{names} would be in the way, so nothing was written; name a new folder")
    for file in files.keys() - there:
        write_atomically(file, files[file])
