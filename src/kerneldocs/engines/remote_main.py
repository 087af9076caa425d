"""Runs jobs on the machine to which they were sent.

This and all that it imports travel in a pack, and must run on Python 3.10 with no packages.
"""

import argparse
import contextlib
import dataclasses
import json
import os
import pickle
import signal
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kerneldocs.engines.local import LocalEngine
from kerneldocs.model.errors import Unavailable, UserError, counted
from kerneldocs.model.job import Job
from kerneldocs.model.result import Result
from kerneldocs.model.settings import core_count
from kerneldocs.system import nvidia
from kerneldocs.system.digests import Digests
from kerneldocs.system.project import Project
from kerneldocs.system.storage import locked, user_cache, write_atomically

RESULTS_FORMAT = 1
# In a pack: the batch, and the folder that stands for the project.
BATCH, PROJECT = "batch.pickle", "project"
HEARTBEAT_SECONDS = 1


@dataclass(frozen=True)
class Task:
    job: Job
    # Where the snippet stands, and what identifies its code. Both come back with the result.
    name: str = ""
    key: str = ""
    # See `Engine.submit`.
    receipt: str = ""


@dataclass(frozen=True)
class Batch:
    tasks: tuple[Task, ...]
    # The project's folders that hold its own Python modules.
    python_path: tuple[str, ...] = ()
    # The names of further variables that snippets inherit over there. Never their values.
    variables: tuple[str, ...] = ()
    # How many programs may run at once. None for as many as that machine has cores or cards.
    jobs: int | None = None
    # If set, results go to stdout, each on a line that begins with this.
    marker: str = ""
    # When each of the project's files was last changed, in nanoseconds. make goes by that.
    times: tuple[tuple[str, int], ...] = ()


def engine_in(
    folder: Path, batch: Batch, turns: contextlib.AbstractContextManager[object] | None = None
) -> LocalEngine:
    """The engine for a batch, with a folder that stands for the project."""
    digests = Digests(Project(str(folder)))
    path = [digests.project.absolute(each) for each in batch.python_path]
    return LocalEngine(digests, jobs_here(batch), batch.variables, path, turns, is_remote=True)


def set_times(folder: Path, batch: Batch) -> None:
    for path, time in batch.times:
        if (folder / path).stat().st_mtime_ns != time:
            os.utime(folder / path, ns=(time, time))


def jobs_here(batch: Batch) -> int:
    return batch.jobs or max(core_count(), nvidia.card_count())


def as_data(result: Result) -> dict[str, Any]:
    """The result for JSON. What it read outside the project means nothing on another machine."""
    reads = tuple(read for read in result.reads if read.in_project)
    data = dataclasses.asdict(dataclasses.replace(result, reads=reads))
    return data | {"gpu_libraries": sorted(result.gpu_libraries)}


def main(folder: Path) -> int:
    """`folder` is where the pack has unpacked itself."""
    batch: Batch = pickle.loads((folder / BATCH).read_bytes())
    set_times(folder / PROJECT, batch)
    # Slurm and Docker end a job with SIGTERM, and a lost terminal with SIGHUP.
    for name in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, signal.default_int_handler)
    try:
        with locked(user_cache() / "pack.lock"):
            pass
    except UserError:  # Compute nodes and containers often have a read-only home.
        os.environ["KERNELDOCS_CACHE"] = str(folder / "cache")
    try:
        return _stream(folder, batch) if batch.marker else _write_file(folder, batch)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python would fail to flush it.
        return 1
    except KeyboardInterrupt:
        print("interrupted; the results so far are kept", file=sys.stderr)
        return 130
    except (Unavailable, OSError) as why:
        print(f"error: {why}", file=sys.stderr)
        return 1


def _run(folder: Path, batch: Batch) -> Generator[Sequence[tuple[int, Result]], None, None]:
    """The tasks that have just ended, by number. It yields at least once a heartbeat."""
    with contextlib.closing(engine_in(folder / PROJECT, batch)) as engine:
        waiting = {engine.submit(t.job, t.receipt): number for number, t in enumerate(batch.tasks)}
        while waiting:
            done, _ = wait(waiting, HEARTBEAT_SECONDS, FIRST_COMPLETED)
            yield [(waiting.pop(future), future.result()) for future in done]


def _stream(folder: Path, batch: Batch) -> int:
    """Send a line at least once a heartbeat. The write fails once the connection is gone."""

    def send(**message: object) -> None:
        print(f"\n{batch.marker}{json.dumps(message)}", flush=True)

    try:
        nvidia.card()
    except Unavailable as why:
        send(error=why.message)
        return 1
    send()
    with contextlib.closing(_run(folder, batch)) as batches:
        for ended in batches:
            send(results=[(number, as_data(result)) for number, result in ended])
    return 0


def _write_file(folder: Path, batch: Batch) -> int:
    parser = argparse.ArgumentParser(description="Run snippets on this machine's GPUs.")
    parser.add_argument("-o", "--output", type=Path, default=Path("results.json"))
    output: Path = parser.parse_args(sys.argv[1:] if sys.argv[0] else []).output
    try:
        print("; ".join(card.origin().place for card in nvidia.cards()), flush=True)
    except Unavailable as why:
        raise Unavailable(f"{why.message}; run this on a machine with a GPU") from why
    entries: list[dict[str, Any]] = [
        {"name": task.name, "key": task.key, "result": None} for task in batch.tasks
    ]

    def save() -> None:
        """Rewrite the whole file, so a killed job keeps its results and a cut file is invalid."""
        text = json.dumps({"kerneldocs_results": RESULTS_FORMAT, "entries": entries})
        write_atomically(output, text.encode(), durable=True)

    save()
    finished = troubled = 0
    with contextlib.closing(_run(folder, batch)) as batches:
        for ended in filter(None, batches):
            for number, result in ended:
                # No cache takes these, and a receipt would name this machine's files.
                entries[number]["result"] = as_data(dataclasses.replace(result, receipt=""))
            save()
            for number, result in ended:
                task, finished = batch.tasks[number], finished + 1
                trouble = result.failure if result.faults != task.job.expect else None
                troubled += bool(trouble)
                state = f"{trouble.kind}: {trouble.reason}" if trouble else "done"
                print(f"[{finished}/{len(entries)}] {task.name}: {state}", flush=True)
    print(f"{counted(finished - troubled, 'result')} in {output}")
    print(f"Take it home, and run: kerneldocs record --from {output.name}")
    return 0
