"""A library's docs, with the real mkdocstrings, gen-files and macros."""

import doctest
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerneldocs.adapters.loading import load_site
from kerneldocs.find.fences import our_fences
from kerneldocs.find.namespace import imports_for
from kerneldocs.find.passages import with_doctests
from support import in_process
from support.project import CONFIG, MATERIAL, fence

PLUGINS = """\
plugins:
  - mkdocstrings: {handlers: {python: {paths: [src]}}}
  - gen-files: {scripts: [gen.py]}
  - macros
  - kerneldocs: {paths: [src], docstrings: run}
"""
GRID = '''\
"""Sizes of grids."""

WARP = 32


def blocks(n, size):
    """Count the blocks that cover `n` elements.

    Examples:
        >>> size = 4 * WARP
        >>> blocks(1000, size)
        8

        The session goes on, {{ and this is no template }}:

        >>> blocks(size, size)
    """
    return -(-n // size)


def warps(size):
    """Count the warps of a block.

    Examples
    --------
    >>> warps(0)
    Traceback (most recent call last):
    ValueError: empty
    >>> class Grid: ...
    >>> Grid, eval("WARP")
    (<class 'lib.grid.Grid'>, 32)
    >>> warps(96)  # doctest: +ELLIPSIS
    3
    """
    if not size:
        raise ValueError("empty")
    return blocks(size, WARP)


def lanes():
    """
    A warp has `output:lanes {} lanes`.\\n\\nThe package exports `NAME`.

    ```python run name="lanes"
    from __future__ import annotations
    print(lanes(), "lanes")
    print(NAME)
    ```
    """
    return WARP


def _hidden():
    """
    >>> 1 / 0
    """
'''
MACRO = """\
def define_env(env):
    @env.macro
    def square(n):
        return f"```python run\\nprint({n} * {n})\\n```"
"""
GENERATOR = """\
import mkdocs_gen_files
print("a plugin may print")
with mkdocs_gen_files.open("made/page.md", "w") as page:
    page.write("# Made\\n\\n```python run\\nprint(6 * 7)\\n```\\n\\n::: lib.grid.lanes\\n")
"""


def line_of(text):
    return f"src/lib/grid.py:{GRID[: GRID.index(text)].count(chr(10)) + 1}"


@pytest.fixture
def library(project):
    project.write("mkdocs.yml", MATERIAL.replace("plugins: [kerneldocs]\n", PLUGINS))
    project.write("src/lib/__init__.py", 'NAME = "the library"\n')
    project.write("src/lib/grid.py", GRID)
    project.write("main.py", MACRO)
    project.write("gen.py", GENERATOR)
    numpy_style = "::: lib.grid.warps\n    options: {docstring_style: numpy, extensions: []}\n"
    project.page(
        f"::: lib.grid\n    options: {{filters: ['!warps', '!^_']}}\n\n{numpy_style}",
        name="api/grid",
    )
    project.page("# Home\n\n", fence("python run", "print('{{ mine }}')"), "{{ square(9) }}\n")
    return project


def test_a_library_is_built_recorded_and_tested(library):
    assert "7 snippets, 6 new runs" in library.build().passed().text
    assert library.outputs() == ["{{ mine }}", "81"]
    assert library.outputs("made/page") == ["42", "32 lanes\nthe library"]
    assert library.texts(".kd-value", "api/grid") == ["32"]
    code = library.texts(".kd-snippet > .highlight", "api/grid")
    assert ">>> blocks(size, size)\n1\n" in code
    assert not any("lib.grid import" in each or "globals" in each for each in code)
    links = library.html("made/page").select(".kd-snippet a[download]")
    assert links and all((library.root / "site/made/page" / a["href"]).exists() for a in links)

    library.command("record").passed()
    assert set(library.recordings()) == {
        "docstrings/lib.grid.blocks/doctest.toml",
        "docstrings/lib.grid.warps/doctest.toml",
        "docstrings/lib.grid.lanes/lanes.toml",
        "pages/index/1.toml",
        "pages/index.generated/1.toml",
        "pages/made/page/1.toml",
    }
    library.edit("src/lib/grid.py", "Count the warps of a block.", "Count a block's warps.")
    assert json.loads(library.command("status", "--json").stdout)["counts"]["fresh"] == 7

    library.edit("src/lib/grid.py", "-(-n // size)", "n // size")
    library.edit("main.py", "{n} * {n}", "{n} + {n}")
    library.pytest("docs").failed(
        f"{line_of('>>> size')} FAILED",
        f"{line_of('>>> blocks(1000')}: ",
        f"{line_of('>>> warps(0)')} PASSED",
        f"{line_of('```python')} PASSED",
        "docs/made/page.md:3 PASSED",
        "docs/index.md:7[5] FAILED",
        "2 failed, 5 passed",
    )


