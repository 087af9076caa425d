"""Each row of the manual's table of devices."""

import datetime
import importlib.util
import re
from pathlib import Path

import pytest

from support.pretend_card import LABEL, OUTPUT, state_of
from support.programs import CUPY_DOUBLE, HELLO, UNGUARDED
from support.project import CONFIG, fence
from support.tools import require

EMULATED = ["Ran on the CPU emulator"], ["block 0\nblock 1\nblock 2"]
LIVE = [f"Ran on {LABEL}"], [OUTPUT]
RECORDED = [f"Recorded on {LABEL}, today"], [OUTPUT]
BEGUN = datetime.datetime.now(datetime.UTC).date()


def shown(project, device, **variables):
    project.build(KERNELDOCS_DEVICE=device, **variables).passed()
    today = f"{BEGUN}|{datetime.datetime.now(datetime.UTC).date()}"  # Midnight may have passed.
    labels = [re.sub(today, "today", label) for label in project.texts(".kd-label")]
    return labels, project.outputs()


def test_with_a_card(project, card):
    project.page(fence('cuda run order="any"', HELLO))
    assert shown(project, "auto", **card) == LIVE
    assert "-arch=sm_89" in state_of(card, "arguments").read_text()
    assert shown(project, "gpu", **card) == LIVE
    assert shown(project, "cpu", **card) == EMULATED
    assert shown(project, "auto") == EMULATED


def test_with_no_card_a_gpu_recording_is_shown_while_it_is_fresh(project, card):
    project.page(fence('cuda run order="any"', HELLO))
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {device: gpu}]"))
    project.command("record").passed()
    project.build().failed("docs/index.md:1: it has no fresh GPU recording", "record --device gpu")

    said = project.command("record", "--device", "gpu", **card).passed().stdout
    assert "the emulator disagrees with the GPU" in said
    project.edit("docs/index.md", "int main", "// Only a comment.\nint main")
    assert shown(project, "auto") == RECORDED
    assert shown(project, "gpu") == RECORDED
    assert shown(project, "cpu") == EMULATED

    from_card = project.recordings()
    assert "kept the fresh GPU recording" in project.command("record").passed().stdout
    assert project.recordings() == from_card

    project.edit("docs/index.md", "<<<3, 1>>>", "<<<1 + 2, 1>>>")
    assert shown(project, "auto") == EMULATED
    assert "kept its stale GPU result" in project.command("record").passed().stdout
    project.edit("docs/index.md", "<<<1 + 2, 1>>>", "<<<3, 1>>>")
    assert shown(project, "auto") == RECORDED


def test_needs_gpu_is_never_emulated(project, card):
    project.page(fence('cuda run needs="gpu"', HELLO))
    assert "docs/index.md:1: it has no fresh GPU recording" in project.build().passed().stderr
    assert project.texts(".kd-label") == ["Not run yet"]
    assert "__global__" in project.texts(".kd-snippet code")[0]
    project.build("--strict").failed("docs/index.md:1: it has no fresh GPU recording")
    project.build(KERNELDOCS_DEVICE="gpu").failed("docs/index.md:1", 'needs="gpu"')
    project.pytest().failed("1 failed")
    advice = re.findall("run: (.*)", project.command("status").passed().stdout)
    assert advice == ["kerneldocs record --device gpu [--via COMMAND]"]
    project.command("record", **card).passed()
    assert shown(project, "cpu") == RECORDED
    tested = project.pytest().passed().stdout
    assert "1 skipped" in tested and "docs/index.md:1: cannot run here" in tested


def test_each_language_finds_its_own_way(project, card):
    project.page(
        *(fence(f'cuda run args="{n}"', HELLO) for n in range(3)),
        fence('cuda run expect="out-of-bounds" output="collapsed"', UNGUARDED),
        # The real CuPy, if it is installed, cannot use a driver that only pretends.
        fence("python run", CUPY_DOUBLE),
        fence("python run", "print(1)"),
    )
    labels, _ = shown(project, "auto", **{**card, "PYTHONPATH": ""})
    assert labels == 3 * LIVE[0] + 2 * EMULATED[0] + ["Ran on the CPU"]


