"""Which plugins and extensions may bring fences into a page. Any that is not listed here may."""

from collections.abc import Iterable

from mkdocs.plugins import PluginCollection

# They are slow or have effects, and are not needed to find fences.
# i18n would hide all languages but one.
PASSED_BY = frozenset((
    "kerneldocs", "mkdocs-jupyter", "i18n", "social", "privacy", "optimize", "projects",
    "info",
))  # fmt: skip
_PLUGINS = PASSED_BY | {
    "search", "blog", "tags", "meta", "offline", "typeset", "redirects", "minify", "glightbox",
    "autorefs", "rss", "git-revision-date-localized", "git-authors", "git-committers",
    "section-index", "literate-nav", "awesome-nav", "awesome-pages", "mike", "markdown-exec",
}  # fmt: skip
_PACKAGES = ("markdown", "pymdownx", "material", "kerneldocs")
# Python-Markdown's own.
_EXTENSIONS = frozenset((
    "abbr", "admonition", "attr_list", "codehilite", "def_list", "extra", "fenced_code",
    "footnotes", "md_in_html", "meta", "nl2br", "sane_lists", "smarty", "tables", "toc",
    "wikilinks",
))  # fmt: skip


def plugin_name(key: str) -> str:
    """MkDocs calls Material's second blog "material/blog #2"."""
    return key.removeprefix("material/").partition(" #")[0]


def may_generate(plugins: Iterable[str], extensions: Iterable[object]) -> bool:
    """MkDocs lists a site's hooks among its plugins."""
    names = {name for name in extensions if isinstance(name, str)} - _EXTENSIONS
    has_extension = any(name.partition(".")[0] not in _PACKAGES for name in names)
    return has_extension or not _PLUGINS.issuperset(map(plugin_name, plugins))


def reads_html(plugins: PluginCollection) -> bool:
    """Whether another plugin takes each page's HTML as soon as it is made, as llmstxt does."""
    harmless = ("kerneldocs", "autorefs", "blog", "typeset")
    ours = [plugin for key, plugin in plugins.items() if plugin_name(key) in harmless]
    return any(getattr(m, "__self__", None) not in ours for m in plugins.events["page_content"])
