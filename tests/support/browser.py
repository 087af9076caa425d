"""Chromium through Playwright, and what went wrong on a page."""

import contextlib
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import sync_playwright

from support.tools import require

PHONE = {"width": 375, "height": 700}

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    # A request to another host is noted by `watch`, and goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Without a software GPU and an address bar for each window, a tab costs half as much.
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,MediaRouter,"
    "Translate,OptimizationHints,SpareRendererForSitePerProcess",
)


@contextlib.contextmanager
def chromium():
    """The browser that CHROMIUM names, else one on the PATH, else Playwright's own."""
    with sync_playwright() as playwright:
        candidates = (
            os.environ.get("CHROMIUM"),
            *map(shutil.which, _NAMES),
            playwright.chromium.executable_path,
        )
        path = next((path for path in candidates if path and Path(path).exists()), None)
        require(path, "no Chromium: install it, or run `playwright install chromium`")
        with playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser:
            yield browser


def watch(page):
    """A list that fills with console errors, missing files and requests to other hosts."""
    faults = []

    def on_console(message):
        if message.type == "error":
            faults.append(f"console error: {message.text} ({message.location['url']})")

    def on_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(f"request to another host: {request.url}")

    def on_response(response):
        if response.status >= 400:
            faults.append(f"status {response.status}: {response.url}")

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(f"uncaught error: {error}"))
    page.on("request", on_request)
    page.on("response", on_response)
    return faults


def serious_faults(page, within="article", only=None):
    """What axe finds serious or critical, a line a rule; `only` lists the rules to try."""
    # Colours that are still fading from one theme to the other have little contrast.
    page.wait_for_function("!document.getAnimations().some(each => each instanceof CSSTransition)")
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(f"() => {{ {AXE_SCRIPT} }}")
    options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
    violations = page.evaluate(
        "async given => (await axe.run(...given)).violations", [within, options]
    )
    return [
        f"{rule['id']} x{len(rule['nodes'])}: {rule['nodes'][0]['html'][:200]} "
        f"{rule['nodes'][0]['failureSummary']}"
        for rule in violations
        if rule["impact"] in ("serious", "critical")
    ]
