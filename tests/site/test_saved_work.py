"""A reader's code outlasts reloads, Reset, other tabs and links."""

import re

import pytest
from playwright.sync_api import expect

from support.site import REPOSITORY
from support.workbench import Workbench

pytestmark = pytest.mark.browser

GUARD = "exercises/guard/"
STARTER = (REPOSITORY / "snippets/exercises/guard/starter.cu").read_text()
KEY = "kerneldocs:v1:/some/where/:code:guard"
# As in a tab that the browser has frozen.
DEAF = """for (const type of ["storage", "focus", "pageshow"])
  addEventListener(type, (event) => event.stopImmediatePropagation())"""


@pytest.fixture
def link(read_page):
    anchor = read_page("lessons/thread-id/").article.find("a", string="Edit and run")
    return anchor["href"].removeprefix("../../")


def test_code_survives_a_reload_and_so_does_the_undo_of_a_reset(page):
    bench = Workbench(page, GUARD)
    code = "// <b>mine</b> é\n"
    bench.write(code)
    bench.editor.press("Control+s")
    expect(page.get_by_text("Saved in this browser.")).to_be_visible()
    page.reload()
    expect(bench.editor).to_have_value(code)
    assert page.evaluate("key => localStorage[key]", KEY) == code

    bench.press("Reset")
    expect(bench.editor).to_have_value(STARTER)
    page.keyboard.press("Control+z")
    expect(bench.editor).to_have_value(code)
    bench.press("Reset")
    page.reload()
    expect(bench.editor).to_have_value(STARTER)

    bench.write("// since the reset")
    for expected in (code, "// since the reset"):
        bench.press("Undo")
        expect(bench.editor).to_have_value(expected)


@pytest.mark.parametrize("address", [GUARD, "playground/"])
def test_an_older_tab_follows_the_newer_one_and_can_go_back(page, address):
    older = Workbench(page, address)
    older.write("// older")
    newer = Workbench(page.context.new_page(), address)
    newer.write("// newer")
    expect(older.editor).to_have_value("// newer")
    older.editor.press("Control+End")
    older.editor.press("!")
    expect(newer.editor).to_have_value("// newer!")
    # What the newer tab has set aside reaches this one a moment later.
    older.page.wait_for_function(
        "text => Object.values(localStorage).some(value => value.includes(text))", arg='"// newer"'
    )
    older.press("Undo")
    older.press("Undo")
    expect(older.editor).to_have_value("// older")


def test_a_tab_that_missed_the_news_destroys_nothing(page):
    page.add_init_script(DEAF)
    older = Workbench(page, GUARD)
    newer = Workbench(page.context.new_page(), GUARD)

    def write_in_newer(code):
        newer.write(code)
        page.wait_for_function("([key, code]) => localStorage[key] === code", arg=[KEY, code])

    write_in_newer("// first")
    older.press("Save")
    expect(older.editor).to_have_value("// first")

    write_in_newer("// second")
    older.editor.press("x")
    expect(page.get_by_text("replaced newer code from another tab")).to_be_visible()
    older.press("Undo")
    expect(older.editor).to_have_value("// second")


def test_refused_storage_is_told_at_once_and_undo_still_works(page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    bench = Workbench(page, GUARD)
    expect(page.get_by_text("Not saved")).to_be_hidden()
    bench.write("// mine")
    expect(page.get_by_text("Not saved")).to_be_visible()
    bench.press("Reset")
    bench.press("Undo")
    expect(bench.editor).to_have_value("// mine")


def test_skip_to_content_keeps_a_linked_program(page, link):
    bench = Workbench(page, link)
    expect(bench.editor).to_have_value(re.compile("showThreadInfo"))
    page.get_by_role("link", name="Skip to content").press("Enter")
    page.wait_for_url("**/#playground")
    page.wait_for_function("history.state")  # The address changes before the page hears of it.
    page.reload()
    expect(bench.editor).to_have_value(re.compile("showThreadInfo"))


def test_a_link_that_opens_an_earlier_edit_says_so(page, link):
    bench = Workbench(page, link)
    expect(bench.editor).to_have_value(re.compile("showThreadInfo"))
    expect(bench.status).not_to_contain_text("earlier edit")
    bench.write("// my edit")

    again = Workbench(page.context.new_page(), link)
    expect(again.status).to_contain_text("your earlier edit")
    expect(again.editor).to_have_value("// my edit")
    again.press("Reset")
    expect(again.editor).to_have_value(re.compile("showThreadInfo"))
