"""A test compares what the page shows."""

import pytest

from support.in_process import record, verdict
from support.project import fence

PYPLOT = "import matplotlib.pyplot as plt\nplt.figure(figsize=(2, 2))\n"
SVG = """open("p.svg", "w").write('<svg width="9" height="9">%s</svg>')"""
HTML = """\
import os
class Shown:
    def __repr__(self): return "the same text"
    def _repr_html_(self): return f'<p id="{os.urandom(4).hex()}">%s</p>'
Shown()"""
FRAME = "import pandas\npandas.DataFrame([range(100, 130)]).replace(115, 111)"
TITLE = "plt.xticks(range(10)); plt.title('19x'); plt.savefig('p.svg'); plt.close()"
PLOT = PYPLOT + "print('took 3 ms')\nplt.plot([5, 1, 9])"


def after_edit(project, options, code, old, new):
    record(project, fence(f"python run {options}", code))
    project.edit("docs/index.md", old, new)
    return verdict(project)


@pytest.mark.parametrize(
    ("options", "code", "old", "new", "words"),
    [
        ('session="s"', FRAME, "111)", "999)", "999"),
        ('session="s"', HTML % "one", "one", "other", "+other"),
        ('session="s"', HTML % "<b>fast</b>", "b>", "s>", "markup"),
        ('session="s"', HTML % '<img src="a.png">', "a.png", "b.png", "markup"),
        ('session="s"', HTML % '<svg><circle r="2" fill="#f00"/></svg>x', "#f00", "#0f0", "markup"),
        ('session="s"', FRAME + ".style.highlight_max(axis=1)", "_max", "_min", "markup"),
        ('image="p.svg"', PYPLOT + TITLE, "19x", "91x", "other text or shapes"),
        ('image="p.svg"', SVG % "<text>499500</text>", "499500", "499520", "other text"),
        ('image="p.svg"', SVG % '<path d="M 1 2"/>', "1 2", "1 2.5", "other text or shapes"),
        ('varies="took {} ms"', PLOT, "plt.plot", "plt.pie", "the picture 1 differs"),
    ],
    ids=[
        "cell",
        "word",
        "tag",
        "source",
        "colour",
        "style",
        "title",
        "number",
        "shape",
        "beside varies",
    ],
)
def test_a_change_that_a_reader_would_see_fails(project, options, code, old, new, words):
    assert words in after_edit(project, options, code, old, new)


@pytest.mark.parametrize(
    ("options", "code", "old", "new"),
    [
        ('session="s"', HTML % "one", "the same", "other"),
        (
            'session="s"',
            FRAME + ".style.highlight_max(axis=1)",
            "import pandas",
            "import os, pandas",
        ),
        ('session="s" varies="took {} ms"', HTML % "took 3 ms", "3 ms", "4 ms"),
        ('image="p.svg"', SVG % '<path id="a" d="M 1 2"/>', '"a" d="M 1 2', '"b" d="M 1 2.000001'),
        ("", PLOT + "\nimport time\ntime.perf_counter()", "plt.plot", "plt.pie"),
    ],
    ids=["ids", "ids in styles", "varies", "rounding", "timed"],
)
def test_a_change_that_is_allowed_passes(project, options, code, old, new):
    assert after_edit(project, options, code, old, new) == ""


@pytest.mark.parametrize("ending", ["plt.savefig('p.svg'); plt.close()", "plt.savefig('p.svg')"])
def test_another_matplotlib_excuses_no_edit(project, ending):
    record(project, fence('python run image="p.svg"', f"{PYPLOT}plt.title('19x')\n{ending}"))
    project.edit("snippets/recordings/pages/index/1.toml", "matplotlib 3", "matplotlib 2")
    project.edit("docs/index.md", "19x", "91x")
    assert "the picture" in verdict(project)
