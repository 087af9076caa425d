"""Front matter, `.meta.yml`, `paths`, and sites that come from markdown-exec."""

import shutil

import pytest

from kerneldocs.adapters.loading import load_site
from kerneldocs.model.errors import UserError
from support import in_process
from support.programs import HELLO
from support.project import fence


def test_the_nearest_default_wins(project):
    project.write("docs/.meta.yml", "kerneldocs: {needs: gpu, timeout: 5, tolerance: 1e-3}")
    project.write("docs/a/.meta.yml", "\ufefftags: [x]\r\nkerneldocs:\r\n  timeout: 6\r\n")
    fences = fence("python run", "1"), fence('python run timeout="8" needs="cpu"', "2")
    project.page(*fences, fence("cuda run counts", HELLO), name="a/b/one")
    project.page("---\nkerneldocs:\n  needs: null\n  timeout: '7'\n---\n", fences[0], name="a/two")
    found = load_site(project.root / "mkdocs.yml").found
    assert [(s.run.needs_gpu, s.run.timeout, s.comparison.tolerance) for s in found.snippets] == [
        (True, 6, 0.001),
        (False, 8, 0.001),
        (False, 6, 0.001),
        (False, 7, 0.001),
    ]


def test_a_default_session_joins_the_fences_that_can_be_joined(project):
    assert in_process.outputs(
        project,
        "---\nkerneldocs: {session: all}\n---\n\n",
        fence("python run", "x = 6\nx"),
        fence("console run", "$ true"),
        fence("bash run", "echo shell"),
        fence('python run name="apart"', "print('x' in globals())"),
        fence("python run", "print('is', x * 7)"),
        "It is `output:all is {}`.",
    ) == ["6", "shell", "False", "is 42"]
    assert project.texts(".kd-value") == ["42"]


@pytest.mark.parametrize(
    ("yaml", "problem"),
    [
        ("kerneldocs:\n  timout: 5", "4: 'timout' can have no default; did you mean 'timeout'?"),
        ("kerneldocs:\n  needs: gpu\n  timeout: soon", '5: timeout="soon" is no positive number'),
        ("kerneldocs: {needs: [gpu]}", "3: needs takes one value"),
        ("kerneldocs:\nsession: s", "3: kerneldocs takes names and values"),
        ("kerneldocs: gpu", "3: kerneldocs takes names and values"),
        ("kerneldocs:\n\tneeds: gpu", "4: this is not valid YAML"),
    ],
)
def test_a_bad_default_is_named_with_its_line(find_in, yaml, problem):
    (found,) = find_in(f"---\ntitle: A page\n{yaml}\n---\n").problems
    assert str(found).startswith(f"docs/index.md:{problem}")


def test_paths_decides_which_library_a_snippet_imports(project):
    project.page(fence("python run", "import lib\nprint(lib.NAME)"))
    in_process.render(project).failed("No module named 'lib'", "set paths")
    for name in ("old", "new"):
        project.write(f"{name}/lib.py", f"NAME = {name!r}")
    for name in ("old", "new"):
        assert in_process.outputs(project, paths=(project.root / name,)) == [name]
    (project.root / "new/lib.py").rename(project.root / "lib.py")
    shutil.rmtree(project.root / "site")
    for runs in (1, 0):  # The first build makes site/ in the folder that Python searches.
        assert in_process.render(project, paths=(project.root,)).text == f"{runs} new runs"
    project.edit("mkdocs.yml", "[kerneldocs]", "[kerneldocs: {paths: [scr]}]")
    with pytest.raises(UserError, match="'paths' names 'scr', which is no folder"):
        load_site(project.root / "mkdocs.yml")


@pytest.mark.parametrize(
    ("option", "ours"),
    [('exec="on"', "bare `run`"), ('source="above"', 'show="none"'), ("result=md", '"markdown"')],
)
def test_an_option_of_markdown_exec_is_answered_with_ours(find_in, option, ours):
    (problem,) = find_in(fence(f"python run {option}", "1")).problems
    assert "markdown-exec" in problem.message and ours in problem.message
