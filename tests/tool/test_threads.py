"""Our threads share a process with each other, and with pytest or MkDocs."""

import gc
import os
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from kerneldocs.engines.runner import Runner
from kerneldocs.languages.python_syntax import parse_python
from kerneldocs.system.process import Limits, run_process, scratch_folder


@pytest.fixture
def while_variables_change():
    """Calls a function many times in another thread. pytest changes a variable for each test."""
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


def test_threads_parse_side_by_side_and_hide_only_the_snippets_warnings(recwarn):
    def parse(depth):
        """The fault shows between threads whose stacks differ in depth."""
        return parse(depth - 1) if depth else parse_python("x = ['\\d', (1, 2)]\n" * 500)

    def let_others_run(*_):
        time.sleep(0.0001)

    gc.callbacks.append(let_others_run)  # Hypothesis and Dask add such callbacks.
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(lambda depth: len(parse(depth).body), range(20))) == {500}
    finally:
        gc.callbacks.remove(let_others_run)
    warnings.warn("still heard", DeprecationWarning, stacklevel=1)
    heard = [str(each.message) for each in recwarn if each.category is not ResourceWarning]
    assert heard == ["still heard"]


def test_all_who_wait_for_a_job_hear_that_its_toolchain_failed():
    class Engine:
        def toolchain(self, job):
            raise FileNotFoundError("g++")

    def steps():
        yield "the same job"

    runner = Runner(Engine())
    for outcome in (runner.start(steps()), runner.start(steps())):
        assert isinstance(outcome.exception(timeout=0), FileNotFoundError)
