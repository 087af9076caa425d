"""Answers that no exercise's own folder holds: cheats, crashes and floods."""

from dataclasses import replace
from pathlib import Path

import pytest

from kerneldocs.adapters.commands.check import check_solution
from kerneldocs.exercises.exercise import load_exercise
from kerneldocs.exercises.grading import grade

EXERCISES = Path(__file__).parents[2] / "snippets/exercises"
GUARD = load_exercise(EXERCISES / "guard")
KERNEL = """\
__global__ void square_each(const int *inp, int *out, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size) return;
    %s
}
"""
RIGHT = "out[i] = inp[i] * inp[i];"


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        (KERNEL % 'printf("Passed: 6 of 6 cases right.\\n");', "wrong-value", "is not written"),
        (KERNEL % "out[i] += inp[i] * inp[i];", "uninitialized", "line 4: uninitialized"),
        (KERNEL % f"{RIGHT} ((int *)inp)[i] = 0;", "broken-rule", "inp is only to be read"),
        (KERNEL % f"{RIGHT} assert(i != 7);", "failure", "assert"),
        (KERNEL % "" + "#define expect(...)\n#define grade(...) 0", "wrong-value", "out[0]"),
        (KERNEL % "" + "int early = (exit(0), 0);", "failure", "before its result was checked"),
        (KERNEL % 'for (;;) printf("%999d", i);', "stopped", "printed more than 16 MB"),
    ],
    ids=["prints", "adds", "spoils-input", "asserts", "macros", "exits", "floods"],
)
def test_an_answer_cannot_talk_its_way_through(answer, kind, message):
    verdict = grade(GUARD, answer)
    assert (verdict.kind, verdict.summary[:7]) == (kind, "Failed:")
    assert message in verdict.summary


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('puts("a = 1  "); puts("b = 2\\n");', None),
        ('puts("a = 10"); puts("b = 2");', "First: the value is 10; expected 1"),
        ('puts("b = 2");', 'First: no line begins with "a ="'),
        ('puts("a = 1");', 'All: line 2 of the output is nothing; expected "b = 2"'),
        ('puts("a = 1\\nb = 2\\nc");', 'All: line 3 of the output is "c"; expected nothing'),
        ('puts("a = 1\\nb = 2"); return 3;', "First: the program ended with status 3"),
        ("__builtin_trap();", "First: the program crashed"),
        ('for (;;) puts("a = 1");', "First: the program printed more than 1 MB and was stopped"),
    ],
)
def test_a_whole_program_is_judged_by_its_output_and_its_end(folder, body, problem):
    verdict = grade(load_exercise(folder), f"#include <stdio.h>\nint main(void) {{ {body} }}")
    assert verdict.passed == (problem is None)
    assert verdict.summary.splitlines()[1:] == ([problem] if problem else [])


def test_a_program_has_the_same_name_as_in_the_browser(folder):
    answer = '#include <stdio.h>\nint main(int n, char **v) { printf("a = %s\\n", v[0]); }'
    assert "First: the value is program; expected 1" in grade(load_exercise(folder), answer).summary


def test_the_terminal_names_the_thread_and_the_line_of_a_missing_guard(capsys):
    assert check_solution(str(GUARD.folder), GUARD.folder / "starter.cu", None) == 1
    lines = capsys.readouterr().out.splitlines()
    # Only 12 elements fill their blocks. Element 10 falls to block 2, thread 2, as 2 * 4 + 2.
    assert lines[0] == "Failed: 1 of 6 cases right."
    assert "line 5: out-of-bounds: block 2, thread 2 " in lines[1]


def test_the_terminal_puts_a_compile_error_in_the_readers_file(tmp_path, capsys):
    file = tmp_path / "my first try.txt"
    file.write_text(KERNEL % "out[i] = nonesuch;")
    assert check_solution(str(GUARD.folder), file, None) == 1
    printed = capsys.readouterr().out
    assert f"{file}:4:" in printed
    assert "Keep the starter" not in printed


