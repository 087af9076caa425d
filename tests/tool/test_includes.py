"""`--8<--` in and around fences, and fences that are someone else's."""

import pytest

from kerneldocs.adapters.loading import load_site
from support.project import CONFIG, fence

INCLUDING = CONFIG + (
    "markdown_extensions:\n- admonition\n- pymdownx.snippets: {base_path: [., parts]}\n"
)
PROGRAM = """\
print("before")
# --8<-- [start:middle]
print("middle")
# --8<-- [end:middle]
"""


def test_includes_work_inside_and_around_fences(project):
    project.write("mkdocs.yml", INCLUDING)
    project.write("snippets/a.py", PROGRAM)
    project.write("parts/plain.md", "Plain *text*.")
    project.write(
        "parts/step.md",
        fence('python run session="s"', "n += 1\nn")
        + fence('python run show="middle"', '--8<-- "snippets/a.py"')
        + ';--8<-- "plain.md"\n\n--8<-- "plain.md"',
    )
    project.page(
        "---\ntitle: One\n---\n",
        fence('python run session="s"', "n = 1"),
        '!!! note\n\n    --8<-- "step.md"\n\n',
        fence('python run name="part"', '--8<-- "snippets/a.py:middle"'),
        fence("python run", "if True:\n    --8<--\n    snippets/a.py:1:1\n    --8<--"),
        '````markdown\n--8<-- "step.md"\n````\n\n',
        "It says `output:part {}`.",
    )
    project.page(fence('python run session="s"', "n = 10"), '--8<-- "step.md"', name="other")
    project.build("--strict").passed()
    assert project.outputs() == ["2", "before\nmiddle", "middle", "before"]
    assert project.outputs("other") == ["11", "before\nmiddle"]
    assert project.texts(".admonition .kd-snippet > .highlight code")[1] == 'print("middle")\n'
    assert project.texts(".admonition > p")[-2:] == ['--8<-- "plain.md"', "Plain text."]
    assert project.texts(".kd-value") == ["middle"]

    project.command("record", "parts/step.md", "snippets/a.py").passed()
    project.edit("snippets/a.py", 'print("before")', "1 / 0")
    project.pytest(GITHUB_ACTIONS="true").failed(
        "parts/step.md:6 (included by docs/index.md:10): it exited with status 1",
        'File "snippets/a.py", line 1',
        "docs/other.md:5[parts/step.md:6] FAILED",
        "::error file=parts/step.md,line=6,",
        "3 failed, 5 passed",
    )


@pytest.mark.parametrize(
    ("page", "problem"),
    [
        (fence("c run", '\n--8<-- "gone.c"'), "docs/index.md:2: cannot include it"),
        (fence("c run", '--8<-- "typo.md:gone"'), "section 'gone' could not be located"),
        (fence("c run", '--8<-- "latin.c"'), "parts/latin.c is not UTF-8"),
        ('\n--8<-- "typo.md"', "parts/typo.md:3 (included by docs/index.md:2): unknown option"),
        ('--8<-- "fine.md"\n' + fence("c run tabel", "x"), "docs/index.md:2: unknown option"),
        ('--8<-- "fine.md"\n' + fence('c run name="a"', "x"), "'a' is taken by line 1;"),
    ],
)
def test_an_error_names_the_line_that_its_author_wrote(project, page, problem):
    project.write("mkdocs.yml", INCLUDING)
    project.write("parts/latin.c", b"caf\xe9")
    project.write("parts/typo.md", "Text.\n\n" + fence("c run tabel", "x"))
    project.write("parts/fine.md", "\n\n" + fence('c run name="a"', "x"))
    project.page(page)
    [found] = load_site(project.root / "mkdocs.yml").found.problems
    assert problem in str(found)


def test_a_setting_leaves_alone_a_fence_without_run(project):
    project.page(fence('{ .python file="theirs.py" }', "print(1)"), fence("python run", "print(2)"))
    project.build().failed("docs/index.md:1: this fence looks meant to run", "missing_run")
    project.edit("mkdocs.yml", "[kerneldocs]", "[kerneldocs: {missing_run: ignore}]")
    project.build("--strict").passed()
    assert project.outputs() == ["2"]
    assert project.texts("article > .highlight code") == ["print(1)\n"]
