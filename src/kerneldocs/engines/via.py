"""The engine that sends GPU jobs through a command which starts a Python elsewhere.

Such a Python reads all of its input before it runs any, so jobs go in batches: one pack and one
connection for all that are waiting.
"""

import contextlib
import math
import os
import queue
import select
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from threading import Event, Thread
from typing import IO

import msgspec

from kerneldocs.engines.engine import Engine
from kerneldocs.engines.pack import Payload
from kerneldocs.engines.remote import EngineError, RemoteEngine
from kerneldocs.engines.remote_main import Task
from kerneldocs.engines.results import LARGEST_RESULTS, validate
from kerneldocs.model.errors import UserError, counted
from kerneldocs.model.job import Job
from kerneldocs.model.result import Read, Result
from kerneldocs.model.settings import Settings
from kerneldocs.system.digests import Digests
from kerneldocs.system.process import Cancelled, own_environment
from kerneldocs.system.terminal import plain_text

# A batch leaves once no job has come for this long.
_GATHERING_SECONDS = 0.1
# The other side sends a line each second. Until its first, a queue or a login may take any time.
_SILENT_SECONDS = 60
# If the first takes longer than this, the user is shown what the command says meanwhile.
_QUIET_SECONDS = 2


class _Message(msgspec.Struct, forbid_unknown_fields=True):
    results: list[tuple[int, Result]] = []
    error: str = ""


# A task, the further files that it needs, and the place for its result.
_Request = tuple[Task, Sequence[Read], Future[Result]]


class ViaEngine(RemoteEngine):
    def __init__(self, local: Engine, digests: Digests, settings: Settings) -> None:
        super().__init__(local, digests, settings)
        self._command = settings.via
        self._requests: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._closed = Event()
        self._dispatcher = Thread(target=self._dispatch, daemon=True)
        self._dispatcher.start()

    def takes(self, job: Job) -> bool:
        return job.target == "gpu"

    def remote_toolchain(self, job: Job) -> str:
        return f"via {self._command}"

    def send(self, task: Task, reads: Sequence[Read]) -> Future[Result]:
        self._requests.put((task, reads, future := Future[Result]()))
        return future

    def close(self) -> None:
        self._closed.set()
        self._requests.put(None)
        self._dispatcher.join()
        super().close()

    def _dispatch(self) -> None:
        failure: Exception | None = None
        while not self._closed.is_set():
            waiting = [self._requests.get()]
            with contextlib.suppress(queue.Empty):
                while waiting[-1]:
                    waiting.append(self._requests.get(timeout=_GATHERING_SECONDS))
            batch = list(filter(None, waiting))
            if failure is None and not self._closed.is_set():
                try:
                    self._run(batch)
                except UserError as error:
                    failure = EngineError(f"cannot run through `{self._command}`: {error.message}")
                except Exception as error:
                    failure = error
            for _, _, future in batch:
                if not future.done():
                    future.set_exception(failure or Cancelled())

    def _run(self, batch: list[_Request]) -> None:
        payload, marker = Payload(self._digests.project), os.urandom(16).hex()
        for task, reads, _ in batch:
            payload.add(task, reads)
        program = payload.pack(self._settings, marker)
        waiting, has_started = {number: each[2] for number, each in enumerate(batch)}, False
        with tempfile.TemporaryFile() as said, self._connection(program, said) as connection:
            for message in self._messages(connection, marker.encode(), said):
                has_started = True
                if message.error:
                    raise UserError(f"over there, {plain_text(message.error)}")
                for number, result in message.results:
                    if number in waiting:
                        waiting.pop(number).set_result(result)
            if waiting:
                raise _ended_early(connection, said, len(waiting) if has_started else None)

    @contextlib.contextmanager
    def _connection(self, program: bytes, stderr: IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
        """It keeps our terminal and variables, which ssh needs to log in."""
        with tempfile.TemporaryFile() as stdin:
            stdin.write(program)
            stdin.seek(0)
            try:
                argv = shlex.split(self._command)
                child = subprocess.Popen(
                    argv, env=own_environment(), stdin=stdin, stdout=subprocess.PIPE, stderr=stderr
                )
            except (OSError, ValueError) as error:
                raise UserError(f"{error}; give a command that starts a Python") from error
        with child:
            try:
                yield child
            finally:
                # srun and docker pass SIGTERM on to the other side, which they cannot with SIGKILL.
                child.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(5)
                child.kill()

    def _messages(
        self, connection: subprocess.Popen[bytes], marker: bytes, noise: IO[bytes]
    ) -> Iterator[_Message]:
        """A line without the marker, such as a login banner, goes to `noise`."""
        assert connection.stdout
        pending, deadline, size = bytearray(), math.inf, 0
        quiet_until, relayed = time.monotonic() + _QUIET_SECONDS, 0
        while not self._closed.is_set():
            if deadline == math.inf and time.monotonic() > quiet_until:
                # Such as srun's place in the queue, or an address at which to log in.
                said = os.pread(noise.fileno(), 1 << 16, relayed)
                relayed += len(said)
                sys.stderr.write(plain_text(said.decode(errors="replace")))
                sys.stderr.flush()
            if time.monotonic() > deadline:
                raise UserError(f"the other side has been silent for {_SILENT_SECONDS} s")
            if not select.select([connection.stdout], [], [], 0.1)[0]:
                continue
            if not (chunk := os.read(connection.stdout.fileno(), 1 << 20)):
                return
            if (size := size + len(chunk)) > LARGEST_RESULTS:
                raise UserError("the other side sent more than any results could hold")
            pending += chunk
            *lines, pending = pending.split(b"\n") if b"\n" in chunk else [pending]
            for line in filter(None, lines):
                if marker in line:
                    yield _decoded(bytes(line.partition(marker)[2]))
                    deadline = time.monotonic() + _SILENT_SECONDS
                else:
                    os.write(noise.fileno(), line[:1000] + b"\n")
        raise Cancelled


def _decoded(line: bytes) -> _Message:
    try:
        message = msgspec.json.decode(line, type=_Message)
        for _, result in message.results:
            validate(result)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise UserError(f"the other side sent a damaged result ({error})") from error
    return message


def _ended_early(
    connection: subprocess.Popen[bytes], said: IO[bytes], lost: int | None
) -> UserError:
    with contextlib.suppress(subprocess.TimeoutExpired):
        connection.wait(5)
    if lost is None:
        what = (
            f"it ended with status {connection.returncode} before a Python answered. It must "
            "start Python 3.10 or later and pass on its standard input"
        )
    else:
        what = f"the connection was lost with {counted(lost, 'snippet')} still to run; try again"
    said.seek(max(said.seek(0, os.SEEK_END) - 2000, 0))
    lines = plain_text(said.read().decode(errors="replace")).strip().splitlines()[-5:]
    return UserError("\n  | ".join([what, *lines]))
