"""Puts a run's outputs into a notebook, and makes its HTML look like the site's other pages.

mkdocs-jupyter's HTML comes with 600 KB of JupyterLab's styles, which know nothing of the theme.
Without them, and in the theme's own markup, a notebook has the site's colours and copy buttons.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import nbformat
from bs4 import BeautifulSoup, Tag

from kerneldocs.model.mime import to_jupyter
from kerneldocs.model.result import Output, Result
from kerneldocs.render.omissions import is_lost, left_out
from kerneldocs.render.streams import with_stderr
from kerneldocs.system.terminal import plain_text

_MATHS = re.compile(r"\$|\\[(\[]|\\begin\{")
_EDITOR_PARTS = (
    ".jp-Collapser, .jp-InputPrompt, .jp-OutputPrompt, .celltoolbar,"
    ".zeroclipboard-container, .clipboard-copy-txt"
)
_TEXT_WRAPPERS = (
    ".jp-MarkdownCell,"
    ".jp-MarkdownCell :is(.jp-Cell-inputWrapper, .jp-InputArea, .jp-RenderedMarkdown)"
)


def with_outputs(notebook: Any, result: Result | None, *, stderr: bool) -> str:
    """The notebook's text, with the run's outputs in place of those that it was saved with."""
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    for number, cell in enumerate(cells):
        shown = with_stderr(result.outputs_of(number) if result else (), is_shown=stderr)
        outputs = (to_jupyter(replace(output, text=_shown_text(output))) for output in shown)
        cell.update(outputs=list(outputs), execution_count=number + 1 if result else None)
    # Without it, mkdocs-jupyter colours the code as that of the last notebook that had one.
    kernel = {"name": "python3", "display_name": "Python 3"}
    kernel |= notebook.metadata.get("kernelspec", {})
    notebook.metadata["kernelspec"] = kernel | {"language": "python"}
    return text_of(notebook)


def _shown_text(output: Output) -> str:
    if is_lost(output) and not output.text.strip():
        return f"[{left_out(output)}: only Jupyter can show this]"
    # A progress bar ends as on a terminal. Other text keeps its colours.
    return plain_text(output.text) if "\r" in output.text else output.text


def text_of(notebook: Any) -> str:
    return str(vars(nbformat.v4)["writes"](vars(nbformat)["from_dict"](notebook)))


def tidy_notebook(html: str, address: Callable[[str], str] = str) -> str:
    """`address` gives the page's address for a link in the prose."""
    page = BeautifulSoup(html, "html.parser")
    notebook = page.select_one(".jupyter-wrapper")
    if notebook is None:
        return html
    for element in page.select(_EDITOR_PARTS):
        element.decompose()
    unused = _unused_features(page, notebook)
    # mkdocs-jupyter 0.27 fetches MathJax from a CDN for any page that has its class.
    notebook["class"] = "kd-notebook" if "MathJax" in unused else "kd-notebook jupyter-wrapper"
    for element in page.find_all(["script", "style"], recursive=False):
        if not _is_needed(element, unused):
            element.decompose()

    for attribute in ("href", "src"):
        for element in page.select(f".jp-RenderedMarkdown [{attribute}]"):
            element[attribute] = address(str(element[attribute]))
    # The search index takes a section to end with its heading's parent.
    for wrapper in page.select(_TEXT_WRAPPERS):
        wrapper.unwrap()
    for cell in page.select(".jp-Cell-inputWrapper, .jp-OutputArea-output"):
        del cell["tabindex"]
    # Material's copy button makes a CSS selector of the nearest id, which "=" would break.
    for cell in page.select('[id^="cell-id="]'):
        cell["id"] = str(cell["id"]).replace("=", "-")
    for output in page.select(".jp-Cell-outputWrapper"):
        # Not a div: the index would resume at the end of the first div inside it.
        output.name = "section"
        output["data-search-exclude"] = ""
    for text in page.select(".jp-OutputArea-output > pre"):
        text["tabindex"] = "0"  # It may scroll.
    for image in page.select('.jp-OutputArea-output > img[alt^="No description"]'):
        image["alt"] = "Picture drawn by the cell above"
    for table in page.select("table.dataframe"):
        table.attrs = {}  # Themes style only plain tables.
    for link in page.select(".anchor-link"):
        link.attrs |= {"class": "headerlink", "title": "Permanent link"}
    for code in page.select(".highlight-ipynb > pre, .highlight > pre"):
        assert code.parent
        code.parent["class"] = "highlight copy"
        code.name = "code"
        code.wrap(page.new_tag("pre"))
    return str(page)


def _unused_features(page: BeautifulSoup, notebook: Tag) -> set[str]:
    """Words that mark the scripts and styles of what this notebook does not use."""
    unused = {"clipboard-copy"}
    if page.select_one(".jp-Mermaid") is None:
        unused.add("jp-Mermaid")
    prose = (text for text in notebook.strings if not text.find_parent(["pre", "code"]))
    # Before 0.27, MathJax's address is empty unless the site has set one.
    if page.select_one('script[src=""]') or not any(map(_MATHS.search, prose)):
        unused.add("MathJax")
    return unused


def _is_needed(element: Tag, unused: set[str]) -> bool:
    text = element.string or ""
    address = element.get("src")
    if address == "" or any(word.lower() in f"{address} {text}".lower() for word in unused):
        return False
    return element.name == "script" or text.lstrip().startswith(".jp-Mermaid")
