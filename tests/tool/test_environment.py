"""pytest sets and removes a variable around each test, while our threads start processes."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kerneldocs.system.process import Limits, run_process, scratch_folder


@pytest.fixture
def while_variables_change():
    """Calls a function many times in another thread, and gives its results."""
    names = [f"COMES_AND_GOES_{number}" for number in range(300)]

    def repeat(function):
        with ThreadPoolExecutor(1) as pool:
            results = pool.submit(lambda: [function() for _ in range(30)])
            while not results.done():
                os.environ.update(dict.fromkeys(names, "1"))
                for name in names:
                    del os.environ[name]
        return results.result()

    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0001)  # As the local engine has it.
    yield repeat
    sys.setswitchinterval(usual)


def test_a_scratch_folder_is_made_and_removed(while_variables_change):
    def use_one():
        with scratch_folder() as folder:
            was_there = folder.is_dir()
        return was_there, folder.exists()

    assert set(while_variables_change(use_one)) == {(True, False)}


def test_a_child_gets_the_variables_that_stay(while_variables_change, monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_STAYS", "here")
    command = ["/bin/sh", "-c", "echo $CUDA_STAYS"]
    printed = while_variables_change(lambda: run_process(command, tmp_path, Limits()).stdout)
    assert set(printed) == {"here\n"}
