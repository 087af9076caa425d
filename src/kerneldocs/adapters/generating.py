"""Which plugins and extensions may bring fences into a page. Any that is not listed here may."""

from collections.abc import Iterable

# They are slow or have effects, and are not needed to find fences.
PASSED_BY = frozenset((
    "kerneldocs", "mkdocs-jupyter", "markdown-exec", "social", "privacy", "optimize", "projects",
    "info",
))  # fmt: skip
_PLUGINS = PASSED_BY | {
    "search", "blog", "tags", "meta", "offline", "typeset", "redirects", "minify", "glightbox",
    "autorefs", "rss", "git-revision-date-localized", "git-authors", "git-committers",
    "section-index", "literate-nav", "awesome-nav", "awesome-pages", "mike",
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
