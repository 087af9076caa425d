"""Values in prose."""

import pytest

from support.in_process import render
from support.project import fence

SUM = fence('python run name="sum"', """print('total 4 < "5"')""")


@pytest.mark.parametrize(
    ("prose", "tag", "attribute"),
    [
        ("![is `output:sum total {}`](x.png)", "img", "alt"),
        ('[link](x.md "is `output:sum total {}`")', "p a", "title"),
        ('<img src="x.png" alt="is `output:sum total {}`">', "img", "alt"),
    ],
)
def test_a_value_in_an_attribute_is_plain_text(project, prose, tag, attribute):
    render(project, prose, "\n\n", SUM).passed()
    assert project.html().select_one(tag)[attribute] == 'is 4 < "5"'


@pytest.mark.parametrize(
    ("span", "problem"),
    [
        ("output:sum total", "quotes no value"),
        ("output:sum", "quotes no value"),
        ("output: sum total {}", "quotes no value"),
        ("output:sun total {}", "no snippet of this page has the name 'sun'; did you mean 'sum'?"),
        ("output:sum totals {}", "fits no line"),
    ],
)
def test_a_mistyped_value_is_never_published(project, span, problem):
    render(project, f"`{span}`\n\n", SUM).failed("docs/index.md:1: ", problem)


@pytest.mark.parametrize("span", ["output: none", "output:json"])
def test_other_code_that_begins_the_same_way_is_left_alone(project, span):
    render(project, f"`{span}`\n\n", SUM).passed()
    assert project.texts("article > p code") == [span]
