"""Pictures, displayed objects, Markdown, charts and values in prose."""

import base64
import io
import re
from importlib.metadata import version

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from kerneldocs.compare.outputs import difference
from kerneldocs.engines.netpbm import with_png
from kerneldocs.languages.images import with_images
from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Origin, Output, Result
from kerneldocs.render.chart import chart_of
from kerneldocs.render.tables import Table
from support.in_process import render
from support.pretend_card import LABEL
from support.project import fence

RED, GREEN, BLUE = (255, 0, 0), (0, 128, 0), (0, 0, 255)
PYPLOT = "import matplotlib.pyplot as plt\n"


def filled(colour):
    return f"plt.figure(figsize=(1, 1), facecolor={colour!r}).text(0, 0, 'x')\n"


def pictures(project, snippet):
    files = (project.root / "site" / image["src"] for image in snippet.select(".kd-picture img"))
    return [Image.open(file).convert("RGB") for file in files]


def shown(project, snippet):
    """Its texts, and the colour at the corner of each picture."""
    return [
        piece.get_text() if piece.name == "pre" else pictures(project, piece)[0].getpixel((0, 0))
        for piece in snippet.select(".kd-text, .kd-picture")
    ]


def test_figures_appear_on_every_route_and_are_tested(project, card):
    story = f"print('a')\n{filled('red')}plt.show()\nprint('b')\n{filled('blue')}"
    with_agg = f"import matplotlib\nmatplotlib.use('Agg')\n{PYPLOT}{filled('green')}"
    with_agg += f"plt.show()\nplt.close()\nprint('c')\nplt.switch_backend('svg')\n{filled('red')}"
    frame = "import pandas\npandas.DataFrame({'n': [1, 2], 'word': ['<b>x</b>', 'y']})"
    steps = [PYPLOT + filled("red"), "print('same')", "plt.gcf().set_facecolor('blue')", frame]
    project.page(
        fence('python run alt="Two squares"', PYPLOT + story),
        fence('python run flags="-B"', with_agg),
        *(fence('python run session="s"', code) for code in steps),
    )
    project.page(fence("python run", f"import cupy\n{PYPLOT}{story}"), name="card")
    project.build("--strict", **card).passed()
    warm, cold, *blocks = project.html().select(".kd-snippet")
    assert shown(project, warm) == ["a", RED, "b", BLUE]
    assert warm.img["alt"] == "Two squares"
    assert shown(project, cold) == [GREEN, "c", RED]
    assert [shown(project, block) for block in blocks] == [[RED], ["same"], [BLUE], []]
    assert project.texts(".kd-markup td") == ["1", "<b>x</b>", "2", "y"]
    assert project.texts(".kd-label", "card") == [f"Ran on {LABEL}"]
    on_card = [image["src"] for image in project.html("card").select(".kd-picture img")]
    assert on_card == [f".{image['src']}" for image in warm.select("img")]

    project.page(fence("python run", PYPLOT + filled("red")))
    project.page("No code.", name="card")
    project.command("record").passed()
    recorded = project.recordings()
    assert sorted(name[-4:] for name in recorded) == [".png", "toml"]
    assert f"matplotlib {version('matplotlib')}".encode() in recorded["pages/index/1.toml"]
    project.command("record").passed()
    assert project.recordings() == recorded
    project.edit("docs/index.md", "red", "blue")
    failed = project.pytest().failed("the picture 1 differs")
    files = dict.fromkeys(re.findall(r": (/\S+\.png)", failed.text))
    assert [Image.open(file).convert("RGB").getpixel((0, 0)) for file in files] == [RED, BLUE]


def test_a_terminal_gets_only_what_the_program_prints(project):
    project.write("plot.py", f"{PYPLOT}{filled('red')}plt.show()\nprint('done')\n{filled('blue')}")
    assert project.command("run", "plot.py").passed().stdout == "done\n"
    ran = project.command("exec", "--", "sh", "-c", "echo $MPLBACKEND", MPLBACKEND="pdf")
    assert ran.passed().stdout == "pdf\n"


WRITER = r"""
#include <stdio.h>
int main() {
    fputs("P3 2 1 15  15 0 0  0 0 15", fopen("a.ppm", "w"));
    fputs("<svg width='9' height='9'><circle r='4'/></svg>", fopen("b.svg", "w"));
}
"""
MARKDOWN = """
print("**bold** [link](https://example.org) [bad](javascript:alert(1))\\n\\n|a|\\n|-:|\\n|1|\\n")
print('</div></section></div><script>alert(1)</script><style>p {color: red}</style>')
print('<p id="x" class="md-header" style="position: fixed" onclick="f()">inside</p><div>')
"""


