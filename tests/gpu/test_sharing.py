"""How snippets share a card, and when one has it to itself."""

import subprocess
import sys
import threading

import pytest

from kerneldocs.languages.comments import bare_code
from kerneldocs.languages.measuring import may_measure, reads_clock
from kerneldocs.model.program import Program, Source
from kerneldocs.system import nvidia
from kerneldocs.system.reservation import reserved
from support.pretend_card import LABEL, pretend_card, state_of
from support.project import CONFIG, eventually, fence

CONNECTIONS = "os.environ.get('CUDA_DEVICE_MAX_CONNECTIONS')"


@pytest.fixture(autouse=True)
def four_jobs(project):
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {jobs: 4}]"))


def snippets(count, code, options=""):
    body = f"import cupy, os\nimport pretend\n{code}"
    return [fence(f'python run args="{n}" {options}', body) for n in range(count)]


def test_snippets_overlap_with_one_import_and_no_probe(project, card):
    project.page(*snippets(4, f"print(pretend.company(at_least=3), {CONNECTIONS})"))
    project.build(**card).passed()
    assert project.outputs() == 4 * ["3 1"]
    assert state_of(card, "imports-cupy").read_text() == "."
    assert state_of(card, "contexts").read_text() == "...."


def test_no_more_than_jobs_overlap(project, card):
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {jobs: 1}]"))
    project.page(*snippets(3, "print(pretend.company(seconds=0.1))"))
    project.build(**card).passed()
    assert project.outputs() == 3 * ["0"]


def test_one_that_measures_has_no_company_even_from_another_build(project, card):
    report = f"print('company', pretend.company(seconds=0.2), {CONNECTIONS})"
    sociable = snippets(12, "pretend.company(seconds=0.1)")
    measuring = [
        *snippets(1, report, 'varies="took {}"'),
        *snippets(1, f"from time import perf_counter\n{report}"),
    ]
    project.page(*sociable[:6], *measuring, *sociable[6:])
    other = project.write("other/docs/index.md", "".join(measuring + sociable)).parents[1]
    project.write("other/mkdocs.yml", (project.root / "mkdocs.yml").read_text())
    with project.start("mkdocs", "build", cwd=other, **card) as build:
        project.build(**card).passed()
        build.communicate()
    assert project.outputs() == 2 * ["company 0 None"]
    assert (other / "site/index.html").read_text().count("company 0 None") == 2


def test_varies_on_one_block_gives_its_whole_session_the_card(project, card):
    project.page(
        fence('python run session="s"', f"import cupy, os\nprint({CONNECTIONS})"),
        fence('python run session="s" varies="took {}"', "print('took 1')"),
    )
    assert "1 new run" in project.build(**card).passed().text
    assert project.outputs() == ["None", "took 1"]


def test_a_clock_in_the_projects_library_counts_if_the_snippet_can_reach_it(project, card):
    library = f"""import cupy, os, time
def _now(): return time.perf_counter()
def plain(): print({CONNECTIONS})
def slow(): return _now(), plain()
"""
    project.write("src/mine.py", library)
    project.page(
        *(fence("python run", f"import mine\nmine.{name}()") for name in ("plain", "slow"))
    )
    project.build(**{**card, "PYTHONPATH": f"src:{card['PYTHONPATH']}"}).passed()
    assert project.outputs() == ["1", "None"]


def test_a_snippet_that_runs_kerneldocs_does_not_wait_for_itself(project, card):
    project.write("snippets/inner.py", "import cupy\nprint(len(cupy.arange(2)))")
    project.page(fence('console run needs="gpu"', "$ kerneldocs run inner.py"))
    project.build(**card).passed()
    assert f"2\nRan on {LABEL}" in project.texts(".kd-snippet")[0]


def test_one_that_lacks_memory_in_company_passes_alone(project, card):
    # Whoever gets the memory keeps it until the others have tried.
    code = f"""try:
    pretend.take_all_memory()
finally:
    pretend.company(at_least=2)
print("shared" if {CONNECTIONS} else "alone")"""
    project.page(*snippets(3, code))
    project.build("--strict", **card).passed()
    assert sorted(project.outputs()) == ["alone", "alone", "shared"]
    assert project.texts(".kd-label") == 3 * [f"Ran on {LABEL}"]


