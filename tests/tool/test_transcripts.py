"""`pycon`, `console` and `bash` fences, and the nvcc that their commands find."""

import sys

import pytest

from support.in_process import render
from support.pretend_card import LABEL, OUTPUT, state_of
from support.project import fence
from support.tools import require_nvcc

FILL = """\
#include <cstdio>
#include <cstdlib>
#include "size.h"
__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }
int main(int, char** argv) {
    int* out;
    cudaMallocManaged(&out, SIZE * sizeof(int));
    fill<<<1, atoi(argv[1])>>>(out);
    cudaDeviceSynchronize();
    printf("last %d\\n", out[SIZE - 1]);
}
"""
MAKEFILE = "fill: fill.o\n\tnvcc -o $@ $^\n%.o: %.cu\n\tnvcc -I../include -c $<\n"
FIRST = """\
>>> import cupy as cp
>>> x = cp.arange(3)

>>> for value in x.tolist():
...     print("<b>", value)
>>> x + [1]
Traceback (most recent call last):
  ...
TypeError: Unsupported type ...
>>> input()  # doctest: +SKIP
typed by hand
"""
COMMANDS = """\
$ cd demo
$ make --silent \\
    fill
$ ./fill 4
last 3
$ cat <<END
> in $(basename $PWD)
> END
"""


@pytest.fixture
def demo(project):
    project.write("snippets/demo/fill.cu", FILL)
    project.write("snippets/demo/Makefile", MAKEFILE)
    project.write("snippets/include/size.h", "#define SIZE 4\n")
    return project


def test_transcripts_show_real_output_and_are_tested_and_recorded(demo):
    demo.page(
        fence('pycon run session="a"', FIRST),
        fence('pycon run session="a" tolerance=0.01', ">>> float(x.std())\n0.82"),
        fence("console run", COMMANDS),
        fence("bash run", "echo $((6 * 7)) >&2\npython -c 'print(1)'"),
        fence('console run expect="failure"', "$ echo no; false\n$ echo never"),
    )
    demo.build("--strict").passed()
    first, second, commands, _, failing = demo.texts(".kd-snippet > .highlight code")
    assert first == (
        ">>> import cupy as cp\n>>> x = cp.arange(3)\n\n"
        '>>> for value in x.tolist():\n...     print("<b>", value)\n<b> 0\n<b> 1\n<b> 2\n'
        ">>> x + [1]\nTraceback (most recent call last):\n  ...\n"
        "TypeError: Unsupported type <class 'list'>\n>>> input()  # doctest: +SKIP\n"
    )
    assert second.startswith(">>> float(x.std())\n0.8164965")
    assert commands == f"{COMMANDS}in demo\n"
    assert failing == "$ echo no; false\nno\n$ echo never\n"
    assert demo.outputs() == ["42\n1"]
    assert demo.texts(".kd-label") == [*["Ran on the CPU emulator"] * 3, *["Ran on the CPU"] * 2]
    assert demo.html().select(".kd-snippet")[2]["data-commands"] == (
        "cd demo\nmake --silent \\\n    fill\n./fill 4\ncat <<END\nin $(basename $PWD)\nEND\n"
    )
    assert "0 new runs" in demo.build().passed().text

    demo.command("record").passed()
    demo.command("status", "--check").passed()
    demo.edit("snippets/include/size.h", "4", "3")
    demo.command("status", "--check").failed()
    demo.edit("docs/index.md", "0.82", "0.92")
    demo.pytest().failed(
        "docs/index.md:16: its output is not the typed one",
        "-0.92",
        "fill.cu:4: out-of-bounds",
        "2 failed, 3 passed",
    )


def test_a_command_that_fails_is_never_published(demo):
    demo.page(
        fence("console run", "$ true\n$ ls absent\n$ true"),
        fence("console run", "$ no-such-tool | cat"),
        fence("console run", "$ ncu ./a.out || true"),
        fence("console run", "$ exit\n$ echo later"),
        fence("console run", "$ echo 1\n2"),
        fence("bash run", "nvcc demo/fill.cu && ./a.out\necho done"),
        fence("pycon run", ">>> 1\n>>> 1 / 0"),
        fence("pycon run", ">>> 1 / 0\nTraceback (most recent call last):\nKeyError: 0"),
        fence("pycon run", ">>> 1  # doctest: +SKPI"),
        fence("console run", "ls"),
    )
    render(demo).failed(
        "10 problems",
        "has no prompt",
        "docs/index.md:3: it exited with status 2",
        "runs `no-such-tool`, which is not installed",
        "docs/index.md:11: it has no fresh GPU recording",
        "does not support: NVIDIA's ncu",
        "the later commands never ran",
        "-2\n+1",
        "size.h",
        "docs/index.md:32: it exited with status 1",
        "+ZeroDivisionError",
        "did you mean '+SKIP'",
    )


