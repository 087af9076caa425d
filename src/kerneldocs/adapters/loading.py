"""Loads a site for pytest and the commands, with its generator's own loader."""

import contextlib
import importlib.util
import logging
import sys
import tomllib
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config import load_config
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.structure.files import get_files

from kerneldocs.adapters.generating import may_generate
from kerneldocs.adapters.jupyter import JUPYTER, set_up_jupyter
from kerneldocs.adapters.site import NAME, PluginConfig, as_mkdocs_config, pages_of, settings_of
from kerneldocs.find import Page
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.settings import Settings
from kerneldocs.system.storage import read_text
from kerneldocs.workflows.site import Site

if TYPE_CHECKING:
    from kerneldocs.find.passages import Passage


def config_file_in(folders: Iterable[Path]) -> Path | None:
    names = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml")
    for folder in folders:
        if files := [folder / name for name in names if (folder / name).is_file()]:
            # A site on its way from one generator to another has two.
            return next((file for file in files if NAME.encode() in file.read_bytes()), files[0])
    return None


def load_site(config_file: Path | None, **overrides: Any) -> Site:
    """`overrides` are settings that a command line gives."""
    if config_file is None or not config_file.is_file():
        name = config_file or "mkdocs.yml or zensical.toml here"
        raise UserError(f"there is no {name}; go to the site's folder, or name its config file")
    if config_file.suffix == ".toml":
        config, plugins = _load_toml(config_file)
    else:
        with _in_generator(config_file):
            config, plugins = load_config(config_file.name), []
    plugin = next((p for p in config.plugins.values() if isinstance(p.config, PluginConfig)), None)
    if plugin is None and NAME not in config.markdown_extensions:
        place = "markdown_extensions" if config_file.suffix == ".toml" else "plugins"
        raise UserError(f"kerneldocs is not among its {place}; add it", Location(config_file.name))
    settings = replace(settings_of(config, plugin.config if plugin else None), **overrides)
    set_up_jupyter(config, settings.cache)
    pages = pages_of(get_files(config), config, settings)
    if settings.may_generate or may_generate(plugins, ()):
        settings = replace(settings, may_generate=True)
        return Site(settings, _surveyed(config_file, config, settings, pages))
    return Site(settings, pages)


def _surveyed(
    file: Path, config: MkDocsConfig, settings: Settings, pages: list[Page]
) -> "list[Page | Passage]":
    from kerneldocs.adapters import survey  # Few sites need it.

    is_zensical = file.suffix == ".toml"
    if is_zensical and not importlib.util.find_spec("zensical"):
        message = "only Zensical can tell which fences its plugins and extensions bring; install it"
        raise UserError(message, Location(file.name))
    try:
        with _in_generator(file), warnings.catch_warnings(action="ignore"):
            if is_zensical:
                return survey.survey_zensical(file, settings, pages)
            return survey.survey_mkdocs(config, settings, pages)
    except (Exception, SystemExit) as error:  # A plugin may raise anything.
        why = error if isinstance(error, UserError) else repr(error)
        raise UserError(
            f"cannot find the fences that the site's plugins bring, as it does not build: {why}"
        ) from error


def _load_toml(file: Path) -> tuple[MkDocsConfig, list[str]]:
    """With the names of its plugins. Most sites can be tested without Zensical itself."""
    try:
        table = tomllib.loads(read_text(file, file.name))
        project = table.get("project", table)
        extensions = dict(_extensions(project.get("markdown_extensions", {})))
        config = as_mkdocs_config({**project, "mdx_configs": extensions}, file)
        listed = _extensions(project.get("plugins", {}))
        plugins = {name: options for name, options in listed if options.get("enabled", True)}
        set_up_jupyter(config, file.parent / ".cache" / NAME, plugins.get(JUPYTER))
        return config, list(plugins)
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise UserError(f"{file.name}: {error}") from error
    except (AttributeError, TypeError, ValueError) as error:
        advice = "`zensical build` names it"
        raise UserError(f"{file.name} has a setting of the wrong type; {advice}") from error


def _extensions(given: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Read a list or a table of names. TOML makes `pymdownx.snippets` a table within a table."""
    for entry in given if isinstance(given, list) else [given]:
        for name, settings in ({entry: {}} if isinstance(entry, str) else entry).items():
            if name == "pymdownx":
                yield from ((f"{name}.{inner}", each) for inner, each in _extensions(settings))
            else:
                yield name, dict(settings or {})


@contextlib.contextmanager
def _in_generator(config_file: Path) -> Iterator[None]:
    # MkDocs logs what is wrong with a setting, and raises only "Aborted".
    said: list[str] = []
    listener = logging.Handler(logging.ERROR)
    listener.emit = lambda record: said.append(record.getMessage())  # type: ignore[method-assign]
    logging.getLogger("mkdocs").addHandler(listener)
    try:
        # Paths in a config, such as a Python tag's module, count from its folder.
        # What a plugin prints must not spoil `status --json`.
        with contextlib.chdir(config_file.parent), contextlib.redirect_stdout(sys.stderr):
            yield
    except MkDocsException as error:
        raise UserError(f"{config_file.name}: {' '.join(said) or error.message}") from error
    finally:
        logging.getLogger("mkdocs").removeHandler(listener)
