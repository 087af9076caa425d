import importlib.util

from kerneldocs.system import nvidia
from support.pretend_card import OUTPUT
from support.programs import CUPY_DOUBLE, HELLO, SQUARES, UNGUARDED
from support.project import fence
from support.tools import require, require_nvcc


def test_a_changed_kernel_fails_with_the_page_the_line_and_a_diff(project):
    project.write("snippets/squares.cu", SQUARES)
    project.page("# Squares\n\n", fence('cuda run file="squares.cu" table'), name="build/squares")
    project.page(fence("python run", "print(1)"), fence("python run", "print(2)"))
    project.pytest("docs/index.md:5").failed("1 failed", "run: kerneldocs record docs/index.md")
    project.command("record").passed()
    assert "docs/build/squares.md:3 PASSED" in project.pytest().passed().stdout

    project.edit("snippets/squares.cu", "i * i", "i + i")
    project.pytest(GITHUB_ACTIONS="true").failed(
        "docs/build/squares.md:3: its output differs",
        "-3,9",
        "+3,6",
        "1 failed, 2 passed",
        "\n::error file=docs/build/squares.md,line=3,",
    )


def test_it_runs_live_and_under_xdist(project, tmp_path):
    data = tmp_path / "data"
    data.write_text("first")
    project.page(
        fence("python run", f"print(open({str(data)!r}).read())"), fence("python rnu", "1")
    )
    project.command("record", "docs/index.md:1").passed()
    project.build()
    data.write_text("second")
    project.pytest("-p", "xdist.plugin", "-n", "2").failed("+second", "mean 'run'", "2 failed")


TICKETS = """\
#include <cstdio>
__device__ int next;
__global__ void draw() { printf("block %d drew %d\\n", blockIdx.x, atomicAdd(&next, 1)); }
int main() { draw<<<3, 1>>>(); cudaDeviceSynchronize(); }
"""


def test_output_that_depends_on_thread_order_must_say_so(project, card):
    project.page(
        fence("cuda run", HELLO),
        fence('cuda run order="any"', HELLO),
        fence('cuda run order="any"', TICKETS),
        fence("python run", "import cupy\nprint(cupy.random.rand(2))"),
    )
    project.command("record").passed()
    project.pytest(KERNELDOCS_NVCC=card["KERNELDOCS_NVCC"]).failed(
        "docs/index.md:1: its result depends on the order",
        'add order="any"',
        "docs/index.md:7 PASSED",
        "Its values change",
        "docs/index.md:20: its output differs from run to run",
    )


def test_a_lucky_run_on_a_card_does_not_hide_a_finding(project, card):
    project.page(fence("cuda run", UNGUARDED))
    project.command("record", **card).passed()
    assert OUTPUT.encode() in project.recordings()["pages/index/1.toml"]
    project.pytest(**card).failed("docs/index.md:7: out-of-bounds")


def test_nvidias_compilers_must_accept_what_the_emulator_does(project):
    require(nvidia.wheel_toolkit() and importlib.util.find_spec("cupy"), "needs NVIDIA's wheels")
    require_nvcc()
    host_only = "int one() { return 1; }\n__global__ void k(int* p) { *p = one(); }\nint main() {}"
    not_on_device = CUPY_DOUBLE.replace(
        "out[threadIdx.x] =", "try {} catch (...) {} out[0 + threadIdx.x] ="
    )
    project.page(fence("cuda run", host_only), fence("python run", not_on_device))
    project.pytest().failed("nvcc rejects it", "docs/index.md(3)", "NVRTC rejects its kernel")


def test_what_cannot_run_here_is_still_checked(project):
    require(nvidia.wheel_toolkit() and importlib.util.find_spec("cupy"), "needs NVIDIA's wheels")
    require_nvcc()
    broken = (HELLO.replace("blockIdx", "blockIndex"), CUPY_DOUBLE.replace("2 *", "two *"))
    project.page(
        fence('cuda run needs="gpu"', broken[0]), fence('python run needs="gpu"', broken[1])
    )
    project.build().failed("nvcc rejects it", "NVRTC rejects its kernel", "docs/index.md(11)")


def test_a_check_that_nvidias_tools_could_not_make_is_not_silent(project, tmp_path):
    nvcc = project.write("nvcc", "#!/bin/sh\necho no host compiler; exit 1")
    nvcc.chmod(0o755)
    project.page(fence('cuda run order="any"', HELLO))
    project.command("record").passed()
    project.environment["KERNELDOCS_NVCC"] = str(nvcc)
    assert "did not check 1 snippet: nvcc cannot build" in project.pytest().passed().stdout
    project.pytest("--kerneldocs-require-nvidia").failed("must check it", "no host compiler")

    project.page(fence("python run", CUPY_DOUBLE))
    project.write("broken/cupy.py", "raise ImportError('half installed')")
    project.pytest(PYTHONPATH="broken").failed("CuPy is installed but", "half installed")


def test_without_a_site_or_the_flag(project, tmp_path):
    project.page(fence("python run", "1 / 0"))
    assert "no tests ran" in project.run("pytest").stdout
    project.pytest(cwd=tmp_path).failed("there is no mkdocs.yml")


def test_a_page_that_is_a_link_goes_by_its_name_in_the_site(project):
    project.write("README.md", fence("python run", "print(1)"))
    (project.root / "docs/linked.md").symlink_to("../README.md")
    for name in ((), ("docs/linked.md",), ("docs/linked.md:1",), ("README.md",)):
        assert "docs/linked.md:1" in project.pytest("--collect-only", *name).passed().stdout