def test_nothing_of_one_snippet_reaches_the_next(project, card):
    code = """import builtins, random
print(hasattr(cupy, "mark"), hasattr(builtins, "mark"), "MARK" in os.environ, os.listdir())
cupy.mark = builtins.mark = os.environ["MARK"] = "x"
open("mark", "w").close()
print(os.getpid(), random.random(), len(cupy.arange(2)))"""
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {jobs: 1}]"))
    project.page(*snippets(3, code))
    project.build(**card).passed()
    states, identities = zip(*(output.split("\n") for output in project.outputs()), strict=True)
    assert set(states) == {"False False False []"}
    assert len({word for each in identities for word in each.split()[:2]}) == 6


def test_a_library_that_starts_cuda_as_it_loads_is_not_forked(project, card):
    with state_of(card, "../cupy.py").open("a") as library:
        library.write("\npretend.call('cuInit', 0)\n")
    project.page(*snippets(2, "print(len(cupy.arange(2)))"))
    project.build("--strict", KERNELDOCS_DEVICE="gpu", **card).passed()
    assert project.outputs() == ["2", "2"]


def test_a_library_that_crashes_as_it_loads_is_named(project, card):
    state_of(card, "../cupy.py").write_text("import os\nos.abort()")
    project.page(fence("python run", "import cupy\nprint(len(cupy.arange(2)))"))
    assert "cupy cannot use the card: it crashed" in project.build(**card).passed().stderr
    assert project.texts(".kd-label") == ["Ran on the CPU emulator"]


def test_a_prompts_statements_share_the_import_too(project, card):
    project.page(
        *(fence("pycon run", f">>> import cupy\n>>> len(cupy.arange({n}))\n{n}") for n in (1, 2))
    )
    project.build("--strict", **card).passed()
    assert state_of(card, "imports-cupy").read_text() == "."


def test_compiled_kernels_in_cupys_cache_make_no_snippet_run_again(project, card, tmp_path):
    code = """file = os.environ["CUPY_CACHE_DIR"] + "/kernel.cubin"
os.path.exists(file) or open(file, "w").close()"""
    project.page(*snippets(1, code))
    (tmp_path / "kernels").mkdir()
    project.environment |= {**card, "CUPY_CACHE_DIR": str(tmp_path / "kernels")}
    project.build().passed()
    assert "0 new runs" in project.build().passed().text


def test_several_cards_each_take_one_that_measures(project, tmp_path):
    # Each waits for a partner on the other card.
    code = f"""own = os.environ["CUDA_VISIBLE_DEVICES"][0]
open({str(tmp_path)!r} + "/seen" + own, "w").close()
while not all(os.path.exists({str(tmp_path)!r} + "/seen" + each) for each in "01"):
    pretend.company(seconds=0.01)
print(own, pretend.company(seconds=0.1))"""
    project.page(*snippets(4, code, 'varies="took {}"'))
    project.build(**pretend_card(tmp_path / "cards", count=2)).passed()
    assert set(project.outputs()) == {"0 0", "1 0"}


def test_one_that_waits_to_be_alone_goes_before_later_ones(monkeypatch, tmp_path):
    card, order = nvidia.Card("any", "sm_90", "13.0"), []
    monkeypatch.setattr(nvidia, "_ask_driver", lambda: (card,))
    monkeypatch.setenv("KERNELDOCS_CACHE", str(tmp_path))

    class Waiting(threading.Event):
        has_waited = False

        def wait(self, timeout):
            self.has_waited = True
            return super().wait(timeout)

    def start(alone):
        def use():
            with reserved(card, waiting, alone=alone):
                order.append(alone)

        waiting, thread = Waiting(), threading.Thread(target=use)
        thread.start()
        eventually(lambda: waiting.has_waited or not thread.is_alive())
        return thread

    with reserved(card, threading.Event(), alone=False):
        threads = [start(alone=True), start(alone=False)]
    for thread in threads:
        thread.join()
    assert order == [True, False]


