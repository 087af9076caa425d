"""What a build installs and serves, and what it does when it cannot."""

import json
import logging
import os
import shutil
import socket
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from kerneldocs.exercises.site import SiteExercises
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.snippet import Directive, RunOptions
from support.tools import require

PLACE = Location("docs/count.md", 7)
EXERCISE = Directive(PLACE, "exercise", "count")
PLAYGROUND = Directive(PLACE, "playground", body="int main() {}\n")
PLACED = [(EXERCISE, "count/"), (PLAYGROUND, "play/")]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KERNELDOCS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def no_npm(cache, monkeypatch):
    monkeypatch.setenv("PATH", str(cache / "nothing"))
    return "npm is not installed"


@pytest.fixture
def no_network(cache, monkeypatch):
    """The real npm, with an empty cache and a registry that refuses to connect."""
    require(shutil.which("npm"), "no npm: install Node.js")
    for name in list(os.environ):
        if name.lower().startswith("npm_config_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("npm_config_cache", str(cache / "npm"))
        monkeypatch.setenv("npm_config_userconfig", os.devnull)
        yield "npm could not install"


@pytest.mark.parametrize("lack", ["no_npm", "no_network"])
def test_without_the_compiler_pages_show_the_command(folder, cache, lack, request):
    reason = request.getfixturevalue(lack)
    exercises = SiteExercises(folder.parent, PLACED)
    [(level, notice)] = exercises.notices
    # A warning fails a strict build, which must not publish the site with no Run buttons.
    assert (reason in notice, level == logging.WARNING) == (True, lack == "no_network")
    commands = {EXERCISE: "kerneldocs check count count.c", PLAYGROUND: "kerneldocs run main.cu"}
    for directive, command in commands.items():
        page = BeautifulSoup(exercises.render(directive, "../"), "html.parser")
        assert command in page.select_one(".kd-bench").text
        assert not page.select("button, script")
    assert exercises.playground_link("int main() {}", RunOptions(), "../") is None
    assert [path.suffix for path in (cache / "browser").iterdir()] == [".lock"]


def test_a_missing_folder_is_reported_at_its_fence(tmp_path):
    with pytest.raises(UserError, match=r"docs/count.md:7: there is no .*count/exercise.toml"):
        SiteExercises(tmp_path, PLACED)


def test_a_folder_cannot_leave_the_snippets(folder):
    outside = Directive(PLACE, "exercise", "../count")
    with pytest.raises(UserError, match=r"docs/count.md:7: ../count lies outside snippets/"):
        SiteExercises(folder.parent / "snippets", [(outside, "count/")])


def test_two_exercises_cannot_share_an_id(folder):
    shutil.copytree(folder, folder.parent / "more/count")
    twin = Directive(Location("docs/more.md", 3), "exercise", "more/count")
    with pytest.raises(UserError, match=r"docs/more.md:3: count has the same id"):
        SiteExercises(folder.parent, [(EXERCISE, "count/"), (twin, "more/")])


def test_the_text_of_an_exercise_stays_text(folder, no_npm):
    markup = "</script><b id='x'>{{ 1 }}"
    manifest = folder / "exercise.toml"
    manifest.write_text(manifest.read_text().replace("First", markup).replace("Count", markup))
    (folder / "starter.c").write_text(f"// {markup}\n")
    listing = Directive(PLACE, "exercise-list")
    exercises = SiteExercises(folder.parent, PLACED)
    for directive, times in ((EXERCISE, 2), (listing, 1)):
        page = BeautifulSoup(exercises.render(directive, "../"), "html.parser")
        assert (page.text.count(markup), page.select("#x")) == (times, [])


def test_scripts_are_type_checked_against_the_packages_that_are_served():
    root = Path(__file__).parents[2]
    checked = json.loads((root / "package.json").read_text())["devDependencies"]
    served = json.loads((root / "src/kerneldocs/exercises/npm/package.json").read_text())
    for name in ("@bjorn3/browser_wasi_shim", "prism-code-editor"):
        assert checked[name] == served["dependencies"][name]
