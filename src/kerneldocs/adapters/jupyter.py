"""Decides which notebooks a site asks to have run. mkdocs-jupyter then only renders them."""

import glob
import logging
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

JUPYTER = "mkdocs-jupyter"
# In a Jupytext header.
_KERNEL = re.compile(rb"^#? *kernelspec:", re.M)
_OUR_METADATA = re.compile(rb'"kerneldocs"\s*:\s*\{')


def set_up_jupyter(config: MkDocsConfig, cache: Path, options: Any = None) -> None:
    """Add the plugin if the site lacks it, for just the notebooks that it asks for.

    `options` are those of a Zensical site, which has a plugin of that name.
    """
    if JUPYTER not in config.plugins:
        listed, pattern = set(nav_paths(config.nav)), "**/*.ipynb"
        files = {
            n: Path(config.docs_dir, n)
            for n in glob.glob(pattern, root_dir=config.docs_dir, recursive=True)
        }
        asked = [
            glob.escape(str(file))
            for name, file in files.items()
            if name in listed or (file.is_file() and _OUR_METADATA.search(file.read_bytes()))
        ]
        if not files or not (asked or options is not None):
            return
        from mkdocs_jupyter.plugin import Plugin  # It takes a second to import.

        config.plugins[JUPYTER] = plugin = Plugin()
        own: Any = {
            "include": asked,
            "include_source": True,
            "cache_dir": str(cache.with_name(JUPYTER)),
        }
        plugin.load_config(own if options is None else dict(options))
    own = config.plugins[JUPYTER].config
    # It is also given our executed copies, which lie in the cache.
    copies = glob.escape(str(cache)) + "/pages/*.ipynb"
    own.update(execute=False, include=list(dict.fromkeys([*own["include"], copies])))
    # Its progress lines would name our copies in the cache, not the author's notebooks.
    for name in ("mkdocs.mkdocs-jupyter", "mkdocs.plugins.mkdocs_jupyter"):
        logging.getLogger(name).setLevel(logging.WARNING)


def is_notebook_page(file: File, config: MkDocsConfig) -> bool:
    """mkdocs-jupyter takes any script for a page. One is a notebook if it or the site says so."""
    jupyter: Any = config.plugins.get(JUPYTER)
    if jupyter is None or not file.abs_src_path:
        return False
    is_notebook = file.src_uri.endswith(".ipynb")
    if file.src_uri.endswith((".py", ".md")) and os.path.isfile(file.abs_src_path):
        is_notebook = file.src_uri.endswith(".py") and executes_all(config)
        is_notebook |= bool(_KERNEL.search(Path(file.abs_src_path).read_bytes()))
    return is_notebook and bool(jupyter.should_include(file))


def executes_all(config: MkDocsConfig) -> bool:
    jupyter = config.plugins.get(JUPYTER)
    return bool(jupyter and as_written(jupyter.config).get("execute"))


def keeps_outputs(file: File, config: MkDocsConfig) -> bool:
    """Whether mkdocs-jupyter's settings say that a notebook must not run."""
    options = config.plugins[JUPYTER].config
    is_off = as_written(options).get("execute") is False
    return is_off or any(map(Path(file.abs_src_path or "").match, options["execute_ignore"]))


def as_written(options: Config) -> dict[str, Any]:
    """A plugin's options without their defaults."""
    with warnings.catch_warnings(action="ignore"):  # MkDocs 1 has no other way to tell.
        return {key: value for given in options.user_configs for key, value in given.items()}


def nav_paths(nav: Any) -> Iterator[str]:
    """The paths of the navigation's pages, in order."""
    if isinstance(nav, str):
        yield nav.removeprefix("./")
    elif isinstance(nav, list | dict):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from nav_paths(item)
