"""No merge, and no second `record`, costs a GPU's result."""

import re

import pytest

from support.git import commit, git
from support.project import eventually, fence

APART = 10 * "Text.\n\n"


def says(word, options=""):
    return fence(f'python run needs="gpu" {options}', f"print('{word}')")


@pytest.fixture
def on_branch(project, card):
    """Commits a page and its GPU results on a branch that starts from the first such commit."""
    git(project.root, "init")
    branches = []

    def save(name, *blocks):
        git(project.root, "checkout", "-b", name, *branches[:1])
        branches.append(name)
        project.page(*blocks)
        project.command("record", **card).passed()
        commit(project.root)

    return save


def test_two_branches_that_each_add_a_snippet_merge_cleanly(project, on_branch):
    on_branch("base", says("base"), APART, APART)
    on_branch("one", says("base"), "One.\n\n", says("one"), APART, APART)
    on_branch("two", says("base"), APART, APART, says("two"))
    git(project.root, "merge", "one")
    project.build("--strict").passed()
    assert project.outputs() == ["base", "one", "two"]


@pytest.mark.parametrize("side_taken", [None, "--ours", "--theirs"])
def test_a_conflict_in_a_recording_keeps_both_sides(project, on_branch, side_taken):
    on_branch("base", says("base", 'name="n"'))
    on_branch("one", says("one", 'name="n"'))
    on_branch("two", says("two", 'name="n"'))
    assert git(project.root, "merge", "one", check=False)
    if side_taken:
        git(project.root, "checkout", side_taken, "snippets")
    project.page(says("one", 'name="n"'))
    assert "resolved the conflict" in project.command("record").passed().stdout
    project.page(says("one", 'name="n"'), says("two"))
    project.build("--strict").passed()
    assert project.outputs() == ["one", "two"]


def test_a_merge_may_leave_a_cpus_result_from_each_branch_in_one_file(project, card):
    project.page(fence("python run", "import cupy\nprint(1)"))
    project.command("record", **card).passed()
    [(name, text)] = project.recordings().items()
    start, on_gpu, rest = text.decode().split("[[result]]")
    on_cpu, end = rest.split("[end]")
    older = re.sub(r"date = .*", "date = 2001-01-01", on_cpu).replace("\n1\n", "\n0\n")
    merged = "[[result]]".join([start, on_gpu, on_cpu, older])
    project.write(f"snippets/recordings/{name}", f"{merged}[end]{end}")
    project.command("status", "--check", "--device", "gpu").passed()
    project.pytest().passed()


@pytest.mark.parametrize("new_code", ["import cupy", "import cupy as cp"])
def test_a_running_record_keeps_a_result_that_arrives(project, card, tmp_path, new_code):
    started, go = tmp_path / "started", tmp_path / "go"
    code = f"""
    import cupy
    import os, time
    if not os.environ["CUDA_VISIBLE_DEVICES"] and os.environ.get("CUDA_WAITS"):
        open({str(started)!r}, "w").close()
        while not os.path.exists({str(go)!r}):
            time.sleep(0.01)
        print("another output")
    """
    project.page(fence("python run", code))
    with project.start("kerneldocs", "record", "--prune", CUDA_WAITS="1") as slow:
        eventually(started.exists)
        project.edit("docs/index.md", "import cupy", new_code)
        project.command("record", **card).passed()
        go.touch()
        assert "wrote" in slow.communicate()[0]
    project.command("status", "--check", "--device", "gpu").passed()
