"""`owed: allow` excuses a GPU run and nothing else, and pytest says which runs are owed."""

import importlib.util
import shlex

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from kerneldocs.adapters.commands.status import show_status
from kerneldocs.system import nvidia
from support import in_process
from support.pretend_card import SOURCES
from support.programs import CUPY_DOUBLE, HELLO
from support.project import CONFIG, fence
from support.tools import require, require_nvcc

GPU_ONLY = fence('python run needs="gpu"', "print(1)")
ODD_NAME = "<b>`a`|[x](y) $(z)"


def timed(code):
    """A page whose prose waits for a GPU, with a snippet that the emulator can run."""
    code = f"import cupy\nprint('took', 1)\n{code}"
    return "`output:t took {}`\n\n", fence('python run name="t" varies="took {}"', code)


def test_a_value_that_waits_for_a_gpu_hides_no_other_fault(project):
    in_process.record(project, *timed("print(2)"))
    assert "is not measured yet" in in_process.verdict(project)
    project.page(*timed("print(3)"))
    assert "-2\n+3" in in_process.verdict(project)
    project.page(*timed("print(2)"), "`output:t toook {}`")
    assert "fits no line" in in_process.verdict(project)
    project.page(*timed(CUPY_DOUBLE.replace("zeros(3", "zeros(2")))
    assert "out-of-bounds" in in_process.verdict(project)


def test_a_value_that_waits_for_a_gpu_does_not_hide_what_nvrtc_rejects(project):
    require(nvidia.wheel_toolkit() and importlib.util.find_spec("cupy"), "needs NVIDIA's wheels")
    project.page(*timed(CUPY_DOUBLE.replace("{ out", "{ try {} catch (...) {} out")))
    assert "NVRTC rejects" in in_process.verdict(project)


def test_the_build_excuses_only_what_a_gpu_can_pay(project, monkeypatch):
    in_process.render(project, GPU_ONLY, *timed(""), allows_owed=True).passed()
    assert project.texts(".kd-label")[0] == "Not run yet"
    assert project.texts(".kd-value") == ["not measured yet"]
    monkeypatch.setenv("PATH", "")
    project.write("snippets/p/CMakeLists.txt", "project(p CXX)\nadd_executable(p main.cpp)")
    project.write("snippets/p/main.cpp", "int main() {}")
    no_cmake = fence('cmake run file="p/CMakeLists.txt"')
    in_process.render(project, no_cmake, allows_owed=True).failed("no fresh recording")


@pytest.mark.parametrize(
    ("page", "allows_owed", "require_gpu", "status"),
    [
        (GPU_ONLY, False, False, 1),
        (GPU_ONLY, True, False, 0),
        (GPU_ONLY, True, True, 1),
        (GPU_ONLY + fence("python run", "print(2)"), True, False, 1),
    ],
    ids=["fail", "allow", "the gate", "a recording that is not owed"],
)
def test_status_agrees_with_the_setting(project, page, allows_owed, require_gpu, status):
    project.page(page)
    site = in_process.site_of(project, allows_owed=allows_owed)
    assert show_status(site, check=True, require_gpu=require_gpu, as_json=True) == status


def test_pytest_skips_each_kind_of_owed_run_and_lists_it_once(project):
    project.write("mkdocs.yml", CONFIG.replace("kerneldocs]", "kerneldocs: {owed: allow}]"))
    for name in ("torch.py", "pretend.py"):
        project.write(f"site-packages/{name}", (SOURCES / name).read_text())
    in_process.record(project, *timed(""), fence("python run", "print(1)"))
    steps = "import torch", 'print(torch.ones(2, device="cuda"))'
    project.page(*(fence('python run session="s"', step) for step in steps), name="session")
    project.page(GPU_ONLY, name=ODD_NAME)
    cells, metadata = [nbformat.v4.new_code_cell("1")], {"kerneldocs": {"needs": "gpu"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
    project.write("docs/cells.ipynb", nbformat.writes(notebook))
    summary = project.write("summary.md", "An earlier step")

    variables = {"GITHUB_STEP_SUMMARY": str(summary), "PYTHONPATH": "site-packages"}
    said = project.pytest("-p", "xdist.plugin", "-n", "2", **variables).passed().stdout
    assert "1 passed, 5 skipped" in said and said.count("4 GPU runs owed") == 1
    html = BeautifulSoup(MarkdownIt().render(summary.read_text()), "html.parser")
    assert (html.p.text, [h.text for h in html("h3")]) == ("An earlier step", ["4 GPU runs owed"])
    runs, values, command = (block.text for block in html("pre"))
    assert runs.splitlines() == [
        f"docs/{ODD_NAME}.md:1",
        "docs/cells.ipynb:1",
        "docs/index.md:3",
        "docs/session.md:1, docs/session.md:5",
    ]
    assert values == "docs/index.md:1: output:t took {}\n"
    pages = f"{ODD_NAME}.md", "cells.ipynb", "index.md", "session.md"
    assert shlex.split(command)[4:] == [f"docs/{page}" for page in pages]


def test_nvcc_must_still_check_what_is_owed(project):
    require_nvcc()
    missing_library = "#include <cutensor.h>\nint main() {}"
    sources = HELLO.replace("blockIdx", "blockIndex"), missing_library
    project.page(*(fence('cuda run needs="gpu"', source) for source in sources))
    variables = {"KERNELDOCS_OWED": "allow", "GITHUB_STEP_SUMMARY": "no/such/folder"}
    project.pytest("--kerneldocs-require-nvidia", **variables).failed(
        "nvcc rejects it", "must check it", "2 failed", "cannot write the job summary"
    )
