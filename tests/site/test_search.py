"""Search leads from a name, a symptom or an error's text to the right place."""

import json

import pytest
from playwright.sync_api import expect

from support.browser import watch

pytestmark = pytest.mark.browser

NOTE = "archive/cuda-thread-indexing-explained/"
# The sections that search features for each page, or else the page itself.
FEATURED = """() => [...document.querySelectorAll(".md-search-result__item")].flatMap(item => {
  const links = [...item.querySelectorAll(":scope > a")].map(link => new URL(link.href));
  return links.slice(links.length > 1).map(({pathname, hash}) => pathname + hash);
})"""


@pytest.fixture(scope="module")
def search(browser, site_url):
    with browser.new_context(base_url=site_url, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto("./")
        box, count = (
            page.get_by_role("textbox", name="Search"),
            page.locator(".md-search-result__meta"),
        )

        def first_three(query):
            box.fill("")
            box.press("End")
            expect(count).to_have_text("Type to start searching", timeout=30_000)
            box.fill(query)
            box.press("End")
            expect(count).to_contain_text("matching document")
            return [found.removeprefix("/some/where/") for found in page.evaluate(FEATURED)[:3]]

        yield first_three


@pytest.mark.parametrize(
    ("query", "mistake"),
    [
        ("prints nothing", "no-synchronize"),
        ("printf not working", "no-synchronize"),
        ("no output", "no-synchronize"),
        ("last elements wrong", "truncated-grid"),
        ("race condition", "no-barrier"),
        ("off by one", "off-by-one"),
        ("invalid configuration argument", "too-many-threads"),
        ("an illegal memory access was encountered", "host-pointer"),
        ("only square matrices work", "swapped"),
        ("integer overflow", "overflow"),
    ],
)
def test_a_symptom_finds_its_mistake(search, query, mistake):
    assert f"mistakes/#{mistake}" in search(query)


@pytest.mark.parametrize(
    ("query", "layout"),
    [("2D grid of 3D blocks", "2D_3D"), ("3d grid, 2d block", "3D_2D"), ("2D_3D", "2D_3D")],
)
def test_a_layout_is_found_by_its_description(search, query, layout):
    assert search(query)[0] == f"{NOTE}#getGlobalIdx_{layout}"


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("uncoalesced", "coalescing"),
        ("coalescing", "coalescing"),
        ("bank conflict", "bank-conflicts"),
        ("warp divergence", "divergence"),
        ("reduction", "reduction"),
        ("scan", "prefix-sum"),
        ("halo", "stencils"),
        ("histogram", "histograms"),
        ("matrix multiplication", "matrix-product"),
    ],
)
def test_a_topic_finds_its_lesson(search, query, lesson):
    assert f"lessons/{lesson}/" in [found.partition("#")[0] for found in search(query)]


@pytest.mark.parametrize("query", ["syncthreads", "barrier", "out of bounds", "printf", "warp"])
def test_the_course_ranks_above_the_manual(search, query):
    found = search(query)
    assert found
    assert not [each for each in found if each.startswith("manual/")]


def test_the_manual_is_still_found(search):
    assert search("recordings")[0].startswith("manual/")


def test_search_finds_a_layout_by_its_name(new_page, site_url):
    page = new_page(reduced_motion="reduce")
    faults = watch(page)
    page.goto("./")
    page.keyboard.press("/")
    page.keyboard.type("getGlobalIdx_2D_3D")
    # A link repeats its query, so this is no result for the first few letters.
    result = page.locator('.md-search-result a[href$="2d_3d#getGlobalIdx_2D_3D"]')
    expect(result).to_be_visible(timeout=20_000)
    assert NOTE in page.locator(".md-search-result a").first.get_attribute("href")
    result.press("Enter")
    page.wait_for_url(f"{site_url}{NOTE}*#getGlobalIdx_2D_3D")
    expect(page.locator("#getGlobalIdx_2D_3D")).to_be_in_viewport()
    assert not faults


def test_search_holds_prose_and_code_but_no_output_or_controls(site_dir):
    index = json.loads((site_dir / "search" / "search_index.json").read_bytes())
    texts = {entry["location"]: entry["text"] for entry in index["docs"]}
    assert "signatures(size=10" in texts["notebooks/indexing-with-cupy/#too-few-blocks"]
    noise = ("runDownload", "./a.out", "Fit the grid", "same image: True")
    assert not [place for place, text in texts.items() if any(word in text for word in noise)]
