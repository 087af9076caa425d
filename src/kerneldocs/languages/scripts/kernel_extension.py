"""The IPython extension that a notebook's kernel loads."""

import functools
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import Any

from kerneldocs.languages.scripts import display, monitor

# What a shell exits with when it cannot find a command.
_NOT_FOUND = 127


class CommandFailed(Exception):
    pass


def load_ipython_extension(shell: Any) -> None:
    system = shell.system

    # Jupyter goes on after a failed `!nvcc`, and the next line would run an older program.
    def checked(command: str) -> None:
        system(command)
        status = shell.user_ns.get("_exit_code")
        # In a notebook without CUDA, only a missing command counts.
        if status == _NOT_FOUND or (status and monitor.current.count("tool")):
            raise CommandFailed(f"`{command.strip()}` exited with status {status}")

    shell.system = checked
    # A kernel runs no exit handlers.
    shell.events.register("post_run_cell", lambda _: monitor.current.note_card_use())
    # Jupyter loses the figures of a notebook that chooses a backend such as Agg.
    display.in_kernel = shell.display_pub.publish
    shell.events.register("post_run_cell", lambda _: display.show_open_figures())
    _keep_c_output_in_step()
    _keep_streams_in_order()


def _keep_c_output_in_step() -> None:
    """ipykernel forwards output such as device printf from a thread, so it would land late."""
    with tempfile.TemporaryFile() as file:
        os.dup2(file.fileno(), 1)
    stream: Any = sys.stdout
    write, flush = stream.write, stream.flush
    lock, forwarded = threading.Lock(), 0

    def forward() -> None:
        nonlocal forwarded
        with lock:
            data = os.pread(1, os.fstat(1).st_size - forwarded, forwarded)
            forwarded += len(data)
        if data:
            write(data.decode(errors="replace"))

    def write_after_c(text: str) -> Any:
        forward()
        return write(text)

    # IPython flushes before it shows a value, and at the end of each cell.
    def flush_with_c() -> None:
        forward()
        flush()

    stream.write, stream.flush = write_after_c, flush_with_c


def _keep_streams_in_order() -> None:
    """ipykernel buffers stdout and stderr apart, so a warning could overtake an earlier print."""
    last: Any = sys.stdout

    def write_in_turn(stream: Any, write: Callable[[str], int], text: str) -> int:
        nonlocal last
        previous, last = last, stream
        if previous is not stream:
            previous.flush()
        return write(text)

    for stream in (sys.stdout, sys.stderr):
        vars(stream)["write"] = functools.partial(write_in_turn, stream, stream.write)
