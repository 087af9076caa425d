import base64
import io
import json
import os
import signal
import subprocess
import zipfile

import pytest

from support.pretend_card import LABEL, OUTPUT, pretend_card, state_of
from support.programs import HELLO
from support.project import CONFIG, Ran, eventually, fence


@pytest.fixture
def far(bare_python, card, far_tmp, tmp_path):
    """Starts the file job.py of a project on the other machine."""

    def start(project, **variables):
        return subprocess.Popen(
            [bare_python, project.root / "job.py", "-o", project.root / "results.json"],
            cwd=tmp_path,
            env={"PATH": "/usr/bin:/bin", "TMPDIR": far_tmp, "HOME": tmp_path, **card, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def finish(child):
    stdout, stderr = child.communicate(timeout=200)
    return Ran(child.returncode, stdout, stderr)


def test_a_pack_runs_on_a_bare_python_and_its_results_become_recordings(gpu_site, far, far_tmp):
    project = gpu_site
    assert "4 runs" in project.command("pack", "-o", "job.py").passed().stdout
    assert (project.root / "job.py").stat().st_size < 200_000
    assert "[4/4]" in finish(far(project)).passed().stdout
    assert list(far_tmp.iterdir()) == []

    project.edit("docs/index.md", "int main", "// Only a comment.\nint main")
    said = project.command("record", "--from", "results.json").passed().stdout
    assert "docs/index.md:1: the emulator disagrees with the GPU" in said
    assert said.count("disagrees") == 1
    project.build("--strict").passed()
    assert project.outputs() == [OUTPUT, "42", "(3, 10)", "42", "stays here"]
    assert [LABEL in label for label in project.texts(".kd-label")] == 4 * [True] + [False]
    assert LABEL in project.texts(".kd-label", "cells")[0]
    assert "1024" in project.texts("article", "cells")[0]
    assert "0 runs" in project.command("pack", "-o", "job.py").passed().stdout


def test_a_pack_holds_nothing_of_the_environment_or_of_this_machine(project):
    project.write(
        "mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {environment: [MY_*]}]")
    )
    project.write("src/mylib/__init__.py", "")
    project.write("src/mylib/.env", "hunter2")
    project.page(fence('python run needs="gpu"', "import mylib"))
    project.command(
        "pack", "-o", "job.py", PYTHONPATH="src", MY_A="hunter2", CUDA_B="hunter2"
    ).passed()
    payload = (project.root / "job.py").read_text().split('PAYLOAD = """')[1].split('"""')[0]
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(payload)))
    contents = b"".join(map(archive.read, archive.namelist()))
    assert "project/src/mylib/__init__.py" in archive.namelist()
    assert b"hunter2" not in contents and str(project.root).encode() not in contents


def test_what_cannot_be_recorded_is_named_and_the_others_come_back(project, far):
    project.write("snippets/n.txt", "1")
    project.write("snippets/d/1", "")
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {memory: 100}]"))
    codes = [
        "print('good')",
        "print('edited')",
        "print(open('n.txt').read())",
        "import glob; print(glob.glob('d/*'))",
        "import numba.cuda",
        "while True: print('x' * 999)",
        "hoard = b'x' * 300_000_000; __import__('time').sleep(20)",
    ]
    project.page(
        *(fence('python run needs="gpu"', code) for code in codes),
        fence('python run needs="gpu" timeout="0.5"', "while True: pass"),
    )
    project.command("pack", "-o", "job.py").passed()
    assert "Numba is not installed" in finish(far(project)).passed().stdout
    project.edit("docs/index.md", "'edited'", "'other'")
    project.write("snippets/n.txt", "2")
    project.command("record", "--from", "results.json").failed(
        "docs/index.md:5: left out, as its code has changed",
        "docs/index.md:9: left out, as snippets/n.txt of the project has changed",
        "docs/index.md:13: left out, as it looked for snippets/d of the project",
        "docs/index.md:17: left out, as it could not run over there: Numba is not installed",
        "docs/index.md:21: it printed more than 1 MB",
        "docs/index.md:25: it used more than 100 MB",
        "docs/index.md:29: it ran for more than 0.5 s",
    )
    assert list(project.recordings()) == ["pages/index/1.toml"]
    finish(far(project, LD_LIBRARY_PATH="")).failed("NVIDIA driver", "a machine with a GPU")


def test_a_damaged_foreign_or_oversized_file_changes_nothing(project, far):
    project.page(fence('python run needs="gpu"', "print(1)"))
    project.command("pack", "-o", "job.py").passed()
    finish(far(project)).passed()
    results = project.root / "results.json"
    whole = results.read_text()
    escaping = json.loads(whole)
    escaping["entries"][0]["result"]["reads"] = [{"path": "../x", "kind": "data", "digest": ""}]
    for text in (
        whole[:-1],
        "",
        '{"cells": []}',
        json.dumps(escaping),
        whole.replace(": 1,", ": 9,", 1),
    ):
        results.write_text(text)
        project.command("record", "--from", results).failed("nothing was recorded")
    with results.open("wb") as oversized:
        oversized.truncate(1 << 30)
    project.command("record", "--from", results).failed("larger than 256 MB")
    assert project.recordings() == {}


