"""A machine with a pretend card and a bare Python 3.10, and a site that has work for it."""

import os
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from support.pretend_card import pretend_card
from support.programs import HELLO
from support.project import fence
from support.tools import require


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """The oldest Python that a pack runs on, with no packages."""
    python = shutil.which(os.environ.get("TEST_PYTHON_3_10", "python3.10"))
    folder = tmp_path_factory.mktemp("bare")
    made = python and subprocess.run([python, "-m", "venv", "--without-pip", folder], check=False)
    require(made and made.returncode == 0, "needs python3.10, or TEST_PYTHON_3_10 to name one")
    return Path(folder, "bin/python")


@pytest.fixture(scope="session")
def card(tmp_path_factory):
    """Two, so that a snippet which hangs on purpose holds up no other."""
    return pretend_card(tmp_path_factory.mktemp("cards"), count=2)


@pytest.fixture
def far_tmp(tmp_path):
    """The other machine's folder for temporary files."""
    (folder := tmp_path / "far").mkdir()
    return folder


@pytest.fixture
def gpu_site(project):
    """Its snippets need the project's library, a data folder, a compiler and a notebook."""
    project.write("src/mylib/__init__.py", "import cupy\nfrom factor import FACTOR")
    project.write("src/factor.py", "FACTOR = 3")
    project.write("snippets/data/a", "14")
    project.environment["PYTHONPATH"] = "src"
    code = """
    import glob, sys, mylib
    print(mylib.FACTOR * sum(int(open(name).read()) for name in glob.glob("data/*")))
    """
    project.page(
        fence('cuda run order="any"', HELLO),
        fence("python run", code),
        fence('python run session="s" needs="gpu"', "import sys\nsys.version_info[:2]"),
        fence('python run session="s"', "6 * 7"),
        fence("python run", "print('stays here')"),
    )
    cells = [new_code_cell("import cupy\nprint(len(cupy.arange(5).get()))"), new_code_cell("2**10")]
    project.write(
        "docs/cells.ipynb", nbformat.writes(new_notebook(cells=cells, metadata={"kerneldocs": {}}))
    )
    return project
