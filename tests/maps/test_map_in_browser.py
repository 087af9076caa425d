"""Maps on a Material page, and the browser's tally of a trace held to the build's."""

import random
import shutil
import subprocess
import sys
from dataclasses import asdict, replace
from importlib.resources import files

import pytest

from kerneldocs.render.map import render_map, tally_accesses
from maps.traces import EXAMPLES, GUARD, guarded, trace
from support.browser import PHONE, chromium, serious_faults, watch
from support.server import serve

pytestmark = pytest.mark.browser

CONFIGURATION = """
site_name: maps
theme: {name: material, font: false, palette: {scheme: default}}
extra_css: [assets/map.css]
extra_javascript: [assets/map.js]
"""

TALLY_AND_DRAWING = """async ([trace, shape]) => {
  const { drawMap, planMap } = await import("./assets/map/draw.js");
  const { tallyAccesses } = await import("./assets/map/tally.js");
  const plan = planMap(trace, shape);
  const tally = tallyAccesses(trace, plan);
  return [plan, tally, drawMap(trace, shape, tally)];
}"""

WORST_CONTRAST = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
      .map((v) => (v <= 10 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  return Math.min(...[...document.querySelectorAll(".kd-map text")].map((text) => {
    const card = text.parentNode.querySelector(":scope > rect");
    const ground = card
      ? getComputedStyle(card).fill : getComputedStyle(document.body).backgroundColor;
    const pair = [luminance(getComputedStyle(text).fill), luminance(ground)];
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  }));
}"""


@pytest.fixture(scope="module")
def open_page(tmp_path_factory):
    root = tmp_path_factory.mktemp("maps")
    shutil.copytree(files("kerneldocs") / "assets", root / "docs/assets")
    figures = "\n\n".join(render_map(*example) for example in EXAMPLES)
    (root / "docs/index.md").write_text(f"# Maps\n\n{figures}\n", encoding="utf-8")
    (root / "mkdocs.yml").write_text(CONFIGURATION, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=root, check=True)
    with serve(root / "site") as url, chromium() as browser:

        def open_page(**options):
            page = browser.new_page(**options)
            faults = watch(page)
            page.goto(url)
            assert not faults
            return page

        yield open_page


@pytest.fixture(scope="module")
def page(open_page):
    return open_page()


def random_example(seed):
    dice = random.Random(seed)
    grid, block = ([dice.randint(1, 4) for _ in range(dice.randint(1, 3))] for _ in range(2))
    shape = (dice.choice([1, 2, 5, 20]), dice.choice([1, 3, 7, 33]))
    elements = shape[0] * shape[1]
    step, strays, rest = dice.choice([0, 1, 1, 2, 7]), dice.randint(0, 2), dice.choice([0, 0.3])

    def touches(i, x, y):
        places = [i * step, *(dice.randint(-3, elements + 3) for _ in range(strays))]
        return [(place, dice.random() < 0.6) for place in places if dice.random() >= rest]

    drawn = trace(grid, block, elements, touches, complete=dice.random() < 0.8)
    return drawn, dice.choice([shape, None])


def test_the_browser_tallies_and_draws_what_a_build_does(page):
    extremes = [
        (replace(GUARD, kernel="scale<b>", elements=2 * 10**9), (50_000, 40_000)),
        (trace((1,), (2,), 0, guarded(0)), None),
        (trace((1,), (5,), 6, guarded(5)), (2, 3)),
    ]
    for drawn, shape in [*EXAMPLES, *extremes, *map(random_example, range(30))]:
        plan, tally, markup = page.evaluate(TALLY_AND_DRAWING, [asdict(drawn), shape])
        assert tally == tally_accesses(drawn, **plan)
        assert markup == render_map(drawn, shape)


def test_pointing_shows_details_and_the_threads_other_cells(page):
    figure = page.locator(".kd-map").nth(2)
    figure.locator(".kd-map-cell").nth(3).hover()
    tip = figure.locator(".kd-map-tip")
    assert tip.inner_text() == "out[3]: read and written by block 0, thread 3."
    assert figure.locator(".kd-map-picked").count() == len([3, 11, 19])
    page.mouse.move(0, 0)
    assert tip.count() == 0
    assert figure.locator("title").count() == 20


def test_keys_move_between_cells_and_a_map_is_one_tab_stop(page):
    def after(key):
        page.keyboard.press(key)
        return page.locator(".kd-map-tip").inner_text()

    page.locator(".kd-map").nth(4).locator("[tabindex]").focus()
    assert after("Tab").startswith("out[0] (row 0, column 0)")
    assert after("ArrowRight").startswith("out[1] ")
    assert after("ArrowDown").startswith("out[11] ")
    assert after("ArrowDown").startswith("out[21] ")
    assert after("ArrowUp").startswith("out[11] ")
    assert after("End").startswith("Idle")
    assert after("Tab").startswith("out[0] to out[15]")
    page.keyboard.press("Escape")
    assert page.locator(".kd-map-tip").count() == 0


def test_a_clicked_cell_takes_the_arrow_keys(page):
    figure = page.locator(".kd-map").first
    figure.locator(".kd-map-cell").nth(5).click()
    page.keyboard.press("ArrowRight")
    assert figure.locator(".kd-map-tip").inner_text().startswith("out[6]:")
    assert figure.locator("[tabindex]").count() == 1


@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_accessible_in_both_themes(page, scheme):
    page.evaluate("(scheme) => { document.body.dataset.mdColorScheme = scheme; }", scheme)
    assert serious_faults(page) == []
    # axe does not judge the contrast of SVG text. 4.5 is what WCAG AA asks.
    assert page.evaluate(WORST_CONTRAST) >= 4.5


def test_readable_on_a_phone_without_javascript(open_page):
    page = open_page(viewport=PHONE, java_script_enabled=False)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    widths = page.eval_on_selector_all(
        ".kd-map-cell", "cells => cells.map(cell => cell.getBoundingClientRect().width)"
    )
    assert min(widths) >= 22
