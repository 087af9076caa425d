"""Renders a site's Markdown with its own plugins and runs nothing, to find the fences they bring.

So pytest and the commands see just the snippets that a build does.
"""

import contextlib
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markdown import Markdown
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.utils.meta import get_data

from kerneldocs.adapters.generating import PASSED_BY, plugin_name
from kerneldocs.adapters.markdown_extension import add_extension
from kerneldocs.adapters.site import PluginConfig, page_name, pages_of
from kerneldocs.find import Page
from kerneldocs.find.passages import Passage
from kerneldocs.model.errors import Location
from kerneldocs.model.settings import Settings
from kerneldocs.workflows.build import Build
from kerneldocs.workflows.site import Site


class _DryBuild(Build):
    def __init__(self, settings: Settings, pages: list[Page]) -> None:
        super().__init__(Site(replace(settings, via="", dask=""), pages))

    def start_late(self) -> None:
        pass

    def render(self, where: Location, md: Markdown) -> str:
        return "<div></div>"

    def render_quote(self, page: str | Location, span: str, _: Markdown) -> str:
        return "<span></span>"


class _Rendered(BaseException):
    """Ends a build before it writes anything. Plugins take no notice of it, as of an error."""


class _Surveyor(BasePlugin[PluginConfig]):
    def __init__(self, settings: Settings, pages: list[Page]) -> None:
        self._settings, self.pages = settings, {page.name: page for page in pages}

    def on_config(self, config: MkDocsConfig) -> None:
        self._extension = add_extension(config.markdown_extensions)

    @event_priority(-90)
    def on_nav(self, nav: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        _without_markdown_exec(config.mdx_configs)
        for page in pages_of(files, config, self._settings):
            if self.pages.get(page.name) != page:
                # A plugin's temporary file is gone once it has shut down.
                self.pages[page.name] = replace(page, content=page.text)
        self.build = _DryBuild(self._settings, list(self.pages.values()))

    @event_priority(100)
    def on_page_read_source(self, /, *, page: Any, config: MkDocsConfig) -> str | None:
        name = page_name(page.file.src_uri, self._settings)
        return "" if name in self.build.site.found.unreadable else None

    @event_priority(100)
    def on_page_markdown(self, markdown: str, /, *, page: Any, **_: Any) -> str:
        name = page_name(page.file.src_uri, self._settings)
        return self._extension.with_tokens(self.build, name, markdown)

    @event_priority(1000)
    def on_env(self, env: Any, /, **_: Any) -> None:
        raise _Rendered


def survey_mkdocs(
    config: MkDocsConfig, settings: Settings, pages: list[Page]
) -> list[Page | Passage]:
    """`pages` are those of the docs folder. Returns them with all that plugins add."""
    plugins = config.plugins
    passed_by = [plugin for key, plugin in plugins.items() if plugin_name(key) in PASSED_BY]
    for methods in plugins.events.values():
        methods[:] = [each for each in methods if getattr(each, "__self__", None) not in passed_by]
    _without_inventories(plugins["mkdocstrings"].config if "mkdocstrings" in plugins else {})
    plugins["kerneldocs-survey"] = surveyor = _Surveyor(settings, pages)
    with TemporaryDirectory() as config.site_dir, contextlib.suppress(_Rendered):
        plugins.on_startup(command="build", dirty=False)
        try:
            build(config, serve_url="/")  # With that, it renders drafts too.
        finally:
            plugins.on_shutdown()
    return [*surveyor.pages.values(), *surveyor.build.passages]


def survey_zensical(file: Path, settings: Settings, pages: list[Page]) -> list[Page | Passage]:
    from zensical.config import parse_config
    from zensical.markdown.render import render

    config = parse_config(str(file))
    _without_inventories(config["mdx_configs"].get("zensical.extensions.mkdocstrings", {}))
    _without_markdown_exec(config["mdx_configs"])
    extension, dry = add_extension(config["markdown_extensions"]), _DryBuild(settings, pages)
    for page in pages:
        if not page.is_notebook and page.name not in dry.site.found.unreadable:
            markdown, meta = get_data(page.text)
            markdown = extension.with_tokens(dry, page.name, markdown)
            render(markdown, page.path, page.path, json.dumps(meta, default=str))
    return [*pages, *dry.passages]


def _without_inventories(mkdocstrings: Any) -> None:
    """They are other sites' addresses, which it would download."""
    for handler in (mkdocstrings.get("handlers") or {}).values():
        (handler or {}).pop("inventories", None)


def _without_markdown_exec(extensions: Any) -> None:
    """Its fences must still be read as fences, but not be run."""
    for fence in (extensions.get("pymdownx.superfences") or {}).get("custom_fences", ()):
        if str(getattr(fence.get("format"), "__module__", "")).startswith("markdown_exec"):
            fence["format"] = lambda *_, **__: "<div></div>"
