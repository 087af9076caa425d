"""Numba's kernels on the emulator: results, errors, findings and maps."""

import os
import re

import pytest

from kerneldocs.emulator import STANDIN, numba_front
from kerneldocs.model.emulation import Access, Mode
from standin.running import HERE, emulated, emulated_text
from support.in_process import render
from support.project import fence
from support.tools import require

PATH = os.pathsep.join(map(str, [numba_front.PATH, STANDIN]))


@pytest.fixture(autouse=True)
def _numba():
    require(not numba_front.what_is_missing(), "numba-cuda is not installed")


def test_results_findings_and_a_map(tmp_path):
    program = HERE / "programs/numba_kernels.py"
    lines = enumerate(program.read_text(encoding="utf-8").splitlines(), 1)
    marks = ((number, re.search(r"# finds ([\w-]+): (.*)", line)) for number, line in lines)
    expected = {(program.name, number, mark[1]): mark[2] for number, mark in marks if mark}

    ran = emulated(program, tmp_path, Mode(traced="block_sums.sums"), PYTHONPATH=PATH).succeeded()

    found = {(each.file, each.line, each.kind): each.message for each in ran.report.findings}
    assert found.keys() == expected.keys(), found
    assert [found[place] for place in found if expected[place] not in found[place]] == []
    assert (ran.stdout, ran.stderr) == ("lane 0 3000000000.000000\n", "")
    assert ran.report.trace.accesses == (Access(0, 0, 0, True), Access(1, 1, 0, True))


def test_what_is_not_covered_is_refused_by_name(tmp_path):
    program = """
import numpy as np
from numba import cuda
outside = cuda.declare_device("outside", "int32()")
@cuda.jit
def call(out):
    out[0] = outside()
call[1, 1](np.zeros(1))
"""
    ran = emulated_text(program, tmp_path, PYTHONPATH=PATH)
    assert (ran.exit_code, ran.report.unsupported) == (1, ("outside in a Numba kernel",))


def test_without_numba_cuda_the_message_says_what_to_install(project, monkeypatch):
    # A Python takes a module that is None for one that is not installed.
    code = "import sys\nsys.modules['numba_cuda'] = None\nfrom numba import cuda"
    render(project, fence("python run", code)).failed("install kerneldocs[numba]")
