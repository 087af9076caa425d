"""Reads a site's settings and pages, with MkDocs' own loader."""

import contextlib
import logging
import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs.config import Config, load_config
from mkdocs.config import config_options as options
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import PluginCollection
from mkdocs.structure.files import File, get_files
from mkdocs.utils import get_relative_url

from kerneldocs.adapters.jupyter import (
    JUPYTER,
    as_written,
    is_notebook_page,
    keeps_outputs,
    set_up_jupyter,
)
from kerneldocs.find import Page
from kerneldocs.model.errors import Location, UserError, suggestion
from kerneldocs.model.settings import DEVICES, OWED, Settings, chosen_device, overridden
from kerneldocs.system.storage import read_text
from kerneldocs.workflows.site import Site

# The name of the plugin, and of the Markdown extension.
NAME = "kerneldocs"
_INCLUDES = "pymdownx.snippets"


class _Positive(options.OptionallyRequired[float]):
    def run_validation(self, value: object) -> float:
        with contextlib.suppress(ValueError):
            value = float(value) if isinstance(value, str) else value
        if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
            raise ValidationError(f"expected a number above 0, not {value!r}")
        return value


class PluginConfig(Config):
    snippets = options.Type(str, default="snippets")
    device = options.Choice(DEVICES, default="auto")
    timeout = _Positive(default=Settings.timeout)
    jobs = options.Optional(_Positive())
    memory = _Positive(default=Settings.memory)
    environment = options.ListOfItems(options.Type(str), default=[])
    missing_run = options.Choice(("error", "ignore"), default="error")
    paths = options.ListOfItems(options.Type(str), default=[])
    docstrings = options.Choice(("skip", "run"), default="skip")
    owed = options.Choice(OWED, default="fail")


def settings_of(config: MkDocsConfig, plugin: PluginConfig | None = None) -> Settings:
    """The plugin's settings overrule the extension's."""
    if config.mdx_configs.get(NAME) or plugin is None:
        plugin = _checked(
            (config.mdx_configs.get(NAME) or {}) | as_written(plugin or PluginConfig())
        )
    has_includes = _INCLUDES in config.markdown_extensions
    root = Path(os.path.abspath(config.config_file_path or "mkdocs.yml")).parent
    return Settings(
        root=root,
        snippets=Path(os.path.normpath(root / plugin.snippets)),
        docs=Path(os.path.abspath(config.docs_dir)),
        device=chosen_device(plugin.device),
        timeout=plugin.timeout,
        jobs=max(int(plugin.jobs), 1) if plugin.jobs else None,
        memory=int(plugin.memory),
        environment=tuple(plugin.environment),
        requires_run=plugin.missing_run == "error",
        paths=tuple(Path(os.path.normpath(root / path)) for path in plugin.paths),
        runs_doctests=plugin.docstrings == "run",
        allows_owed=overridden("KERNELDOCS_OWED", OWED, plugin.owed) == "allow",
        shows_saved_outputs=str(config.config_file_path).endswith(".toml"),
        includes=(config.mdx_configs.get(_INCLUDES) or {}) if has_includes else None,
    )


def _checked(given: dict[str, Any]) -> PluginConfig:
    settings = PluginConfig()
    settings.load_dict(given)
    for name in settings.keys() - PluginConfig().keys():
        raise UserError(f"{NAME} has no setting {name!r}; {suggestion(name, PluginConfig())}")
    for name, error in settings.validate()[0]:
        raise UserError(f"the {NAME} setting {name!r} is not valid: {error}")
    return settings


def as_mkdocs_config(zensical: Mapping[str, Any], file: Path) -> MkDocsConfig:
    """The part of a Zensical config that finds pages and settings, with its `mdx_configs`."""
    config = MkDocsConfig(config_file_path=str(file))
    config.docs_dir = os.path.abspath(file.parent / zensical.get("docs_dir", "docs"))
    config.site_dir = os.path.abspath(file.parent / zensical.get("site_dir", "site"))
    config.use_directory_urls = zensical.get("use_directory_urls", True)
    config.mdx_configs = dict(zensical["mdx_configs"])
    config.markdown_extensions = list(config.mdx_configs)
    config.plugins, config.nav = PluginCollection(), zensical.get("nav")
    for name in ("exclude_docs", "draft_docs"):
        config[name] = options.PathSpec().validate(zensical[name]) if zensical.get(name) else None
    return config


def page_name(src_uri: str, settings: Settings) -> str:
    return f"{settings.name_of(settings.docs)}/{src_uri}"


def root_url(page_url: str) -> str:
    return get_relative_url(".", page_url).rstrip("/") + "/"


def site_of(files: Iterable[File], config: MkDocsConfig, settings: Settings) -> Site:
    pages = []
    for file in files:
        is_notebook = is_notebook_page(file, config)
        if is_notebook or file.is_documentation_page():
            content = Path(file.abs_src_path) if file.abs_src_path else file.content_string
            name = page_name(file.src_uri, settings)
            pages.append(
                Page(name, file.src_uri, content, is_notebook and keeps_outputs(file, config))
            )
    return Site(settings, pages)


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
    config = _load_toml(config_file) if config_file.suffix == ".toml" else _load(config_file)
    plugin = next((p for p in config.plugins.values() if isinstance(p.config, PluginConfig)), None)
    if plugin is None and NAME not in config.markdown_extensions:
        place = "markdown_extensions" if config_file.suffix == ".toml" else "plugins"
        raise UserError(f"kerneldocs is not among its {place}; add it", Location(config_file.name))
    settings = replace(settings_of(config, plugin.config if plugin else None), **overrides)
    set_up_jupyter(config, settings.cache)
    files = (file for file in get_files(config) if file.inclusion.is_in_serve())
    return site_of(files, config, settings)


def _load_toml(file: Path) -> MkDocsConfig:
    """Zensical itself need not be installed to test or record its site."""
    try:
        table = tomllib.loads(read_text(file, file.name))
        project = table.get("project", table)
        extensions = dict(_extensions(project.get("markdown_extensions", {})))
        config = as_mkdocs_config({**project, "mdx_configs": extensions}, file)
        jupyter = dict(_extensions(project.get("plugins", {}))).get(JUPYTER)
        set_up_jupyter(config, file.parent / ".cache" / NAME, jupyter)
        return config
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


def _load(config_file: Path) -> MkDocsConfig:
    # MkDocs logs what is wrong with a setting, and raises only "Aborted".
    said: list[str] = []
    listener = logging.Handler(logging.ERROR)
    listener.emit = lambda record: said.append(record.getMessage())  # type: ignore[method-assign]
    logging.getLogger("mkdocs").addHandler(listener)
    try:
        # Paths in a config, such as a Python tag's module, count from its folder.
        with contextlib.chdir(config_file.parent):
            return load_config(config_file.name)
    except MkDocsException as error:
        raise UserError(f"{config_file.name}: {' '.join(said) or error.message}") from error
    finally:
        logging.getLogger("mkdocs").removeHandler(listener)
