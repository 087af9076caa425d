"""The GPU path as far as it goes with NVIDIA's real tools and no card.

`pytest --kerneldocs` builds every snippet of the site through the same path.
"""

import contextlib
import importlib.util
import shutil

import pytest

from kerneldocs.engines.local import LocalEngine
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Kernel
from kerneldocs.system import nvidia
from kerneldocs.system.digests import Digests
from kerneldocs.system.project import Project
from support.programs import HELLO
from support.tools import require, require_nvcc

HOPPER = nvidia.Card("any", "sm_90", "13.0")
LAUNCH = (
    "#include <cstdio>\n#include <cstdlib>\n__global__ void k() {}\nint main() { k<<<1, 1>>>();"
)


@pytest.fixture
def engine(tmp_path):
    with contextlib.closing(LocalEngine(Digests(Project(str(tmp_path))), jobs=1)) as local:
        yield local


@pytest.fixture
def run_with_no_driver(monkeypatch, engine):
    """We believe in a card, so the program is built for one. CUDA itself then finds no driver."""
    toolkit = nvidia.wheel_toolkit()
    require(toolkit and (toolkit / "bin/nvcc").exists(), "needs NVIDIA's nvcc wheel")
    monkeypatch.setenv("KERNELDOCS_NVCC", "wheel")
    require_nvcc()
    if nvidia.card_count():
        pytest.skip("this machine has a card")
    monkeypatch.setattr(nvidia, "_ask_driver", lambda: (HOPPER,))

    def run(source, *flags, language="cuda", others=()):
        program = Program(language, (Source("main.cu", source), *others), flags=flags)
        return engine.run(Job(program, "gpu"))

    return run


@pytest.mark.parametrize("source", [HELLO, LAUNCH + "cudaDeviceReset(); exit(0); }"])
def test_a_launch_that_failed_unchecked_is_no_success(run_with_no_driver, source):
    result = run_with_no_driver(source)
    assert (result.failure.reason, result.stdout) == ("exited with status 1", "")
    assert "which the program never checked" in result.stderr


@pytest.mark.parametrize(
    "source",
    [
        LAUNCH + "puts(cudaGetErrorName(cudaPeekAtLastError())); }",
        '#include <cstdio>\nint main() { if (cudaSetDevice(99)) puts("cudaError, as expected"); }',
    ],
)
def test_an_error_that_the_program_handled_is_its_own_business(run_with_no_driver, source):
    result = run_with_no_driver(source)
    assert result.failure is None, result.stderr
    assert result.stdout.startswith("cudaError")


def test_a_program_that_gives_up_is_told_the_last_cuda_error(run_with_no_driver):
    # It also shows that the wheel's libraries link and load.
    source = """#include <nvrtc.h>
    int main() { int a, b; nvrtcVersion(&a, &b); return cudaFree(nullptr) ? a : 0; }"""
    result = run_with_no_driver(source, "-lnvrtc")
    assert result.failure.reason == "exited with status 13"
    assert "CUDA error 35, the last before it exited" in result.stderr


def test_a_cmake_project_gets_nvcc_the_cards_architecture_and_the_guard(run_with_no_driver):
    require(shutil.which("cmake"), "no CMake")
    lists = "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nadd_executable(p main.cu)\n"
    for_hopper = "#if defined __CUDA_ARCH__ && __CUDA_ARCH__ != 900\n#error\n#endif\n"
    others = [Source("CMakeLists.txt", lists)]
    result = run_with_no_driver(for_hopper + HELLO, language="cmake", others=others)
    assert "which the program never checked" in result.stderr, result
    assert result.gpu_libraries == {"cuda"}


def test_the_check_accepts_what_the_emulators_architecture_has(engine):
    require_nvcc()
    source = "__global__ void k(int* p) { *p = __reduce_add_sync(~0u, 1); }\nint main() {}"
    result = engine.run(Job(Program("cuda", (Source("main.cu", source),)), "check"))
    assert result.failure is None, result.stderr


def test_nvrtc_is_really_asked(engine):
    require(nvidia.wheel_toolkit() and importlib.util.find_spec("cupy"), "needs CuPy and NVRTC")
    headers = "#include <cuda_fp16.h>\n#include <cupy/complex.cuh>\n"
    sources = [headers + "__global__ void k(half*, complex<float>*) {}", "#include <stdio.h>"]
    kernels = tuple(Kernel(source, "main.py", 7) for source in sources)
    result = engine.run(Job(Program("python", (Source("main.py"),)), "check", kernels=kernels))
    assert "main.py(7)" in result.stderr and "stdio.h" in result.stderr


def test_a_cuda_error_in_company_gets_a_run_alone_though_the_program_passed_over_it(
    run_with_no_driver,
):
    source = """#include <cstdio>
    #include <cstdlib>
    int main() {
        cudaGetErrorName(cudaFree(nullptr));
        puts(getenv("CUDA_DEVICE_MAX_CONNECTIONS") ? "shared" : "alone");
    }"""
    assert run_with_no_driver(source).stdout == "alone\n"


def test_a_missing_library_of_nvidias_is_the_machines_fault(engine, tmp_path):
    require_nvcc()

    def failure(header):
        program = Program("cuda", (Source("main.cu", f"#include <{header}>\nint main() {{}}"),))
        return engine.run(Job(program, "check")).failure

    assert failure("cutensor.h").kind == "unavailable"
    assert failure("cutensro.h").kind == "compile-error"


def test_the_guards_words_are_no_output_of_a_shell(run_with_no_driver, engine):
    sources = Source("main.sh", "nvcc a.cu\n./a.out\n"), Source("a.cu", HELLO)
    result = engine.run(Job(Program("bash", sources), "gpu", alone=True))
    assert (result.stdout, "which the program never checked" in result.stderr) == ("", True)