def test_a_prohibited_card_is_named(project, card):
    project.page(fence("python run", "import cupy\nprint(len(cupy.arange(2)))"))
    project.environment |= {**card, "CUDA_PRETEND_MODE": "2"}
    assert "compute mode Prohibited" in project.build("--strict").passed().stderr
    assert project.texts(".kd-label") == ["Ran on the CPU emulator"]
    project.command("record", "--device", "gpu").failed("compute mode Prohibited")
    assert "The GPU was passed by for 1 snippet: the Pretend" in project.pytest().stdout


def test_an_exclusive_card_takes_one_snippet_at_a_time(project, card):
    project.page(*snippets(3, "print(pretend.company(seconds=0.1))"))
    project.build(KERNELDOCS_DEVICE="gpu", CUDA_PRETEND_MODE="3", **card).passed()
    assert project.outputs() == 3 * ["0"]


def test_an_exclusive_card_that_is_anothers_is_named_and_no_snippet_is_blamed(project, card):
    # This one would publish the card's refusal as its output.
    project.page(*snippets(1, "print(pretend.call('cuDevicePrimaryCtxRetain', None, 0))"))
    project.environment |= {**card, "CUDA_PRETEND_MODE": "3"}
    owner = [sys.executable, "-uc", "import pretend; pretend.make_context(); print(); input()"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(owner, env=project.environment, **pipes) as process:
        process.stdout.readline()
        project.command("record", "--device", "gpu").failed("another process has it")
        process.communicate(b"\n")
    assert project.recordings() == {}


def test_a_lazy_module_is_not_loaded_at_the_end(project):
    project.write("site-packages/heavy.py", "print('loaded')")
    code = """
    import importlib.util, sys
    spec = importlib.util.find_spec("heavy")
    spec.loader = importlib.util.LazyLoader(spec.loader)
    sys.modules["heavy"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    print("done")
    """
    project.page(fence("python run", code))
    project.build(PYTHONPATH="site-packages").passed()
    assert project.outputs() == ["done"]


@pytest.mark.parametrize(
    ("name", "code", "verdict"),
    [
        ("a.py", "start = time.perf_counter()", "clock"),
        ("a.py", "from time import time\nstart = time()", "clock"),
        ("a.py", "print(cupyx.profiler.benchmark(f))", "clock"),
        ("a.py", "triton.testing.do_bench(f)", "clock"),
        ("a.py", "start.elapsed_time(end)", "clock"),
        ("a.ipynb", "%%time\nf()", "clock"),
        ("a.cu", "cudaEventElapsedTime(&ms, a, b);", "clock"),
        ("a.cu", "auto t = std::chrono::steady_clock::now();", "clock"),
        ("a.cu", "long long t = clock64();", "clock"),
        ("a.sh", "nvcc a.cu && time ./a.out", "clock"),
        ("a.py", "print('monotonic:', 'time (s)', Event(disable_timing=True))", "card"),
        ("a.py", "try: f()\nexcept RuntimeError: print('too big')", "card"),
        ("a.py", "try: import x\nexcept ImportError: pass", "neither"),
        ("a.sh", "ncu ./a.out", "card"),
        ("a.sh", "nvidia-smi", "card"),
        ("a.cu", "cudaMemGetInfo(&free, &total);", "card"),
        ("a.cu", "cudaStreamCreate(&stream);", "card"),
        ("a.py", "torch.cuda.max_memory_allocated()", "card"),
        ("a.py", "cp.cuda.Device().mem_info", "card"),
        ("a.py", "with torch.profiler.profile(): pass", "card"),
        ("a.py", "try: f()\nexcept cp.cuda.memory.OutOfMemoryError: pass", "card"),
        ("a.py", "import time\ntime.sleep(1)  # no benchmark", "neither"),
        ("a.py", "cp.cuda.runtime.deviceSynchronize()", "neither"),
        (
            "a.cu",
            "#include <iostream>\n#include <cuda_runtime.h>\n// takes no time (really)",
            "neither",
        ),
        ("a.cu", "cudaMalloc(&p, n); cudaMemcpy(a, b, n, k); cudaFree(p);", "neither"),
    ],
)
def test_what_counts_as_measuring(name, code, verdict):
    program = bare_code(Program("any", (Source(name, code),)))
    assert (
        "clock" if reads_clock(program) else "card" if may_measure(program) else "neither"
    ) == verdict
