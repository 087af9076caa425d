"""The GPU is the truth: the emulator neither fails its code nor passes for it."""

import json

import pytest

from support.pretend_card import OUTPUT
from support.programs import HELLO, UNGUARDED
from support.project import fence

# The pretend card prints OUTPUT for any program.
DIFFERS = fence('cuda run order="any"', HELLO)
WHERE = "'card' if os.environ['CUDA_VISIBLE_DEVICES'] else 'emulator'"


def on_each(code, options=""):
    return fence(f"python run {options}", f"import cupy, os\nwhere = {WHERE}\n{code}")


def test_where_the_two_kinds_differ_both_are_kept_and_pytest_passes_on_either(project, card):
    project.page(DIFFERS)
    assert "disagrees" in project.command("record", **card).passed().stdout
    status = json.loads(project.command("status", "--check", "--json").passed().stdout)
    assert status["counts"]["differing"] == 1
    assert "1 passed" in project.pytest().passed().stdout
    assert "1 passed" in project.pytest(**card).passed().stdout


def test_without_its_own_kind_a_run_is_held_against_the_other(project, card):
    project.page(DIFFERS)
    project.command("record").passed()
    project.pytest(**card).failed(f"+{OUTPUT}", "To keep both outputs, run: kerneldocs record")


@pytest.mark.parametrize(
    "snippet",
    [
        fence("cuda run", "#include <cufft.h>\nint main() {}"),
        fence("cuda run", "int main() { only_nvcc_knows_this(); }"),
        on_each("while where == 'emulator': pass", 'timeout="1.5"'),
        on_each("assert where == 'card'"),
    ],
    ids=["refusal", "compiler", "limit", "error"],
)
def test_the_emulator_never_fails_what_a_gpu_has_run(project, card, snippet):
    project.page(snippet)
    project.command("record", **card).passed()
    for machine, outcome in ((card, "1 passed"), ({}, "1 skipped")):
        said = project.pytest("--kerneldocs-require-nvidia", **machine).passed().stdout
        assert outcome in said and "The emulator's checks were skipped for 1 snippet" in said


def test_a_refusal_fails_code_that_no_gpu_has_run_as_it_is_now(project, card):
    project.page(fence("cuda run", "#include <cufft.h>\nint main() {}"))
    project.command("record", **card).passed()
    assert "kept its fresh recording" in project.command("record").passed().stdout
    project.edit("docs/index.md", "{}", "{ return 0; }")
    project.pytest().failed("does not support", "cuFFT")


def test_a_finding_still_fails_on_a_laptop(project, card):
    project.page(fence("cuda run", UNGUARDED))
    project.command("record", **card).passed()
    project.pytest().failed("out-of-bounds")


def test_an_error_is_real_where_the_emulator_once_ran_the_same_code(project, card, tmp_path):
    (outside := tmp_path / "outside").touch()
    project.page(on_each(f"open({str(outside)!r})"))
    project.command("record", **card).passed()
    outside.unlink()
    project.pytest().failed("FileNotFoundError")


def test_force_measures_again_and_without_a_card_keeps_the_gpus_result(project, card):
    project.page(on_each("print('took', where, os.urandom(8).hex())", 'varies="took {}"'))

    def record_and_show(*flags, **variables):
        project.command("record", *flags, **variables).passed()
        project.build().passed()
        return project.outputs()

    first = record_and_show(**card)
    assert record_and_show(**card) == first == record_and_show("--force")
    assert record_and_show("--force", "docs/index.md", **card) != first


TIMED = on_each("import time\nprint('took', where, time.time() > 0)", 'name="t"')
TABLE = on_each("print('n,ms')\nprint('8,' + where)", 'name="v" table varies="ms"')
PROSE = "`output:t took {} True`, `output:v 8,{}`, `output:v {},emulator`\n\n"


def test_a_measurement_in_prose_waits_for_a_gpu(project):
    plain = fence('python run name="p" varies="took {}"', "print('took 3')")
    project.page(PROSE, "`output:p took {}`\n\n", TIMED, TABLE, plain)
    project.command("record").passed()
    project.build("--strict").failed("docs/index.md:1: `output:t took {} True` is not measured")
    project.build().passed()
    assert project.texts(".kd-value") == ["not measured yet", "not measured yet", "8", "3"]
    project.pytest().failed("2 failed, 1 passed", "record --device gpu")


def test_a_measurement_in_prose_is_the_gpus_until_the_code_changes(project, card):
    project.page(PROSE.replace(", `output:v {},emulator`", ""), TIMED, TABLE)
    project.command("record", **card).passed()
    project.pytest().passed()
    project.build("--strict", KERNELDOCS_DEVICE="cpu").passed()
    assert project.texts(".kd-value") == ["card", "card"]
    project.edit("docs/index.md", "> 0", "> 1")
    project.build().passed()
    assert project.texts(".kd-value") == ["not measured yet", "card"]


def test_a_time_that_the_projects_library_takes_waits_for_a_gpu_too(project):
    project.write("src/mine.py", "import cupy, time\ndef report(): print('took', time.time())")
    project.page(
        "`output:t took {}`\n\n", fence('python run name="t"', "import mine\nmine.report()")
    )
    project.build(PYTHONPATH="src").passed()
    assert project.texts(".kd-value") == ["not measured yet"]