def test_a_docstring_goes_by_its_own_line_or_by_its_page(library):
    library.edit("src/lib/grid.py", 'name="lanes"', 'name="lanes" source="above"')
    named = "src/lib/__init__.py", line_of(">>> warps(0)"), "docs/made/page.md:3"
    library.write("src/lib/__init__.py", '"""\n>>> 1\n"""\nraise SystemExit("imported")')
    library.page("::: lib\n", name="top")
    listed = library.pytest("--collect-only", "-qq", *named).passed().stdout
    assert re.findall(r"^\S+:\d+$", listed, re.M) == [named[2], f"{named[0]}:2", named[1]]
    found = load_site(library.root / "mkdocs.yml").found
    (problem,) = found.problems
    assert str(problem).startswith(f"{line_of('```python')}: source is an option of markdown-exec")
    assert found.shown_on[problem.where] == "docs/api/grid.md"


def test_a_pack_takes_the_library_to_the_card(project, card, tmp_path):
    plugins = re.sub(r".*(?:gen-files|macros).*\n|, docstrings: run", "", PLUGINS)
    project.write("mkdocs.yml", CONFIG.replace("plugins: [kerneldocs]", plugins))
    example = fence("python run", "print(answer())")
    project.write(
        "src/lib.py", f'def answer():\n    """\n{example}>>> 1 / 0\n"""\n    return 6 * 7\n'
    )
    project.page("---\nkerneldocs: {needs: gpu}\n---\n::: lib.answer\n")
    project.command("pack", "-o", "job.py").passed()
    (project.root / "src").rename(tmp_path / "away")
    project.run("job", **card).passed()
    (tmp_path / "away").rename(project.root / "src")
    assert (
        "src/lib.py:3: wrote" in project.command("record", "--from", "results.json").passed().text
    )
    project.build("--strict").passed()
    assert project.outputs() == ["42"]
    assert "Pretend Card" in project.html().get_text()


def test_other_plugins_hide_no_example_and_see_its_output(project):
    pytest.importorskip("markdown_exec")
    others = "  - markdown-exec\nhooks: [hook.py]\nmarkdown_extensions: [pymdownx.superfences]\n"
    plugins = re.sub(r".*(?:gen-files|macros).*\n", "", PLUGINS) + others
    project.write("mkdocs.yml", CONFIG.replace("plugins: [kerneldocs]", plugins))
    project.write("hook.py", "def on_page_content(html, **_):\n    print('seen', '4242' in html)")
    project.write("src/lib.py", '"""\n>>> 42 * 101\n"""')
    theirs = fence('python exec="on" source="above"', "print('**theirs**')\nopen('ran', 'w')")
    project.page(theirs, "::: lib\n\n", theirs)
    assert len(load_site(project.root / "mkdocs.yml").found.snippets) == 1
    assert not (project.root / "ran").exists()
    assert "seen True" in project.build("--strict").passed().stdout
    assert project.texts("p > strong") == ["theirs"] * 2


