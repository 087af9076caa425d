"""PyTorch and the like are GPU snippets with no option, and all commands agree on what is owed."""

import json
import os
import re
import shutil

import nbformat
import pytest

from support.pretend_card import LABEL, SOURCES
from support.project import fence
from support.tools import require, require_nvcc

NEEDS_CUDA = 'import torch\nprint(torch.ones(2, device="cuda"))'
CHOOSES = (
    'import torch\nprint(torch.ones(2, device="cuda" if torch.cuda.is_available() else "cpu"))'
)
STAYS = "import torch\nprint(torch.ones(2))"
ON_CARD, ON_CPU = f"Ran on {LABEL}", "Ran on the CPU"


@pytest.fixture
def laptop(project):
    """It has the pretend PyTorch and no driver."""
    for name in ("torch.py", "pretend.py"):
        project.write(f"site-packages/{name}", (SOURCES / name).read_text())
    project.environment["PYTHONPATH"] = "site-packages"
    return project


def owed(project, **variables):
    status = json.loads(project.command("status", "--json", **variables).passed().stdout)
    return [snippet["owed"] for snippet in status["snippets"]]


def packed(project, **variables):
    said = project.command("pack", "-o", "job.py", **variables).passed().stdout
    return int(re.search(r"(\d+) run", said)[1])


def test_on_a_card_the_label_follows_the_context(project, card):
    project.page(
        *(fence("python run", code) for code in (NEEDS_CUDA, CHOOSES, STAYS)),
        fence('python run needs="cpu"', CHOOSES),
        fence("python run", "import torch\nprint(torch.cuda.is_available())"),
    )
    project.build("--strict", **card).passed()
    assert project.outputs() == [*2 * ["2 ones on cuda"], *2 * ["2 ones on cpu"], "True"]
    assert project.texts(".kd-label") == 2 * [ON_CARD] + 3 * [ON_CPU]


def test_with_no_card_it_runs_on_the_cpu_if_it_can_and_is_owed_either_way(laptop):
    laptop.page(*(fence("python run", code) for code in (NEEDS_CUDA, CHOOSES, STAYS)))
    assert (owed(laptop), packed(laptop)) == ([True, True, False], 2)
    assert "No CUDA GPUs are available" in laptop.build().passed().stderr
    assert laptop.texts(".kd-label") == ["Not run yet", ON_CPU, ON_CPU]
    assert "2 owed a GPU run" in laptop.command("record").passed().stdout
    assert (owed(laptop), packed(laptop)) == ([True, True, False], 2)


def test_after_a_card_has_recorded_nothing_is_owed_and_pytest_passes_on_both(laptop, card):
    asks = "import torch\nprint(torch.cuda.is_available())"
    laptop.page(*(fence("python run", code) for code in (NEEDS_CUDA, CHOOSES, asks)))
    laptop.command("record", **card).passed()
    laptop.command("status", "--check", "--device", "gpu").passed()
    assert "3 passed" in laptop.pytest(**card).passed().stdout
    assert "2 passed, 1 skipped" in laptop.pytest().passed().stdout
    laptop.build("--strict").passed()
    assert laptop.outputs() == ["2 ones on cuda", "2 ones on cuda", "True"]


def test_a_build_of_it_that_cannot_use_the_card_pays_nothing(laptop, card):
    laptop.edit("site-packages/torch.py", 'not pretend.call("cuInit", 0)', "False")
    laptop.page(fence("python run", CHOOSES))
    said = laptop.command("record", **{**card, "PYTHONPATH": "site-packages"}).passed().text
    assert "torch cannot use the card" in said and "1 owed" in said


def test_a_typo_is_not_taken_for_a_missing_card(laptop):
    laptop.page(fence("python run", 'import torch\nprint(trch.ones(2, device="cuda"))'))
    laptop.build().failed("docs/index.md:1", "NameError")


def test_a_broken_package_is_not_taken_for_a_missing_card(laptop):
    laptop.write("site-packages/helper.py", "def show(value): print(value)")
    laptop.write("snippets/gpu/x.py", "import helper\n" + CHOOSES.replace("print", "helper.show"))
    laptop.page(fence('python run file="gpu/x.py"'))
    laptop.command("record").passed()
    laptop.write("site-packages/helper.py", "")
    laptop.pytest().failed("AttributeError")


def test_a_machine_without_the_packages_shows_the_cpus_recording(laptop):
    laptop.page(fence("python run", f"import pretend\n{CHOOSES}"))
    laptop.command("record").passed()
    laptop.build("--strict", PYTHONPATH="").passed()
    assert laptop.texts(".kd-label")[0].startswith("Recorded on the CPU")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_can_use_the_card_and_the_snippets_own_classes(project, card, method):
    code = f"""
    import multiprocessing, torch
    class Answer(str): pass
    def work(count): return Answer(torch.ones(count, device="cuda"))
    if __name__ == "__main__":
        with multiprocessing.get_context({method!r}).Pool(1) as pool:
            print(*pool.map(work, [2]))
    """
    project.page(fence("python run", code))
    project.build("--strict", **card).passed()
    assert (project.outputs(), project.texts(".kd-label")) == (["2 ones on cuda"], [ON_CARD])


