import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from kerneldocs.model.errors import UserError
from kerneldocs.model.result import Origin, Output, Result
from kerneldocs.recordings.file import read_recording, write_recording
from kerneldocs.recordings.recording import Recorded, Recording
from support.pretend_card import LABEL
from support.project import fence

ON_GPU = "import cupy\nprint('{}')"


def says(word, options=""):
    return fence(f"python run {options}", f"print('{word}')")


def states(project):
    lines = project.command("status").passed().stdout.splitlines()
    return [line.split()[1] for line in lines if line.startswith(("docs/", "snippets/"))]


def test_recordings_follow_snippets_that_move_and_change(project):
    timed = fence('python run varies="took {}"', "import time\nprint('took', time.time())")
    project.page(says("a"), says("b"), timed, says("c", 'name="third"'))
    assert "4 written" in project.command("record").passed().stdout
    before = project.recordings()
    assert set(before) == {f"pages/index/{name}.toml" for name in ("1", "2", "3", "third")}

    project.page(says("b"), timed, says("a"), says("c", 'name="third"'))
    project.command("record").passed()
    assert project.recordings() == before

    project.page(says("new"), says("a"), says("b"), timed, says("changed", 'name="third"'))
    assert states(project) == ["missing", "fresh", "fresh", "fresh", "stale"]
    project.command("record", "docs/index.md:1").passed()
    assert before.items() < project.recordings().items()

    project.page(says("a"))
    project.command("record", "docs").passed()
    assert states(project) == ["fresh"] + 4 * ["unused"]
    project.command("record").passed()
    assert project.recordings() == {"pages/index/1.toml": before["pages/index/1.toml"]}


def test_nothing_is_lost_to_a_typo_or_a_failure(project):
    project.page(says("a"), says("b"))
    project.command("record").passed()
    before = project.recordings()
    project.page(fence("python run", "raise SystemExit(3)"), says("b", "tabel"))
    project.command("record").failed("docs/index.md:1: it exited with status 3", "docs/index.md:5")
    project.command("record", "docs/typo.md").failed("no snippet lies in docs/typo.md")
    assert project.recordings() == before


def test_damaged_and_newer_recordings_are_named(project, card):
    project.page(says("a"), says("b"), says("c", 'needs="gpu"'))
    project.command("record", **card).passed()
    damaged, newer, scarce = (f"snippets/recordings/pages/index/{n}.toml" for n in (1, 2, 3))
    for file in (damaged, scarce):
        project.edit(file, "outcome", "<<<<<<< HEAD\noutcome")
    project.edit(newer, "format = 3", "format = 4")
    before = project.recordings()
    project.pytest().failed(f"{damaged} is damaged", f"{newer} has format 4", "3 failed")
    project.command("record", "--prune").failed(
        "replacing a damaged file", "upgrade kerneldocs", f"{scarce} is damaged"
    )
    changed = {name for name, _ in project.recordings().items() - before.items()}
    assert changed == {"pages/index/1.toml"}


def test_only_prune_removes_a_gpu_result_and_it_names_each(project, card):
    a, b, edited = (fence("python run", ON_GPU.format(word)) for word in ("a", "b", "edited"))
    project.page(a)
    project.page(b, name="gone")
    project.command("record", **card).passed()
    project.page(edited)
    project.page(b.replace("run", "rnu"), name="gone")
    project.command("record", "--prune").failed("nothing was pruned", "kept its stale GPU result")
    project.page("", name="gone")
    assert "which only --prune removes" in project.command("record").passed().stdout
    assert sum(b'"gpu"' in text for text in project.recordings().values()) == 2
    project.command("status", "--check").failed("1 stale, 1 unused, 1 owed a GPU run", "--prune")

    said = project.command("record", "--prune").passed().stdout
    assert said.count(LABEL) == 3 and "pages/gone/1.toml" in said
    assert [b'"gpu"' in text for text in project.recordings().values()] == [False]
    project.command("status", "--check").passed()
    project.command("status", "--check", "--device", "gpu").failed("1 owed")