def test_a_killed_pack_keeps_what_it_finished(project, far):
    slow = "import time\ntime.sleep(600)"
    project.page(
        fence('python run needs="gpu"', "print(1)"),
        fence('python run needs="gpu" timeout="600"', slow),
    )
    project.command("pack", "-o", "job.py").passed()
    with far(project) as job:
        eventually(lambda: "[1/2]" in job.stdout.readline())
        job.send_signal(signal.SIGKILL)
    project.command("record", "--from", "results.json").failed(
        "docs/index.md:5: left out, as the pack was stopped"
    )
    assert list(project.recordings()) == ["pages/index/1.toml"]


def test_transcripts_and_images_travel_too(project, far):
    project.write("snippets/hello.cu", HELLO)
    picture = "open('out.pgm', 'w').write('P2 2 1 9 0 9')\nprint('**bold**')"
    project.page(
        fence("console run", "$ nvcc hello.cu -o hello\n$ ./hello"),
        fence('pycon run needs="gpu"', ">>> 6 * 7\n42"),
        fence('python run needs="gpu" image="out.pgm" alt="Two pixels" output="markdown"', picture),
    )
    assert "3 runs" in project.command("pack", "-o", "job.py").passed().stdout
    finish(far(project)).passed()
    project.command("record", "--from", "results.json").passed()
    project.build("--strict").passed()
    assert [LABEL in label for label in project.texts(".kd-label")] == 3 * [True]
    assert OUTPUT in project.texts(".kd-snippet")[0]
    assert project.texts(".kd-snippet strong") == ["bold"]
    image = project.html().select_one(".kd-snippet img")
    assert (project.root / "site" / image["src"]).read_bytes().startswith(b"\x89PNG")


def test_a_pack_shares_the_card_and_imports_once(project, far, tmp_path):
    card = pretend_card(tmp_path / "card")
    code = "import cupy\nimport pretend\nprint(pretend.company(at_least=2))"
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {jobs: 3}]"))
    project.page(*(fence(f'python run needs="gpu" args="{n}"', code) for n in range(3)))
    project.command("pack", "-o", "job.py").passed()
    finish(far(project, **card)).passed()
    project.command("record", "--from", "results.json").passed()
    project.build().passed()
    assert project.outputs() == ["2", "2", "2"]
    assert state_of(card, "imports-cupy").read_text() == "."


@pytest.fixture
def two_results(project, far, tmp_path):
    """An older and a newer results file of one snippet, with different outputs."""
    word = tmp_path / "word"
    project.page(fence('python run needs="gpu"', f"print(open({str(word)!r}).read())"))
    project.command("pack", "-o", "job.py").passed()
    for name in ("older", "newer"):
        word.write_text(name)
        finish(far(project)).passed()
        (project.root / "results.json").rename(project.root / name)
    return project.root / "older", project.root / "newer"


def with_time(file, time):
    results = json.loads(file.read_text())
    results["entries"][0]["result"]["time"] = time
    if time is None:  # As release 0.2 wrote it.
        del results["entries"][0]["result"]["time"]
    file.write_text(json.dumps(results))


def test_an_older_result_replaces_a_newer_only_by_force(project, two_results):
    older, newer = two_results
    with_time(older, 86400 * 365)
    project.command("record", "--from", newer).passed()
    before = project.recordings()
    project.command("record", "--from", older).failed("docs/index.md:1", "1971-01-01", "--force")
    assert project.recordings() == before
    project.command("record", "--from", older, "--force").passed()
    project.build().passed()
    assert project.outputs() == ["older"]
    assert project.texts(".kd-label") == [f"Recorded on {LABEL}, 1971-01-01"]


def test_a_result_with_no_time_has_its_files_day_and_replaces_no_fresh_one(project, two_results):
    older, newer = two_results
    for file in two_results:
        with_time(file, None)
    os.utime(older, (86400 * 365, 86400 * 365))
    project.command("record", "--from", older).passed()
    project.command("record", "--from", newer).failed("does not tell when it ran", "--force")
    project.build().passed()
    assert project.texts(".kd-label") == [f"Recorded on {LABEL}, 1971-01-01"]


def test_a_module_of_the_project_that_python_cannot_find_is_named(project):
    project.write("src/mine/__init__.py", "import cupy")
    project.page(fence("python run", "import mine"), fence("python run", "import cupy, mine"))
    project.command("pack", "-o", "job.py").failed(
        "docs/index.md:1: cannot find the project's module `mine`",
        "docs/index.md:5: cannot find the project's module `mine`",
        "paths: [src]",
    )


def test_nvidias_commands_that_this_machine_lacks_run_over_there(project, far, tmp_path):
    tool = tmp_path / "tools/nvprune"
    tool.parent.mkdir()
    tool.write_text("#!/bin/sh\necho pruned")
    tool.chmod(0o755)
    project.environment["PATH"] = "/usr/bin:/bin"
    project.page(fence("console run", "$ nvprune a.o"))
    assert "is owed a GPU run: nvprune is not" in project.command("record").passed().stdout
    project.command("pack", "-o", "job.py").passed()
    finish(far(project, PATH=f"{tool.parent}:/usr/bin:/bin")).passed()
    project.command("record", "--from", "results.json").passed()
    project.command("status", "--check", "--device", "gpu").passed()
    project.build("--strict").passed()
    assert "pruned" in project.texts(".kd-snippet")[0]
    assert project.texts(".kd-label")[0].startswith("Recorded on the CPU")
