"""One child process: its environment, its limits and its output."""

import atexit
import contextlib
import marshal
import os
import selectors
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from threading import Event, Lock
from typing import BinaryIO, Literal

MEGABYTE = 1024 * 1024

# All that a child inherits, so that a CI job's secrets stay out of a snippet's reach.
PASSED_VARIABLES = (
    "PATH", "HOME", "LANG", "LC_*", "TZ", "XDG_CACHE_HOME",
    "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "SDKROOT", "PYTHONPATH", "VIRTUAL_ENV",
    "CONDA_PREFIX", "CMAKE_PREFIX_PATH", "*_ROOT", "CUDA_*", "NVIDIA_*", "CUPY_*", "NUMBA_*",
    "NVCC", "NVCC_*", "CUDACXX", "CUDAARCHS", "CUDAHOSTCXX", "KERNELDOCS_CXX", "KERNELDOCS_CACHE",
    "TORCH_*", "PYTORCH_*", "TRITON_*", "JAX_*", "XLA_*",
)  # fmt: skip
_SECRET_WORDS = ("KEY", "TOKEN", "SECRET", "PASSWORD")
_POLL_SECONDS = 0.05

Limit = Literal["timeout", "memory", "output"]


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    output_bytes: int = 1 * MEGABYTE
    # Resident memory. Address space stays free, because CUDA reserves a great deal of it.
    memory_bytes: int = 4096 * MEGABYTE

    def describe(self, limit: Limit) -> str:
        return {
            "timeout": f"ran for more than {self.seconds:g} s",
            "memory": f"used more than {self.memory_bytes // MEGABYTE} MB of memory",
            "output": f"printed more than {self.output_bytes / MEGABYTE:g} MB",
        }[limit]


# Long, because zig builds its C++ library on first use.
COMPILE_LIMITS = Limits(seconds=300)


@dataclass(frozen=True)
class Finished:
    # Negative for a signal.
    exit_code: int
    stdout: str
    stderr: str
    # The limit that ended it, in words and by kind.
    stopped: str | None = None
    limit: Limit | None = None

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.stopped is None


class Cancelled(Exception):
    """The caller no longer wants the result."""


class Launcher:
    """Our end of a process that runs `launcher.serve`. It starts when it is first needed."""

    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self._command, self._environment = command, environment
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        # Only the process that started it may use it, and not a fork of that process.
        self._owner = 0

    def start(self) -> socket.socket:
        with self._lock:
            if self._owner != os.getpid() or not self._process or self._process.poll() is not None:
                self._channel, theirs = socket.socketpair()
                with theirs:
                    self._process = subprocess.Popen(
                        [*self._command, str(theirs.fileno())],
                        cwd="/",
                        env=self._environment,
                        stdin=subprocess.DEVNULL,
                        # Python decides at its start whether its streams can seek.
                        stdout=subprocess.PIPE,
                        stderr=subprocess.STDOUT,
                        pass_fds=[theirs.fileno()],
                        start_new_session=True,
                    )
                self._owner = os.getpid()
            return self._channel

    def close(self) -> None:
        if self._process and self._owner == os.getpid():
            self._channel.close()
            with self._process as process:
                process.kill()
            self._process = None


def own_environment() -> dict[str, str]:
    """A copy of our variables, which another thread may be changing, as pytest's does.

    `os.environ.copy()` then raises KeyError, and a child that is given no `env` fails to start.
    """
    return {name: value for name in os.environ if (value := os.environ.get(name)) is not None}


def child_environment(also: Iterable[str] = ()) -> dict[str, str]:
    """The variables that a child gets: the documented ones and those that `also` names."""
    extra = tuple(also)

    def passes(name: str, value: str) -> bool:
        if name == "NUMBA_ENABLE_CUDASIM":  # It would pass a simulated run off as a GPU's.
            return False
        if any(fnmatchcase(name, pattern) for pattern in extra):
            return True
        listed = any(fnmatchcase(name, pattern) for pattern in PASSED_VARIABLES)
        return (listed or _names_cmake_package(name, value)) and not any(
            word in name for word in _SECRET_WORDS
        )

    return {name: value for name, value in own_environment().items() if passes(name, value)}