def test_status_as_json(project, card):
    project.page(says("a"), fence("python run", ON_GPU.format("b")))
    project.command("record", **card).passed()
    project.command("status", "--check", "--device", "gpu").passed()
    project.page(says("x"), fence("python run", ON_GPU.format("b")), says("c", 'needs="gpu"'))
    answer = json.loads(project.command("status", "--json").passed().stdout)
    rows = [(s["line"], s["state"], s["gpu"]["state"], s["owed"]) for s in answer["snippets"]]
    assert rows == [
        (1, "stale", "missing", False),
        (5, "fresh", "fresh", False),
        (10, "missing", "missing", True),
    ]
    assert answer["counts"]["owed"] == 1


def test_a_second_fence_of_a_file_leaves_the_first_its_gpu_result(project, card):
    project.write("snippets/a.py", ON_GPU.format("a"))
    unchecked = fence('python run file="a.py" check="off"')
    project.page(unchecked)
    project.command("record", **card).passed()
    project.page(unchecked, fence('python run file="a.py" args="x"'))
    project.command("record").passed()
    project.build().passed()
    assert project.texts(".kd-label")[0].startswith(f"Recorded on {LABEL}")


AWKWARD = '"""quotes""" \\n \t\x1b[0m\f\né \ufffd\n\n  last "'
PARTS = (
    (Output("text", AWKWARD),),
    (),
    (
        Output("image", "<Figure>", "image/png", "iVBORw==", 30),
        Output("html", "x", "text/html", "<b>"),
    ),
)


def recording(source_hash):
    results = (Result(Origin(device, "", "2026-01-02"), PARTS) for device in ("gpu", "cpu"))
    return Recording(*(Recorded(each, source_hash, {"a b.csv": "data 1"}) for each in results))


def test_a_recording_reads_back_whole_or_not_at_all(tmp_path):
    file = tmp_path / "a.toml"
    write_recording(file, "a.toml", recording("hash"))
    assert [image.read_bytes() for image in tmp_path.glob("*.png")] == [b"\x89PNG"]
    whole = file.read_bytes()
    for saved in (whole, b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n")):
        file.write_bytes(saved)
        assert read_recording(file, "a.toml") == recording("hash")
    for length in range(len(whole) - 1):
        file.write_bytes(whole[:length])
        with pytest.raises(UserError, match=r"a\.toml is damaged"):
            read_recording(file, "a.toml")


def test_a_full_disk_leaves_the_old_recording(tmp_path, monkeypatch):
    file = tmp_path / "a.toml"
    write_recording(file, "a.toml", recording("old"))
    files = set(tmp_path.iterdir())

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        write_recording(file, "a.toml", recording("new"))
    assert read_recording(file, "a.toml") == recording("old")
    assert set(tmp_path.iterdir()) == files


def test_recordings_of_format_1_stay_fresh_and_keep_their_gpu_results(project):
    shutil.copytree(Path(__file__).with_name("format_1"), project.root, dirs_exist_ok=True)
    project.edit("mkdocs.yml", "[kerneldocs]", "[kerneldocs, mkdocs-jupyter]")
    assert states(project) == 6 * ["fresh"]
    before = project.recordings()
    # One page has a kernel that only Numba's simulator takes, and does not ask for that.
    assert "docs/simulated.md:3: it does not compile" in project.command("record").stderr
    (project.root / "docs/simulated.md").unlink()
    # Only where the emulator's output is not the card's is there something to add.
    assert dict(project.recordings().items() - before.items()).keys() == {"pages/on-a-card/1.toml"}

    project.edit("docs/on-a-card.md", "<<<1, 1>>>", "<<<1, 2>>>")
    project.command("record", "docs/on-a-card.md").passed()
    assert b"hash_format = 1" in project.recordings()["pages/on-a-card/1.toml"]
    project.edit("docs/on-a-card.md", "<<<1, 2>>>", "<<<1, 1>>>")
    project.build().passed()
    assert project.outputs("on-a-card") == ["from the pretend card"]
    assert project.texts(".kd-label", "on-a-card") == [f"Recorded on {LABEL}, 2026-12-25"]
