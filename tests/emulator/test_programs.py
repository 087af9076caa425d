"""Whole programs, right and wrong, with every compiler and on both kinds of fiber."""

import importlib.util
import platform
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from kerneldocs.emulator.toolchain import Toolchain, find_toolchain
from kerneldocs.exercises.grading import grader
from kerneldocs.model.emulation import FINDING_KINDS
from support.tools import require, require_nvcc

PROGRAMS = Path(__file__).with_name("programs")


def cases_of(name):
    return re.findall(r"^CASE\((\w+)\)", (PROGRAMS / name).read_text(), re.MULTILINE)


def expected_findings():
    expected, code_line = {}, 0
    for number, line in enumerate((PROGRAMS / "mistakes.cu").read_text().splitlines(), 1):
        if told := re.fullmatch(rf" *// (\w+): ((?:{'|'.join(FINDING_KINDS)}): .*)", line):
            expected[told[1]] = f"mistakes.cu:{code_line}: {told[2]}"
        else:
            code_line = number
    return expected


RIGHT = [
    (name, case)
    for name in ("launches.cu", "memory.cu", "cooperation.cu")
    for case in cases_of(name)
]
EXPECTED = expected_findings()
# A finding does not end a program. One case aborts itself, to show that its finding is kept, and
# two ignore a sticky error.
EXIT_CODES = {
    "zero_blocks": -signal.SIGABRT,
    "vector_misaligned_by_8": 1,
    "vector_stored_misaligned": 1,
}


def assert_clean(outcome):
    assert (outcome.exit_code, outcome.findings) == (0, []), outcome.stderr


def assert_caught(outcome, case):
    pattern = ".*".join(map(re.escape, EXPECTED[case].split("*")))
    assert re.fullmatch(pattern, "\n".join(outcome.findings)), (outcome.findings, outcome.stderr)
    assert outcome.exit_code == EXIT_CODES.get(case, 0), outcome.stderr


@pytest.mark.parametrize(("name", "case"), RIGHT)
@pytest.mark.parametrize("mode", [{}, {"reordered": True}, {"checks": False}], ids=str)
def test_a_right_program_runs_clean(emulator, name, case, mode):
    assert_clean(emulator.run(name, case, **mode))


@pytest.mark.parametrize("case", cases_of("mistakes.cu"))
def test_a_mistake_gives_one_finding_on_its_line(emulator, case):
    assert_caught(emulator.run("mistakes.cu", case), case)


@pytest.mark.parametrize("case", ["missing_barrier", "plain_increment", "missing_second_barrier"])
def test_a_race_stands_on_the_same_line_in_any_order(emulator, case):
    outcome = emulator.run("mistakes.cu", case, reordered=True)
    (finding,) = outcome.report.findings
    assert outcome.exit_code == 0
    assert EXPECTED[case].startswith(f"mistakes.cu:{finding.line}: {finding.kind}:")


@pytest.mark.parametrize("case", ["no_guard", "zero_blocks", "no_synchronize", "warp_in_step"])
def test_without_checks_there_are_no_findings(emulator, case):
    outcome = emulator.run("mistakes.cu", case, checks=False)
    assert (outcome.exit_code, outcome.findings) == (EXIT_CODES.get(case, 0), []), outcome.stderr


def warnings():
    tools = find_toolchain()
    built = (tools.runtime(), tools.rewriter(), grader())
    return "".join(path.with_name("warnings.txt").read_text() for path in built)


def test_the_runtime_the_rewriter_and_the_grader_build_without_warnings():
    assert warnings() == ""


@pytest.mark.thorough
def test_nvcc_accepts_the_test_programs(tmp_path):
    """So what they ask of the emulator is real CUDA."""
    nvcc = require_nvcc()
    for program in sorted(PROGRAMS.glob("*.cu")):
        flags = ["-arch=sm_80", "--extended-lambda", "-std=c++17", "-w", "-c"]
        command = [*nvcc, *flags, program, "-o", tmp_path / "program.o"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


# Each goes through hooks that differ between compilers.
TELLING_MISTAKES = [
    "no_guard", "host_global", "host_memset", "missing_barrier", "wrong_stride", "warp_in_step",
    "host_reads_device_memory",
    "barriers_on_one_line", "struct_past_the_end", "memcpy_past_the_end",
    "intrinsics_past_the_ends", "result_past_the_end", "argument_before_the_start",
    "shared_index_wraps", "local_array", "host_vtable",
]  # fmt: skip


@pytest.mark.parametrize("compiler", ["clang++", pytest.param("zig", marks=pytest.mark.thorough)])
def test_other_compilers(emulator, monkeypatch, compiler):
    installed = importlib.util.find_spec("ziglang") if compiler == "zig" else shutil.which(compiler)
    require(installed, f"{compiler} is not installed")
    monkeypatch.setenv("KERNELDOCS_CXX", compiler)
    for name, case in RIGHT:
        assert_clean(emulator.run(name, case))
    for case in TELLING_MISTAKES:
        assert_caught(emulator.run("mistakes.cu", case), case)
    assert_clean(emulator.run("cooperation.cu", "a_spin_lock", checks=False))
    assert warnings() == ""


def test_arm64_with_portable_fibers(emulator, monkeypatch):
    if platform.machine() != "x86_64":
        pytest.skip("every other test uses the portable fibers here")
    compiler, qemu = "aarch64-linux-gnu-g++", shutil.which("qemu-aarch64")
    require(qemu and shutil.which(compiler), f"qemu-aarch64 or {compiler} is not installed")
    # The rewriter runs on this machine, whatever machine the program is for.
    rewriter = find_toolchain().rewriter()
    monkeypatch.setattr(Toolchain, "rewriter", lambda _: rewriter)
    monkeypatch.setenv("KERNELDOCS_CXX", compiler)

    def run(name, case):
        # qemu takes seconds to reserve all the address space that the runtime would like.
        command = ["prlimit", f"--as={6 << 30}", qemu, "-L", "/usr/aarch64-linux-gnu"]
        return emulator.execute([*command, emulator.build(name), case])

    for case in cases_of("cooperation.cu"):
        assert_clean(run("cooperation.cu", case))
    for case in ("missing_barrier", "host_heap"):
        assert_caught(run("mistakes.cu", case), case)