def test_an_id_outranks_a_readers_folder_and_a_renamed_kernel_is_explained(folder, capsys):
    file = Path("guard/mine.cu")
    file.parent.mkdir()
    file.write_text(KERNEL.replace("square_each", "square") % RIGHT)
    assert check_solution("guard", file, EXERCISES.parents[1] / "mkdocs.yml") == 1
    assert "Keep the starter’s function names" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "ending"),
    [
        ("int gridDim = 2; ", "/* gridDim = 9; */ const int gridDim = 2; ", "6 of 6 cases right."),
        ("blockDim", "width", "6 of 6 cases right."),
        ("int blockDim = 4;", "int blockDim = 2 + 2;", 'keep the starter’s "blockDim = 4"'),
    ],
)
def test_a_case_finds_the_variables_that_it_sets(old, new, ending):
    exercise = load_exercise(EXERCISES / "thread-id")
    assert grade(exercise, exercise.solution.replace(old, new)).summary.endswith(ending)


def test_a_value_must_reach_its_writer_through_shared_memory():
    exercise = load_exercise(EXERCISES / "reverse-block")
    answer = """__global__ void reverse_blocks(int *data, int size) {
        __shared__ int tile[256];
        int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
        int count = min((int)blockDim.x, size - (i - t));
        tile[t] = i < size ? data[i] : 0;
        int value = __shfl_sync(~0u, tile[t], count - 1 - t);
        if (i < size) data[i] = value;
    }"""
    assert "thread 0 wrote data[0] without reading data[3]" in grade(exercise, answer).summary


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        # Blocks of 8 wait once after loading, and after each of 3 rounds.
        (
            "block-sum",
            "if (t == 0)",
            "for (int n = 0; n < 29; n++) __syncthreads();\nif (t == 0)",
            "blocks of 8: block 0 waited at a barrier 33 times; the limit here is 32",
        ),
        # The 4 threads of a block must share 6 bins.
        (
            "histogram",
            "for (int bin = t; bin < bins; bin += blockDim.x) {",
            "for (int bin = 0; t == 3 && bin < bins; bin++) {",
            "block 0, thread 3 wrote to counts 6 times; the limit here is 2",
        ),
    ],
    ids=["barriers", "writes"],
)
def test_a_limit_on_work_says_who_did_how_much(name, old, new, problem):
    exercise = load_exercise(EXERCISES / name)
    verdict = grade(exercise, exercise.solution.replace(old, new), brief=True)
    assert verdict.summary.endswith(problem)


def test_a_rule_names_a_thread_by_its_coordinates():
    exercise = load_exercise(EXERCISES / "pitch")
    answer = """__global__ void copy_image(const float *inp, size_t inp_pitch, float *out,
                                           size_t out_pitch, int width, int height) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < width && y < height) out[y * width + x] = 0;
    }"""
    # Rows of 8 hold 5 pixels, so slot 5 is padding. It falls to x = 0, y = 1, in a 2 × 2 grid.
    problem = "block (0, 0), thread (0, 1) touched out[5], which is padding"
    assert grade(exercise, answer, brief=True).summary.endswith(problem)


def test_a_rule_copies_its_function_and_compares_kinds_as_they_are():
    cases = """int square(int i) { return i * i; }
    void check(int size, int, int) {
        Buffer<int> inp("inp", size), out("out", size);
        auto count = [n = 0](int) mutable { return n++; };
        inp.fill(count);
        square_each<<<1, size>>>(inp.data(), out.data(), size);
        expect(out, square);
        expect_owners(inp, count);
        expect_owners(out, count);
        expect_one_kind_a_warp(out, [](int) { return "any"; });
        // As doubles, these two are the same.
        expect_one_kind_a_warp(out, [](int i) { return 1LL << 60 | (i == 3); });
    }"""
    verdict = grade(replace(GUARD, cases_source=cases), GUARD.solution, brief=True)
    assert verdict.summary.endswith("wrote both out[2] and out[3], which take different paths")


def test_the_first_exercise_is_the_classic_one():
    exercise = load_exercise(EXERCISES / "thread-id")
    assert (exercise.manifest.difficulty, exercise.manifest.points) == ("easy", 15)
    verdict = grade(exercise, exercise.solution)
    rows = [f"Block {i // 4}, Thread {i % 4}: Global ID = {i}" for i in range(8)]
    assert verdict.cases[0].output.splitlines() == ["=== Thread ID Simulation ===", *rows]
    assert [case.value.actual for case in verdict.cases[:3]] == ["0", "4", "7"]
