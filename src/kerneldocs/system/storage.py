"""Reading, writing and locking files, in ways that a kill or a second build cannot damage."""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from kerneldocs.model.errors import Location, UserError


def user_cache() -> Path:
    """The folder for what all of a user's sites share, such as the built emulator."""
    if chosen := os.environ.get("KERNELDOCS_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "kerneldocs")


def read_text(path: Path, name: str) -> str:
    """Decode a user's file as MkDocs decodes a page. `name` is what messages call it."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        where = Location(name, error.object[: error.start].count(b"\n") + 1)
        raise UserError(f"{name} is not UTF-8 text; save it as UTF-8", where) from error
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from error


def write_atomically(path: Path, data: bytes, *, durable: bool = False) -> None:
    """A reader sees the old file or the new one. With `durable`, also after a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, wait: bool = True, shared: bool = False) -> Iterator[None]:
    """Hold a lock in the user's cache against other threads and processes.

    Without `wait`, raise BlockingIOError if it is taken. Many may hold a `shared` lock at once.
    """
    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = held.enter_context(path.open("a"))
            kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
            fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError as error:
            raise UserError(
                f"cannot use the cache {user_cache()}: {error.strerror}; set KERNELDOCS_CACHE to "
                "a folder that you can write to"
            ) from error
        yield


def build_once(name: str, make: Callable[[Path], object]) -> Path:
    """Return the folder `name` of the user's cache, which `make` fills if it is not there yet.

    The folder appears whole or not at all. `name` must change with all that goes into it.
    """
    folder = user_cache() / name
    if folder.is_dir():
        return folder
    draft = folder.with_name(f"{folder.name}.draft")
    with locked(folder.with_name(f"{folder.name}.lock")):
        if not folder.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                make(draft)
                for file in filter(Path.is_file, draft.rglob("*")):
                    with file.open("rb") as made:
                        os.fsync(made.fileno())
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder
