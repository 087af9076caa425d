"""A small site in a folder, driven as its author would drive it."""

import os
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from bs4 import BeautifulSoup

MATERIAL = "site_name: Test\ntheme: material\nplugins: [kerneldocs]\n"
# Material is a third of a small build's time, and most tests look only at our own HTML.
_BARE_THEME = f"{{name: null, custom_dir: '{Path(__file__).with_name('theme')}'}}"
CONFIG = MATERIAL.replace("material", _BARE_THEME)
_OUR_OWN = (
    "GITHUB_",
    "PYTEST_",
    "KERNELDOCS_DEVICE",
    "KERNELDOCS_VIA",
    "KERNELDOCS_DASK",
    "KERNELDOCS_OWED",
)


@dataclass
class Ran:
    code: int
    stdout: str
    stderr: str

    @property
    def text(self):
        return self.stdout + self.stderr

    def passed(self):
        assert self.code == 0, self.text
        return self

    def failed(self, *words):
        """It failed with these words and with no traceback of ours."""
        assert self.code != 0, self.text
        assert not any("kerneldocs/" in line for line in self.text.split("\n") if 'File "' in line)
        for word in words:
            assert word in self.text, self.text
        return self


def fence(header, body=""):
    return f"```{header}\n{textwrap.dedent(body).strip(chr(10))}\n```\n\n"


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Project:
    def __init__(self, root: Path):
        self.root = root
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(_OUR_OWN)
        }
        # So that these tests mean the same on a machine with a card.
        self.environment = {**inherited, "NO_MKDOCS_2_WARNING": "1", "CUDA_VISIBLE_DEVICES": ""}
        self.write("mkdocs.yml", CONFIG)
        self.write("docs/index.md", "# Home\n")

    def write(self, name, content):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def page(self, *blocks, name="index"):
        self.write(f"docs/{name}.md", "".join(blocks))

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    @contextmanager
    def start(self, module, *words, cwd=None, **variables):
        child = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, words)],
            cwd=cwd or self.root,
            env={**self.environment, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        with child:
            try:
                yield child
            finally:
                child.kill()  # A failing test must not wait for it.

    def run(self, module, *words, **variables):
        with self.start(module, *words, **variables) as child:
            stdout, stderr = child.communicate(timeout=400)
        return Ran(child.returncode, stdout, stderr)

    def build(self, *words, **variables):
        return self.run("mkdocs", "build", *words, **variables)

    def command(self, *words, **variables):
        return self.run("kerneldocs", *words, **variables)

    def pytest(self, *words, **variables):
        only_ours = ["-p", "kerneldocs.adapters.pytest_plugin", "--disable-plugin-autoload"]
        return self.run("pytest", *only_ours, "--kerneldocs", "-v", "-ra", *words, **variables)

    def html(self, page=""):
        file = self.root / "site" / page / "index.html"
        return BeautifulSoup(file.read_text("utf-8"), "html.parser")

    def texts(self, selector, page=""):
        return [element.get_text() for element in self.html(page).select(selector)]

    def outputs(self, page=""):
        return self.texts(".kd-output > .kd-text", page)

    def recordings(self):
        folder = self.root / "snippets" / "recordings"
        files = sorted(file for file in folder.rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