def _names_cmake_package(variable: str, value: str) -> bool:
    """Most variables that end in _DIR are no business of a snippet's, and change often."""
    package = variable.removesuffix("_DIR")
    files = (f"{package}Config.cmake", f"{package.lower()}-config.cmake")
    return package != variable and any(os.path.isfile(os.path.join(value, file)) for file in files)


_LAUNCHER = Launcher(
    [sys.executable, "-I", "-S", Path(__file__).with_name("launcher.py")], child_environment()
)
atexit.register(_LAUNCHER.close)


def run_process(
    command: Sequence[str | Path],
    cwd: Path,
    limits: Limits,
    environment: Mapping[str, str] | None = None,
    *,
    cancel: Event | None = None,
    echo: BinaryIO | None = None,
    name: str | None = None,
    launcher: Launcher | None = None,
    turn: contextlib.AbstractContextManager[object] | None = None,
) -> Finished:
    """Run to the end or to a limit. Nothing that the program started outlives it.

    With `echo`, stdout also goes there as it comes. `name` is what the program finds in argv[0].
    `turn` is held while it runs.
    """
    request = (
        [name or str(command[0]), *map(str, command[1:])],
        str(command[0]),
        str(cwd.absolute()),
        dict(child_environment() if environment is None else environment),
        float(limits.seconds),
        limits.memory_bytes,
    )
    with contextlib.ExitStack() as ours:
        with contextlib.ExitStack() as theirs:
            control, far_end = socket.socketpair()
            ours.enter_context(control)
            sent = [theirs.enter_context(far_end).fileno()]
            pipes = []
            for _ in ("stdout", "stderr"):
                reading, writing = os.pipe()
                ours.callback(os.close, reading)
                theirs.callback(os.close, writing)
                pipes.append(reading)
                sent.insert(-1, writing)
            socket.send_fds((launcher or _LAUNCHER).start(), [b"."], sent)
        ours.enter_context(turn or contextlib.nullcontext())
        control.sendall(marshal.dumps(request))
        return _collect(control, pipes, limits, cancel, echo)


def _collect(
    control: socket.socket,
    pipes: list[int],
    limits: Limits,
    cancel: Event | None,
    echo: BinaryIO | None,
) -> Finished:
    """Read the output until the supervisor has answered and the pipes are empty."""
    captured = {descriptor: bytearray() for descriptor in (*pipes, control.fileno())}
    stdout, stderr, answer = captured.values()
    flooded = False
    with selectors.PollSelector() as selector:
        for descriptor in captured:
            selector.register(descriptor, selectors.EVENT_READ)
        while not flooded:
            if cancel and cancel.is_set():
                raise Cancelled
            is_running = control.fileno() in selector.get_map() and not answer
            ready = selector.select(_POLL_SECONDS if is_running else 0)
            if not ready and not is_running:
                break
            for key, _ in ready:
                if not (chunk := os.read(key.fd, 65536)):
                    selector.unregister(key.fd)
                captured[key.fd] += chunk
                if echo and key.fd == pipes[0]:
                    echo.write(chunk)
                    echo.flush()
            flooded = len(stdout) + len(stderr) > limits.output_bytes
    if flooded and not answer:
        control.shutdown(socket.SHUT_WR)
        answer += control.recv(4096)
    if not answer:
        raise OSError("the process that supervised it was killed")
    exit_code, reached = marshal.loads(answer)
    limit: Limit | None = "output" if flooded else reached
    out, err = (data[: limits.output_bytes].decode(errors="replace") for data in (stdout, stderr))
    return Finished(exit_code, out, err, limit and limits.describe(limit), limit)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that goes even if we are killed, which no `finally` survives."""
    folder = Path(tempfile.mkdtemp(prefix="kerneldocs-")).resolve()
    # The shell reads the end of its input when we die. The pause lets programs be ended first.
    with subprocess.Popen(
        ["/bin/sh", "-c", 'read -r _ || { sleep 0.2; rm -rf -- "$0"; }', folder],
        env=child_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            shell.communicate(None if folder.exists() else b"\n")