def test_on_a_gpu_commands_get_the_nvcc_of_a_cuda_snippet(demo, card):
    demo.page(
        fence("console run", "$ nvcc demo/fill.cu -o fill\n$ ./fill"), fence("bash run", "echo hi")
    )
    demo.edit("snippets/demo/fill.cu", '"size.h"', '"../include/size.h"')
    # Through a pack, on a Python with nothing installed.
    demo.build(**card, KERNELDOCS_VIA=f"{sys.executable} -S").passed()
    assert demo.texts(".kd-label") == [f"Ran on {LABEL}", "Ran on the CPU"]
    assert OUTPUT in demo.texts(".kd-snippet > .highlight code")[0]
    arguments = state_of(card, "arguments").read_text()
    assert arguments.startswith("-arch=sm_89 -Xlinker --wrap=main")


def test_nvidias_compiler_shows_ptx_but_builds_nothing_that_cannot_run(demo):
    nvcc = require_nvcc()[0]
    demo.write("snippets/k.cu", "__global__ void k(int* out) { *out = 7; }\n")
    demo.page(fence("console run", "$ nvcc -ptx k.cu\n$ grep -o 'st.global' k.ptx\nst.global"))
    demo.build().passed()
    assert demo.texts(".kd-label")[0].startswith("Ran on the CPU, with nvcc 1")
    # The emulator takes a device lambda without the flag that nvcc wants for it.
    demo.write("snippets/lambda.cu", "void f() { auto one = [] __device__() { return 1; }; }\n")
    demo.page(fence("console run", "$ nvcc -c lambda.cu"))
    demo.pytest().failed("nvcc rejects it", "extended-lambda")
    here = {"cwd": demo.root / "snippets"}
    counted = demo.command("exec", "nvcc", "-c", "--resource-usage", "k.cu", **here).passed()
    assert "registers" in counted.stderr and (demo.root / "snippets/k.o").exists()
    demo.command("exec", nvcc, "-c", "k.cu", **here).failed("started by its full path")


def test_exec_builds_in_steps_and_reports_every_programs_findings(demo):
    demo.write("twice.c", "int twice(int x) { return 2 * x; }\n")
    demo.write("kernel.cu", "__global__ void set(int* out, int at) { out[at] = 21; }\n")
    demo.write(
        "main.cu",
        '#include <cstdio>\n#include <cstdlib>\nextern "C" int twice(int);\n'
        "__global__ void set(int*, int);\nint main(int, char** argv) {\nint* out;\n"
        "cudaMallocManaged(&out, 4); *out = 0; set<<<1, 1>>>(out, atoi(argv[1]));\n"
        'cudaDeviceSynchronize(); printf("%d\\n", twice(*out)); }\n',
    )
    steps = "nvcc -dc -MD kernel.cu; nvcc -lib twice.c -o libt.a; nvcc -dlink kernel.o -o d.o;"
    steps += "nvcc main.cu kernel.o d.o -L. -lt --output-file=app -run --run-args 0"
    built = demo.command("exec", "--", "sh", "-ec", steps).passed()
    assert (built.stdout, built.stderr) == ("42\n", "Ran on the CPU emulator\n")
    assert (demo.root / "kernel.d").read_text().startswith("kernel.o: kernel.cu")

    wrong = demo.command("exec", "sh", "-c", "./app 1; ./app 2; true").failed("the CPU emulator")
    assert wrong.stderr.count("kernel.cu:1: out-of-bounds") == 2
    assert demo.command("exec", "sh", "-c", "exit 7").code == 7
    demo.command("exec", "absent").failed("cannot start absent")
    demo.command("exec", "--device", "gpu", "true").failed("cannot run on a GPU")


def test_exec_runs_a_librarys_doctests(project):
    # An installed library may ask for a card, and go on without one.
    project.write("site-packages/probing.py", "import os\nassert os.system('nvidia-smi')")
    project.environment["PYTHONPATH"] = str(project.root / "site-packages")
    project.write("conftest.py", "import probing")
    project.write("lib.py", '"""\n>>> import cupy\n>>> cupy.arange(4).sum()\narray(6)\n"""\n')
    doctests = ["pytest", "--doctest-modules", "--disable-plugin-autoload", "lib.py"]
    ran = project.command("exec", "--", *doctests).passed()
    assert "1 passed" in ran.stdout and ran.stderr == "Ran on the CPU emulator\n"
