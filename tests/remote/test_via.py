import signal

import psutil
import pytest

from support.pretend_card import LABEL, OUTPUT
from support.programs import HELLO
from support.project import eventually, fence, is_gone
from support.sshd import SSHD, free_port, ssh_server
from support.tools import require


@pytest.fixture(scope="module")
def ssh(tmp_path_factory):
    require(SSHD, "needs OpenSSH's server")
    with ssh_server(tmp_path_factory.mktemp("ssh")) as command:
        yield command


@pytest.fixture
def via(ssh, card, bare_python, far_tmp):
    """Its shell greets with no line end, as a careless profile does."""
    variables = {**card, "HOME": far_tmp.parent, "TMPDIR": far_tmp}
    settings = " ".join(f"{name}={value}" for name, value in variables.items())
    yield f"{ssh} 'printf Welcome; {settings} {bare_python}'"
    eventually(lambda: not list(far_tmp.iterdir()))


def test_the_build_record_pytest_and_run_all_reach_the_card(gpu_site, via):
    project = gpu_site
    project.build("--strict", KERNELDOCS_VIA=via).passed()
    assert project.outputs() == [OUTPUT, "42", "(3, 10)", "42", "stays here"]
    assert project.texts(".kd-label") == 4 * [f"Ran on {LABEL}"] + ["Ran on the CPU"]
    (project.root / "docs/cells.ipynb").unlink()
    assert "0 new runs" in project.build(KERNELDOCS_VIA=via).passed().text

    project.write("snippets/data/b", "1")
    project.command("record", "--via", via).passed()
    project.command("status", "--check", "--device", "gpu").passed()
    assert b"\n45\n" in project.recordings()["pages/index/2.toml"]
    assert "1 passed" in project.pytest("docs/index.md:12", KERNELDOCS_VIA=via).passed().stdout

    project.write("hello.cu", HELLO)
    ran = project.command("run", "hello.cu", "--via", via).passed()
    assert (ran.stdout, ran.stderr) == (f"{OUTPUT}\n", f"Ran on {LABEL}\n")


def test_a_machine_that_cannot_serve_is_one_clear_error_and_never_the_emulator(
    project, ssh, via, bare_python
):
    project.page(fence("cuda run", HELLO), fence('cuda run args="x"', HELLO))
    refused = f"ssh -F /dev/null -p {free_port()} 127.0.0.1 python3"
    for command, words in {
        refused: "Connection refused",
        f"{ssh} python0": "status 127 before a Python answered",
        f"{ssh} CUDA_VISIBLE_DEVICES= {bare_python}": "over there, the",
        "no-such-ssh box python3": "No such file",
    }.items():
        project.command("record", "--via", command).failed("cannot run through", words, "1 problem")
    assert project.recordings() == {}
    project.build(KERNELDOCS_VIA=refused).failed("1 problem", "Connection refused")
    project.page(fence("python run", "import numba.cuda"))
    project.build(KERNELDOCS_VIA=via).failed("docs/index.md:1", "Numba is not installed")


def test_a_queue_is_shown_and_a_read_only_home_and_a_file_for_a_command_do_no_harm(
    project, card, bare_python
):
    project.write("snippets/n", "7")
    project.write("cat.py", "import cupy, os\nassert os.system('cat snippets/n') == 0")
    queue = "echo queued >&2; for i in $(seq 600); do [ -e go ] || sleep 0.05; done"
    settings = " ".join(f"{name}={value}" for name, value in card.items())
    via = f"sh -c '{queue}; exec env -i HOME=/dev/null {settings} {bare_python}'"
    with project.start("kerneldocs", "run", "cat.py", "--via", via) as tool:
        assert tool.stderr.readline() == "queued\n"
        project.write("go", "")
        stdout, stderr = tool.communicate(timeout=60)
    assert stdout == "7" and stderr.endswith(f"Ran on {LABEL}\n")


@pytest.mark.parametrize("victim", ["ssh", "kerneldocs"])
def test_a_dropped_connection_keeps_what_came_and_leaves_no_process(project, via, tmp_path, victim):
    sign = tmp_path / "pid"
    slow = f"import os, time\nos.symlink(str(os.getpid()), {str(sign)!r})\ntime.sleep(600)"
    project.page(
        fence('python run needs="gpu"', "print(1)"),
        fence('python run needs="gpu" timeout="600"', slow),
    )
    # By its name, since its draft is there a moment earlier.
    first = project.root / "snippets/recordings/pages/index/1.toml"
    with project.start("kerneldocs", "record", "--via", via) as tool:
        eventually(lambda: sign.is_symlink() and first.exists())
        [client] = [each for each in psutil.Process(tool.pid).children() if each.name() == "ssh"]
        (client if victim == "ssh" else tool).send_signal(signal.SIGKILL)
        _, stderr = tool.communicate(timeout=60)
    assert victim != "ssh" or "the connection was lost with 1 snippet still to run" in stderr
    eventually(lambda: is_gone(client.pid) and is_gone(int(sign.readlink().name)))
    assert list(project.recordings()) == ["pages/index/1.toml"]


def test_only_what_has_changed_over_there_runs_again(project, card, bare_python, tmp_path):
    library = tmp_path / "packages/farlib.py"
    library.parent.mkdir()
    far = {**card, "PYTHONPATH": library.parent}
    trips = tmp_path / "trips"
    settings = " ".join(f"{name}={value}" for name, value in far.items())
    project.environment["KERNELDOCS_VIA"] = f"sh -c 'echo >> {trips}; {settings} {bare_python}'"
    project.page(
        fence('python run needs="gpu"', "import farlib\nprint(farlib.VERSION)"),
        fence('python run needs="gpu"', "print('unchanged')"),
    )
    library.write_text("VERSION = 'old'")
    project.build().passed()
    trips.write_text("")
    assert "0 new runs" in project.build().passed().text
    assert trips.read_text() == "\n"

    library.write_text("VERSION = 'upgraded'")
    assert "1 new run" in project.build().passed().text
    assert project.outputs() == ["upgraded", "unchanged"]

    project.environment["CUDA_ONLY_HERE"] = "1"  # This command passes our variables on.
    assert "2 new runs" in project.build().passed().text