def test_images_markdown_charts_and_values_reach_the_page(project):
    project.write("snippets/write.c", WRITER)
    project.page(
        "The sum is `output:sums total\n{} units`, not `` `output:sums {}` ``.\n\n",
        fence('c run file="write.c" image="a.ppm"'),
        fence('c run file="write.c" image="b.svg"'),
        fence('python run output="markdown"', MARKDOWN),
        fence('python run name="sums"', "print('parts 2 units\\ntotal <i>*3*</i> units')"),
        fence('python run table chart="line"', "print('x,y\\n1,2\\n3,4')"),
        fence("markdown", "`output:nowhere {}`"),
    )
    project.page(fence("python run table", "print('x,y\\n1,2')"), name="plain")
    project.build("--strict").passed()
    ppm, svg, markdown, _, chart = project.html().select("article > .kd-snippet")
    [picture] = pictures(project, ppm)
    assert [picture.getpixel((x, 0)) for x in (0, 1)] == [RED, BLUE]
    [drawing] = svg.select("img")
    assert "xmlns" in (project.root / "site" / drawing["src"]).read_text()
    box = markdown.select_one(".kd-markup")
    assert box.strong.string == "bold" and box.td.string == "1"
    assert [link.get("href") for link in box.select("a")] == ["https://example.org", None]
    assert box.find(string="inside").parent.attrs == {}
    assert not box.select("script, style") and markdown.select(".kd-output > .kd-origin")
    assert "The sum is <i>*3*</i>, not `output:sums {}`." in project.texts("article > p")
    assert chart.select(".kd-chart polyline") and chart.select("details:not([open]) table")
    assert (project.root / "site" / chart.link["href"]).is_file()
    assert "figures.css" not in str(project.html("plain"))

    project.command("record").passed()
    project.edit("docs/index.md", "parts 2", "total 2")
    project.edit("snippets/write.c", "15 0 0 ", "0 15 0 ")
    project.pytest().failed(
        "docs/index.md:1: `output:sums total {} units` fits 2 lines",
        "the picture a.ppm differs: 1 of its 2 pixels",
        "2 failed, 4 passed",
    )


@pytest.mark.parametrize(
    ("options", "code", "problem"),
    [
        ('image="old.png"', "name = 'old.png'", "it wrote no file old.png"),
        (
            'image="a.png"',
            r"open('a.png', 'wb').write(b'\x89PNG\r\n\x1a\n')",
            "its picture 'a.png'",
        ),
        ('chart="bar"', "pass", "a chart is drawn from a table"),
        ('table chart="bar"', r"print('a,b\n1,2 ms')", "its table (a, b) has no column of numbers"),
        ('table chart="bar"', r"print('a,b\n1,2\n3,4 ms')", "a chart cannot place '4 ms'"),
        ('table chart="line log"', r"print('a,b\n1,0')", "a log scale cannot show 0"),
        ("", PYPLOT + r"plt.title('$\\nothing$')", "it exited with status 1"),
    ],
)
def test_a_mistake_in_a_figure_is_named(project, options, code, problem):
    project.write("snippets/old.png", "left by an earlier run")
    render(project, fence(f"python run {options}", code)).failed(f"docs/index.md:1: {problem}")


def read_image(folder, data):
    (folder / "image").write_bytes(data)
    [image] = with_png(with_images(Result(Origin("cpu")), {"image": None}, folder)).outputs
    return Image.open(io.BytesIO(base64.b64decode(image.content)))


@pytest.mark.parametrize(
    ("data", "levels"),
    [
        (b"P2\n# a comment\n3 1\n5\n0 1 5\n", [0, 51, 255]),
        (b"P3 1 1 65535 0 257 65535", [0, 1, 255]),
        (b"P5 2 2 255\n\n \x00\xff", [10, 32, 0, 255]),
        (b"P5 2 1 65535\n\x01\x01\xff\xff", [1, 255]),
        (b"P6 1 1 1020\n\x03\xfc\x00\x04\x00\x00", [255, 1, 0]),
    ],
)
def test_netpbm_levels_are_scaled_from_their_maximum(tmp_path, data, levels):
    assert list(read_image(tmp_path, data).tobytes()) == levels


@pytest.mark.parametrize(
    "data", [b"P5 2 2 255\nabc", b"P2 1 1 7 8", b"P5 1 1 7\n\x08", b"P2 0 0 1 ", b"hello"]
)
def test_a_broken_image_is_refused(tmp_path, data):
    with pytest.raises(UserError, match="cannot be shown"):
        read_image(tmp_path, data)


def grey(level=100, dots=0, size=100, version="3.9"):
    image, file = Image.new("L", (size, size), level), io.BytesIO()
    image.paste(255, (0, 50, dots, 51))
    image.save(file, "png")
    picture = Output("image", "", "image/png", base64.b64encode(file.getvalue()).decode())
    return Result(Origin("cpu"), ((picture,),), packages=(f"matplotlib {version}",))


