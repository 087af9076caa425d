"""A site's settings and pages, from its MkDocs config."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mkdocs.config import Config
from mkdocs.config import config_options as options
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import PluginCollection
from mkdocs.structure.files import File
from mkdocs.utils import get_relative_url

from kerneldocs.adapters.generating import may_generate, plugin_name
from kerneldocs.adapters.jupyter import (
    as_written,
    executes_all,
    is_notebook_page,
    keeps_outputs,
)
from kerneldocs.find import Page
from kerneldocs.model.errors import UserError, suggestion
from kerneldocs.model.settings import DEVICES, OWED, Settings, chosen_device, overridden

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
    for path in plugin.paths:
        if not (root / path).is_dir():
            raise UserError(
                f"the {NAME} setting 'paths' names {path!r}, which is no folder; "
                "count from the folder of the site's config file"
            )
    meta: Any = next(
        (p.config for key, p in config.plugins.items() if plugin_name(key) == "meta"), {}
    )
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
        may_generate=may_generate(config.plugins, config.markdown_extensions),
        meta_file=meta.get("meta_file", Settings.meta_file),
        shows_saved_outputs=str(config.config_file_path).endswith(".toml")
        and not executes_all(config),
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


def pages_of(files: Iterable[File], config: MkDocsConfig, settings: Settings) -> list[Page]:
    pages = []
    for file in files:
        is_notebook = is_notebook_page(file, config)
        is_markdown = file.is_documentation_page() and not file.src_uri.endswith(".py")
        if file.inclusion.is_in_serve() and (is_notebook or is_markdown):
            content = Path(file.abs_src_path) if file.abs_src_path else file.content_string
            name = page_name(file.src_uri, settings)
            is_kept = is_notebook and keeps_outputs(file, config)
            pages.append(Page(name, file.src_uri, content, is_notebook, is_kept))
    return pages