def test_a_library_that_reaches_cuda_makes_a_gpu_snippet(project, card):
    project.write("src/mylib.py", "import importlib\ncp = importlib.import_module('cu' + 'py')")
    visible = "import os\nprint(repr(os.environ['CUDA_VISIBLE_DEVICES']))"
    project.page(
        fence("python run", "import mylib\nprint(len(mylib.cp.arange(3).get()))"),
        fence("python run", visible),
        fence("python run", f"def never():\n    import cupy\n{visible}"),
    )
    on_cpu, outputs = 2 * ["Ran on the CPU"], ["3", "''", "''"]
    laptop, with_card = {"PYTHONPATH": "src"}, {**card, "PYTHONPATH": f"src:{card['PYTHONPATH']}"}
    assert shown(project, "auto", **laptop) == (EMULATED[0] + on_cpu, outputs)
    project.command("record", **laptop).passed()
    assert "1 owed" in project.command("status").passed().stdout
    assert shown(project, "auto", **with_card) == (LIVE[0] + on_cpu, outputs)

    project.command("record", **with_card).passed()
    project.edit("src/mylib.py", "import importlib", "import importlib  # only a comment")
    assert shown(project, "auto", **laptop) == (RECORDED[0] + on_cpu, outputs)
    project.edit("src/mylib.py", "'cu' + 'py'", "'cupy'")
    assert shown(project, "auto", **laptop) == (EMULATED[0] + on_cpu, outputs)

    project.write("main.py", "print('once')\nimport mylib")
    ran = project.command("run", "main.py", **with_card).passed()
    assert (ran.stdout, ran.stderr) == ("once\n", f"Ran on {LABEL}\n")


def test_the_label_follows_what_a_run_turns_out_to_use(project, card):
    require(importlib.util.find_spec("numba"), "Numba is not installed")
    cupy = Path(card["PYTHONPATH"], "cupy.py").read_text().replace("12090", "12040")
    project.write("lib/cupy.py", cupy)
    simulated = """
    import os
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    print(__import__("numba.cuda").__name__)
    """
    project.page(
        fence('python run needs="gpu"', "print(__import__('cupy').__name__)"),
        fence('python run needs="gpu"', simulated),
    )
    labels, _ = shown(project, "auto", **{**card, "PYTHONPATH": f"lib:{card['PYTHONPATH']}"})
    assert labels == ["Ran on Pretend Card, CUDA 12.4", "Ran on the CPU, in Numba's CUDA simulator"]


def test_asking_for_what_is_not_there(project):
    project.build(KERNELDOCS_DEVICE="tpu").failed("KERNELDOCS_DEVICE is 'tpu'")
    project.command("record", "--device", "gpu").failed("NVIDIA driver")
    project.write("hello.cu", HELLO)
    project.command("run", "hello.cu", "--device", "gpu", "--via", " ").failed(
        "NVIDIA driver", "--device cpu"
    )


@pytest.mark.parametrize(
    ("nvcc", "words"),
    [
        ("echo release 14.0", "too new for the driver, which runs CUDA 12.9"),
        ('[ "$1" = --version ] && echo release 12.0 || ! echo "gcc: not found"', "gcc: not found"),
    ],
)
def test_an_nvcc_that_cannot_serve_the_card_is_passed_by(project, card, nvcc, words):
    script = project.write("nvcc", f"#!/bin/sh\n{nvcc}")
    script.chmod(0o755)
    project.write("hello.cu", HELLO)
    project.environment |= {**card, "KERNELDOCS_NVCC": str(script)}
    project.command("run", "hello.cu", "--device", "gpu").failed(words)
    assert "Ran on the CPU emulator" in project.command("run", "hello.cu").passed().stderr
