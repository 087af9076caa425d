"""Cold builds through SSH and Dask on loopback, against the same builds on this machine."""

import shlex
import sys
import tempfile
from pathlib import Path

from benchmarks.rows import Row
from benchmarks.site import SNIPPET_SECONDS, build, make_site, sleeping
from kerneldocs.model.settings import core_count
from tests.support.cluster import dask_cluster
from tests.support.pretend_card import pretend_card
from tests.support.sshd import ssh_server


def compared(work: str, site: Path, here: dict[str, str], there: dict[str, str]) -> Row:
    remote, local = (build(site, cold=True, **variables).seconds for variables in (there, here))
    return Row(work, remote, "this machine", local, "s", "at most", 1.1)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        root, code = Path(name), sleeping(SNIPPET_SECONDS)
        card = pretend_card(root / "card")
        with ssh_server(root) as ssh:
            via = shlex.join([*(f"{name}={value}" for name, value in card.items()), sys.executable])
            via = f"{ssh} {via}"
            site = make_site(root, "kerneldocs", 20, code, ' needs="gpu"')
            rows = [compared("100 GPU snippets, `--via` SSH", site, card, {"KERNELDOCS_VIA": via})]
        with dask_cluster(root) as cluster:
            for _ in range(core_count()):
                cluster.add_worker()
            cluster.wait_for(core_count())
            site, dask = (
                make_site(root, "kerneldocs", 20, code),
                {"KERNELDOCS_DASK": cluster.address},
            )
            return [*rows, compared("100 snippets, `--dask`", site, {}, dask)]
