"""The watcher alone, for moments that a running server cannot be made to hit."""

import time

import pytest

from kerneldocs.adapters import watcher as watching
from kerneldocs.adapters.loading import load_site
from support.project import CONFIG, eventually, fence


@pytest.fixture
def signal(tmp_path_factory):
    file = tmp_path_factory.mktemp("signal") / "changes"
    file.touch()
    return file


@pytest.fixture
def watcher(project, signal, monkeypatch):
    """Started after a first build, as `mkdocs serve` starts it."""
    monkeypatch.setattr(watching, "_POLL_SECONDS", 0.001)
    project.write("mkdocs.yml", CONFIG + "markdown_extensions: [pymdownx.snippets]\n")
    project.write("part.md", "Old.\n")
    project.page(fence("python run", "print(1)"), '--8<-- "part.md"\n')
    watcher = watching.Watcher()
    watcher.build_started(load_site(project.root / "mkdocs.yml"))
    watcher.snippets_ended([])
    yield watcher
    watcher.stop()


def stamp(file):
    """What MkDocs compares."""
    status = file.stat()
    return status.st_mtime, status.st_size


@pytest.mark.parametrize("name", ["docs/index.md", "part.md"])
def test_a_save_just_after_a_build_read_the_pages_earns_another(project, watcher, signal, name):
    site, before = load_site(project.root / "mkdocs.yml"), stamp(signal)
    project.write(name, "New.\n")
    watcher.build_started(site)
    watcher.snippets_ended([])
    watcher.start(signal)
    eventually(lambda: stamp(signal) != before)


def test_mkdocs_sees_one_change_for_each_save_whenever_it_looks(project, watcher, signal):
    watcher.start(signal)
    seen, deadline = {stamp(signal)}, time.monotonic() + 90
    for number in range(50):
        project.write("draft", f"# {number}\n").replace(project.root / "docs/index.md")
        while len(seen) < number + 2 and time.monotonic() < deadline:
            seen.add(stamp(signal))
        # Any second half of the signal has arrived once the watcher's round is over.
        with watcher._lock:
            seen.add(stamp(signal))
        assert len(seen) == number + 2