@pytest.mark.parametrize(
    ("options", "new", "agree"),
    [
        ("", grey(level=108), True),
        ("", grey(level=109), False),
        ("", grey(dots=1), False),
        ("", grey(size=101), False),
        ('image_tolerance="0.001"', grey(dots=10), True),
        ('image_tolerance="0.001"', grey(dots=11), False),
        ('varies="{} ms"', grey(level=0), False),
        ('image_tolerance="1"', grey(level=0), True),
        ("", grey(level=115, size=102, version="3.10"), True),
        ("", grey(level=200, version="3.10"), False),
    ],
)
def test_pictures_agree_within_the_tolerance(find_in, options, new, agree):
    [snippet] = find_in(fence(f"python run {options}", "pass")).snippets
    assert (difference(snippet, grey(), new, ("old", "new")) is None) == agree


def drawn(kind, *rows):
    table = Table(rows[0], rows[1:])
    return BeautifulSoup(chart_of(table, kind, None).html, "html.parser").select_one(".kd-plot")


def percent(element, name):
    return float(element[name].removesuffix("%"))


def test_bars_reach_their_values_on_the_axis():
    plot = drawn("bar", ("x", "note", "y"), ("1", "up", "30"), ("2", "down", "-10"))
    ticks = {tick.string: percent(tick, "y") for tick in plot.select(".kd-level")}
    ends = [(percent(b, "y"), percent(b, "y") + percent(b, "height")) for b in plot.select("rect")]
    assert ends == [(ticks["30"], ticks["0"]), (ticks["0"], ticks["-10"])]


@pytest.mark.parametrize("series", [1, 3])
@pytest.mark.parametrize(
    "names", [["1", "2"], [str(2**n) for n in range(40)], ["a", "b <i> c d e f g"]]
)
def test_every_bar_has_its_name_and_its_value(names, series):
    rows = [
        (name, *(f"{row}.{column}0" for column in range(series))) for row, name in enumerate(names)
    ]
    plot = drawn("bar", ("x", *"abc"[:series]), *rows)
    columns = list(zip(*rows, strict=True))
    assert [text.string for text in plot.select(".kd-name")] == names
    assert [
        tuple(text.string for text in each.select(".kd-amount")) for each in plot.select("svg > g")
    ] == columns[1:]


def test_a_power_law_is_straight_on_a_log_chart_and_a_missing_value_is_a_gap():
    rows = [(str(10**n), str(100**n), "" if n == 2 else "5") for n in range(5)]
    square, flat = drawn("line log", ("n", "square", "flat"), *rows).select("g")
    assert square.polyline["points"].split() == [f"{25.0 * n},{100 - 25.0 * n}" for n in range(5)]
    assert len(flat.select("polyline")) == 2
    assert square.path["d"] != flat.path["d"]


@pytest.mark.parametrize("kind", ["bar", "line", "line log"])
@pytest.mark.parametrize(
    "values", [["1"], ["7", "7"], ["1e-200", "1e200"], ["inf", "2"], ["1.0000001", "1.0000002"]]
)
def test_any_numbers_stay_inside_the_plot(kind, values):
    plot = drawn(kind, ("x", "y"), *((value, value) for value in values))
    marks = plot.select("g rect, g svg[x]")
    assert marks and all(0 <= percent(mark, side) <= 100 for mark in marks for side in "xy")


@pytest.mark.parametrize("missing", ["N/A", "-", "out of memory", "nan", ""])
def test_a_missing_value_leaves_the_rest_of_its_series(missing):
    assert len(drawn("bar", ("n", "ms"), ("1", "5"), ("2", missing)).select("g rect")) == 1


def test_digits_may_be_grouped():
    small, large = drawn("bar", ("n", "ms"), ("1", "600"), ("2", "1,200")).select("rect")
    assert percent(large, "height") == 2 * percent(small, "height")


@pytest.mark.parametrize("order", ["", 'order="any"'])
@pytest.mark.parametrize("versions", [["12.8", "12.9", "12.10"], ["3.9", "3.11", "3.12"]])
def test_versions_keep_their_order(project, versions, order):
    rows = "".join(f"\\n{version},{number}" for number, version in enumerate(versions))
    render(project, fence(f'python run table chart="line" {order}', f"print('v,n{rows}')")).passed()
    points = project.html().select_one("polyline")["points"].split()
    assert [point.split(",")[1] for point in points] == ["100.0", "50.0", "0.0"]


@pytest.mark.parametrize(
    "text", ["std::vector<float>", "pair<int, b> a<b>", "k<<<n, 1>>>", "<stdin>", "<x>1</x>"]
)
def test_what_only_looks_like_a_tag_stays_in_markdown(project, text):
    render(
        project, fence('python run output="markdown"', f"print('|a|\\n|-|\\n|{text}|')")
    ).passed()
    assert project.texts(".kd-markup td") == [text]
