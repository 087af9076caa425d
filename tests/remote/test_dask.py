import os
import signal
import subprocess
import sys

import psutil
import pytest

from support.cluster import dask_cluster
from support.pretend_card import LABEL, OUTPUT, pretend_card
from support.project import CONFIG, eventually, fence, is_gone
from support.sshd import free_port

IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}


@pytest.fixture
def tls(tmp_path):
    """Dask's own settings for TLS, with one certificate for every role."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    prefix = "DASK_DISTRIBUTED__COMM__TLS__"
    variables = {f"{prefix}CA_FILE": str(certificate)}
    for role in ("CLIENT", "SCHEDULER", "WORKER"):
        variables |= {f"{prefix}{role}__KEY": str(key), f"{prefix}{role}__CERT": str(certificate)}
    return variables


def test_gpu_jobs_find_the_worker_with_a_card_over_tls(gpu_site, card, tls, tmp_path):
    project = gpu_site
    (project.root / "docs/cells.ipynb").unlink()
    with dask_cluster(tmp_path, "tls", **tls) as cluster:
        cluster.add_worker(CUDA_VISIBLE_DEVICES="")
        cluster.add_worker(**card)
        cluster.wait_for(2)
        project.build("--strict", KERNELDOCS_DASK=cluster.address, **tls).passed()
        assert project.outputs() == [OUTPUT, "42", str(sys.version_info[:2]), "42", "stays here"]
        assert project.texts(".kd-label") == 4 * [f"Ran on {LABEL}"] + ["Ran on the CPU"]
        project.command("record", "--dask", cluster.address, **IMPATIENT).failed("certificates")

        old = project.write("old/kerneldocs/__init__.py", "__version__ = '0.0.1'").parents[1]
        cluster.add_worker(PYTHONPATH=str(old))
        cluster.wait_for(3)
        project.command("record", "--dask", cluster.address, **tls).failed(
            "kerneldocs 0.0.1", "install the same versions"
        )


def test_a_lost_workers_jobs_run_elsewhere(project, tmp_path):
    card = pretend_card(tmp_path / "card")
    sign = tmp_path / "pid"
    # The first run of any of them hangs.
    code = f"""
    import os, sys, time
    if not os.path.islink({str(sign)!r}):
        os.symlink(str(os.getpid()), {str(sign)!r})
        time.sleep(600)
    print(int(sys.argv[1]) ** 2)
    """
    project.page(
        *(fence(f'python run needs="gpu" timeout="600" args="{n}"', code) for n in range(5))
    )
    with dask_cluster(tmp_path) as cluster:
        workers = {cluster.add_worker(**card).pid for _ in range(2)}
        cluster.wait_for(2)
        with project.start("kerneldocs", "record", "--dask", cluster.address) as tool:
            eventually(sign.is_symlink)
            hung = psutil.Process(int(sign.readlink().name))
            [victim] = workers & {parent.pid for parent in hung.parents()}
            os.kill(victim, signal.SIGKILL)
            _, stderr = tool.communicate(timeout=120)
        assert tool.returncode == 0, stderr
    eventually(lambda: is_gone(hung.pid))
    project.build("--strict").passed()
    assert project.outputs() == ["0", "1", "4", "9", "16"]


def test_an_unreachable_scheduler(project):
    address = f"tcp://127.0.0.1:{free_port()}"
    project.page(fence("python run", "pass"))
    project.build(KERNELDOCS_DASK=address, **IMPATIENT).failed(
        f"cannot reach the Dask scheduler at {address}"
    )


def test_a_worker_shares_its_card_and_notices_an_upgrade(project, tmp_path):
    card = pretend_card(tmp_path / "card")
    library = tmp_path / "card/farlib.py"
    code = "import farlib, pretend\nprint(farlib.VERSION, pretend.company(at_least=1))"
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", "[kerneldocs: {jobs: 2}]"))
    project.page(*(fence(f'python run needs="gpu" args="{n}"', code) for n in range(2)))
    with dask_cluster(tmp_path) as cluster:
        cluster.add_worker(**card)
        library.write_text("VERSION = 'old'")
        project.build(KERNELDOCS_DASK=cluster.address).passed()
        assert project.outputs() == 2 * ["old 1"]
        library.write_text("VERSION = 'upgraded'")
        project.page(fence('python run needs="gpu"', "import farlib\nprint(farlib.VERSION)"))
        project.build(KERNELDOCS_DASK=cluster.address).passed()
        assert "0 new runs" in project.build(KERNELDOCS_DASK=cluster.address).passed().text
        library.write_text("VERSION = 'upgraded again'")
        project.build(KERNELDOCS_DASK=cluster.address).passed()
        assert project.outputs() == ["upgraded again"]


def test_a_workers_prohibited_card_is_named(project, card, tmp_path):
    project.page(fence('python run needs="gpu"', "print(1)"))
    with dask_cluster(tmp_path) as cluster:
        cluster.add_worker(**card, CUDA_PRETEND_MODE="2")
        assert "Prohibited" in project.build(KERNELDOCS_DASK=cluster.address).passed().stderr