def test_a_library_may_ask_for_the_card_on_the_snippets_behalf(laptop, card):
    laptop.write("src/mine.py", CHOOSES)
    laptop.write("site-packages/theirs.py", CHOOSES)
    laptop.write("site-packages/harmless.py", f"{STAYS}  # not on cuda")
    laptop.write("snippets/train.py", CHOOSES)
    laptop.page(
        *(fence("python run", f"import {name}") for name in ("mine", "theirs", "harmless")),
        fence("console run", "$ python train.py"),
    )
    laptop.environment["PYTHONPATH"] += ":src"
    assert (packed(laptop), owed(laptop)) == (3, [True, True, False, True])
    laptop.build(**{**card, "PYTHONPATH": f"{card['PYTHONPATH']}:src:site-packages"}).passed()
    assert laptop.texts(".kd-label") == [ON_CARD, ON_CARD, ON_CPU, ON_CARD]


def test_a_notebook_bears_the_name_of_the_card_that_it_used(project, card):
    cells = [nbformat.v4.new_code_cell(CHOOSES)]
    project.write(
        "docs/cells.ipynb",
        nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kerneldocs": {}})),
    )
    project.build("--strict", **card).passed()
    assert project.texts(".kd-label", "cells") == [ON_CARD]


def test_the_source_gives_the_first_guess(project):
    project.write("snippets/warp.py", "SIZE = 32")
    project.write("src/mine/__init__.py", "from . import kernels")
    project.write("src/mine/kernels.py", "import cupy")
    guesses = {
        fence("python run", "import jax.numpy as jnp"): True,
        fence("python run", "import triton.language as tl"): True,
        fence("python run", "from torch import nn\nnn.Linear(1, 1).cuda()"): True,
        fence("python run", "from cuda.bindings import driver"): True,
        fence("python run", "import mine"): True,
        fence("console run", "$ nvidia-smi -L | head -1"): True,
        fence("console run", "$ nvprune k.o"): not shutil.which("nvprune"),
        fence("console run", '$ python -c "import os, torch; torch.ones(1).cuda()"'): True,
        fence("bash run", "python - <<END\nfrom numba import cuda\nEND"): True,
        fence("console run", "$ nvcc --version"): False,
        fence("python run", "import torch  # no cuda here"): False,
        fence("python run", "import warp"): False,
        fence('python run needs="cpu"', "import jax"): False,
        fence("console run", "$ echo 'run this; nvidia-smi' # ncu"): False,
    }
    project.page(*guesses)
    assert owed(project, PYTHONPATH="src") == list(guesses.values())


def test_nvidias_commands_are_owed_and_not_an_error(project):
    project.page(fence("console run", "$ nvidia-smi"))
    assert "is owed a GPU run" in project.command("record").passed().stdout
    assert packed(project) == 1
    project.build().passed()
    assert project.texts(".kd-label") == ["Not run yet"]


def test_commands_that_need_no_card_bear_its_name_only_if_their_author_asks_for_it(project, card):
    commands = "$ nvcc -ptx k.cu -o k.ptx"
    project.page(fence("console run", commands), fence('console run needs="gpu"', f"{commands} -G"))
    project.build("--strict", **card).passed()
    assert project.texts(".kd-label") == [f"{ON_CPU}, with nvcc 12.9", ON_CARD]


def test_a_cmake_project_for_the_native_card_is_owed(project):
    require(shutil.which("cmake"), "no CMake")
    require_nvcc()
    project.write("snippets/p/main.cu", "int main() {}")
    project.write(
        "snippets/p/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.24)\nproject(p CUDA)\nadd_executable(p main.cu)\n"
        "set_target_properties(p PROPERTIES CUDA_ARCHITECTURES native)\n",
    )
    project.page(fence('cmake run file="p"'))
    assert "is owed a GPU run" in project.command("record").passed().stdout


@pytest.mark.thorough
def test_the_real_pytorch(project, card):
    require(folder := os.environ.get("TEST_TORCH"), "TEST_TORCH names no folder with PyTorch")
    project.environment["PYTHONPATH"] = folder
    random = """
    from torch import ones, rand
    print(rand(1).item(), (ones(300, 300) @ ones(300, 300)).max())
    """
    project.page(
        *(fence("python run", code) for code in (NEEDS_CUDA, CHOOSES, STAYS)),
        *(fence(f'python run args="{n}"', random) for n in range(2)),
    )
    assert (owed(project), packed(project)) == ([True, True, False, False, False], 2)
    for variables in ({}, {**card, "PYTHONPATH": folder}):
        project.build(**variables).passed()
        assert project.texts(".kd-label") == ["Not run yet"] + 4 * [ON_CPU]
        *ones, first, second = project.outputs()
        assert ones == 2 * ["tensor([1., 1.])"]
        # Forks of one parent draw different numbers, and can use their threads.
        assert first != second and first.endswith("tensor(300.)")
    assert "2 owed a GPU run" in project.command("record").passed().stdout
