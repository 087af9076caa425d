"""`markdown_extensions: [kerneldocs]`: the same fences with no plugin, as Zensical needs.

A generator makes a new extension for each page, so the build that they share is kept here.
"""

import atexit
import logging
import os
import shutil
from functools import partial
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from mkdocs.structure.files import get_files

from kerneldocs.adapters.generators import ZENSICAL_CONTEXT, Generator
from kerneldocs.adapters.jupyter import nav_paths
from kerneldocs.adapters.markdown_extension import Block, BlocksExtension, processor
from kerneldocs.adapters.reporting import problem_report
from kerneldocs.adapters.site import page_name, pages_of, root_url, settings_of
from kerneldocs.model.errors import UserError
from kerneldocs.render.templating import render_template
from kerneldocs.workflows.build import ASSETS, OWN_ASSETS, OWN_FILES, Build
from kerneldocs.workflows.site import Site

if TYPE_CHECKING:
    from kerneldocs.workflows.late import Mark

_lock = RLock()
_current: "_SiteBuild | None" = None


class KernelDocsExtension(BlocksExtension):
    def __init__(self, **settings: object) -> None:
        """The settings are read with the rest of the site's config, where errors can be shown."""
        super().__init__()
        self._generator: Generator | None = None
        self._site: _SiteBuild | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        # Zensical always has SuperFences.
        if ZENSICAL_CONTEXT not in md.preprocessors and "fenced_raw_block" not in md.preprocessors:
            md.registerExtensions(["pymdownx.superfences"], {})
        super().extendMarkdown(md)
        # First, so that no other extension reads a snippet as a template.
        md.preprocessors.register(processor(self._before_page, md), "kerneldocs-page", 1000)
        # A postprocessor would not do, since each heading of the contents passes through those.
        md.treeprocessors.register(processor(self._after_page, md), "kerneldocs-page", 1)

    def _before_page(self, md: Markdown, lines: list[str]) -> list[str]:
        generator = self._generator = Generator.of(md)
        if generator is None or generator.path.endswith(".ipynb"):
            return lines
        try:
            site = self._site = _site_build(generator)
        except UserError as error:
            generator.fail(partial(str, error))
            return lines
        site.build.root_url = root_url(generator.url)
        page = page_name(generator.path, site.build.site.settings)
        markdown = "\n".join(lines).replace("\r\n", "\n")
        return self.with_tokens(site.build, page, markdown).split("\n")

    def _after_page(self, md: Markdown, root: Element) -> None:
        """Add the links to our styles and scripts, if the page needs them."""
        generator, site = self._generator, self._site
        if generator is None or generator.path.endswith(".ipynb") or self._is_nested():
            return
        # A page that failed must be rendered again by the next build too.
        if site and not (self.blocks or self._has_filled or site.build.problems):
            return
        generator.page_done()
        assets = (site.build.root_url if site else "./") + ASSETS
        if site:
            site.publish(generator)
        links = render_template("assets.html", assets=assets, files=OWN_FILES)
        SubElement(root, "p").text = md.htmlStash.store(generator.with_own_urls(str(links)))

    def _token(self, block: Block) -> str:
        assert self._generator
        convert = self._generator.with_own_urls
        return super()._token(lambda md: convert(str(block(md))))

    def _render_late(self, mark: "Mark", md: Markdown) -> str:
        assert self._generator
        return self._generator.with_own_urls(str(super()._render_late(mark, md)))


class _SiteBuild:
    """It starts the snippets of all pages when the first page is rendered."""

    def __init__(self, generator: Generator) -> None:
        config = generator.config()
        self._given_config, self._folder = generator.given_config, Path(config.site_dir)
        self._settings = settings = settings_of(config)
        files = [f for f in get_files(config).documentation_pages() if f.inclusion.is_included()]
        self._changed = {file.src_uri: self._last_change(file.src_uri) for file in files}
        self.build = Build(Site(settings, pages_of(files, config, settings)))
        self.build.start()
        rank = {path: index for index, path in enumerate(nav_paths(config.nav))}
        files.sort(key=lambda file: rank.get(file.src_uri, len(rank)))
        self.build.place_directives({page_name(file.src_uri, settings): file.url for file in files})
        self._said: set[str] = set()

    def serves(self, generator: Generator) -> bool:
        """A preview renders an edited page again, with the same config."""
        is_same_page = self._changed.get(generator.path) == self._last_change(generator.path)
        return is_same_page and generator.given_config is self._given_config

    def publish(self, generator: Generator) -> None:
        """Write what the page links to, and report what has gone wrong."""
        build = self.build
        messages = [(logging.INFO, str(note)) for note in build.notes]
        messages += [(logging.WARNING, str(warning)) for warning in build.warnings]
        try:
            messages += build.write_files(self._folder)
            for name in OWN_FILES:
                shutil.copyfile(OWN_ASSETS / name, self._folder / ASSETS / name)
        except (UserError, OSError) as error:
            build.problems.append(UserError(str(error)))
        for level, message in messages:
            if message not in self._said:
                self._said.add(message)
                generator.log(level, message)
        if unsaid := set(map(str, build.problems)) - self._said:
            self._said |= unsaid
            generator.fail(partial(problem_report, build.problems, self._settings.root))

    def close(self) -> None:
        self.build.runner.close()
        self.build.tidy_cache()

    def _last_change(self, path: str) -> int | None:
        file = self._settings.docs / path
        return file.stat().st_mtime_ns if os.path.isfile(file) else None


def _site_build(generator: Generator) -> _SiteBuild:
    global _current
    with _lock:
        if _current is None or not _current.serves(generator):
            _close()
            _current = _SiteBuild(generator)
        return _current


@atexit.register
def _close() -> None:
    global _current
    if _current:
        _current.close()
    _current = None
