"""What runs in a Dask worker: one local engine for each client that is building."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from threading import Lock, Semaphore, local

import distributed
import msgspec

from kerneldocs.engines.local import LocalEngine
from kerneldocs.engines.remote_main import Batch, as_data, engine_in, jobs_here, set_times
from kerneldocs.model.errors import NoCard, Unavailable
from kerneldocs.system import nvidia
from kerneldocs.system.process import scratch_folder
from kerneldocs.system.storage import write_atomically

# The mode and content of each file by its path in the project, and None for a folder.
Files = Mapping[str, tuple[int, bytes] | None]


class _Turns:
    """Limits how many programs run at once.

    A job gives its thread back to Dask when its turn comes, so the next is prepared meanwhile.
    """

    _thread = local()

    def __init__(self, count: int) -> None:
        self._free = Semaphore(count)

    def __enter__(self) -> None:
        self._free.acquire()
        if not getattr(self._thread, "has_seceded", False):
            self._thread.has_seceded = True
            vars(distributed)["secede"]()

    def __exit__(self, *_: object) -> None:
        self._free.release()


_shared_turns = functools.cache(_Turns)
_lock = Lock()
# Each engine and its folder, by its client, Python's module path and the number of turns.
_engines: dict[tuple[str, tuple[str, ...], int], tuple[LocalEngine, Path]] = {}
_resources: dict[str, contextlib.ExitStack] = defaultdict(contextlib.ExitStack)


def survey() -> tuple[list[str], str, int]:
    """This worker's cards, why any that it has cannot be used, and how many GPU jobs it takes."""
    try:
        # Twice as many as run, so that the next ones are prepared meanwhile.
        return [card.origin().place for card in nvidia.cards()], "", 2 * jobs_here(Batch(()))
    except Unavailable as why:
        return [], "" if isinstance(why, NoCard) else why.message, 0


def run(client: str, batch: Batch, files: Files) -> bytes:
    """The result of the batch's one task, as JSON."""
    (task,) = batch.tasks
    # A worker with a card usually has one thread, which would leave the card mostly idle.
    threads = distributed.get_worker().state.nthreads
    key = client, batch.python_path, jobs_here(batch) if task.job.target == "gpu" else threads
    with _lock:
        if key not in _engines:
            folder = _resources[client].enter_context(scratch_folder())
            _engines[key] = engine_in(folder, batch, _shared_turns(key[2])), folder
            _resources[client].callback(lambda: _engines.pop(key)[0].close())
        engine, folder = _engines[key]
        for path, content in files.items():
            _place(folder / path, content)
        set_times(folder, batch)
    return msgspec.json.encode(as_data(engine.run(task.job, task.receipt)))


def leave(client: str) -> None:
    """End that client's running jobs, and remove its files."""
    with _lock:
        _resources.pop(client, contextlib.ExitStack()).close()


def _place(file: Path, content: tuple[int, bytes] | None) -> None:
    if content is None:
        file.mkdir(parents=True, exist_ok=True)
    elif not file.is_file() or file.read_bytes() != content[1]:
        write_atomically(file, content[1])
        file.chmod(content[0] | 0o600)