def test_zensical_shows_and_tests_docstrings(project):
    pytest.importorskip("zensical")
    project.write("src/lib/__init__.py", 'NAME = "the library"\n')
    project.write("src/lib/grid.py", GRID)
    (project.root / "mkdocs.yml").unlink()
    project.write(
        "zensical.toml",
        '[project]\nsite_name = "Test"\n[project.markdown_extensions]\n'
        'kerneldocs = { paths = ["src"] }\n'
        '[project.plugins.mkdocstrings.handlers.python]\npaths = ["src"]\n',
    )
    project.page("# Grids\n\n::: lib.grid.lanes\n", name="api/grid")
    project.run("zensical", "build").passed()
    assert project.outputs("api/grid") == ["32 lanes\nthe library"]
    html = project.html("api/grid")
    (style,) = html.select("link[href$='kerneldocs.css']")
    for address in (style["href"], html.select_one(".kd-snippet a[download]")["href"]):
        assert (project.root / "site/api/grid" / address).exists()
    assert line_of("```python") in project.command("status").passed().stdout


@pytest.mark.parametrize(
    ("module", "code", "state"),
    [
        ("", "print(lib.f())", "fresh"),
        ("def g(): pass\ng.__doc__ = f.__doc__\nimport inspect", "print(lib.f())", "fresh"),
        ("import warnings\nwarnings.warn('on which line?')", "", "stale"),
        ("", "print(len(lib.f.__doc__))", "stale"),
        ("SIZE = len(f.__doc__)", "print(lib.SIZE)", "stale"),
        ("", "print({'schema': getattr(lib.f, '__' + 'doc__')})", "stale"),
        ('def rule():\n    "Old words."', "", "stale"),
    ],
)
def test_a_docstring_counts_only_where_it_may_show(project, module, code, state):
    project.write(
        "src/lib.py",
        f'def f():\n    """Old words.\n\n    More.\n    >>> f()\n    """\n    return 1\n{module}\n',
    )
    paths = (project.root / "src",)
    in_process.record(project, fence("python run", f"import lib\n{code}"), paths=paths)
    project.edit("src/lib.py", "More.", "More.\n")
    project.edit("src/lib.py", "Old words.", "New, longer words.")
    assert in_process.states(project, paths=paths) == [state]
    assert in_process.render(project, paths=paths).text == f"{int(state == 'stale')} new runs"
    project.edit("src/lib.py", "return 1", "return 2")
    assert in_process.states(project, paths=paths) == ["stale"]
    assert in_process.render(project, paths=paths).text == "1 new runs"


@pytest.mark.parametrize(
    ("code", "imported"),
    [
        ("print(a, b.c)", "a, b"),
        ("a = 1\nprint(a)", ""),
        ("a = a + 1", "a"),
        ("a += 1", "a"),
        ("import x as a\nprint(a)", ""),
        ("def f(a):\n    return a + b\nprint(a)", "b, a"),
        ("print([a for a in b])\nprint(a)", "b, a"),
        ("for a in b:\n    print(a)", "b"),
        ("print(c)", ""),
    ],
)
def test_an_example_imports_what_it_takes_from_its_module(code, imported):
    line = imports_for([code], ["c = 1"], {"a": "lib", "b": "lib", "c": "lib"}.get)
    assert line == (imported and f"from lib import {imported}")


PIECES = ["", "Text.", ">>> f()", ">>> if x:\n...     g()", ">>> h()\nout\n  more", ">>> k()\n~~~"]


# doctest takes the marker of a fence for output, unless a blank line precedes it.
PIECES += ["\n```python\n# A comment.\n>>> m()\n\n```", "\n```\n>>> n()\n\n```"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["", "    "]), st.sampled_from(PIECES), st.booleans())))
def test_the_examples_are_those_that_doctest_finds(pieces):
    lines = []
    for indent, piece, is_spaced in pieces:
        lines += [indent + line for line in piece.split("\n")] + [""] * is_spaced
    parser = doctest.DocTestParser()
    try:
        expected = parser.get_examples("\n".join(lines))
    except ValueError:
        return
    fences = our_fences([line for line, _ in with_doctests(lines)])
    found = [example for each in fences for example in parser.get_examples("\n".join(each.body))]
    assert [(e.source, e.want) for e in found] == [(e.source, e.want) for e in expected]
