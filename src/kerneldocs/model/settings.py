"""A site's settings, free of the MkDocs objects that they come from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from kerneldocs.model.errors import UserError

Device = Literal["auto", "gpu", "cpu"]
DEVICES: tuple[Device, ...] = get_args(Device)
Owed = Literal["fail", "allow"]
OWED: tuple[Owed, ...] = get_args(Owed)
_Choice = TypeVar("_Choice", bound=str)


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def chosen_device(otherwise: Device) -> Device:
    return overridden("KERNELDOCS_DEVICE", DEVICES, otherwise)


def overridden(variable: str, choices: tuple[_Choice, ...], otherwise: _Choice) -> _Choice:
    chosen = os.environ.get(variable, "").strip().lower() or otherwise
    for choice in choices:
        if choice == chosen:
            return choice
    listed = f"{', '.join(choices[:-1])} or {choices[-1]}"
    raise UserError(f"{variable} is {chosen!r}; set it to {listed}")


@dataclass(frozen=True)
class Settings:
    # The folder of mkdocs.yml. Messages name files from here.
    root: Path
    snippets: Path
    docs: Path
    device: Device = "auto"
    timeout: float = 30
    # None for as many as the machine that runs them has cores.
    jobs: int | None = None
    # Megabytes of resident memory and of output for one snippet.
    memory: int = 4096
    output: int = 1
    # Names or patterns of further variables that snippets inherit.
    environment: tuple[str, ...] = ()
    # Whether a fence that has our options but no `run` is an error, or is left alone.
    requires_run: bool = True
    # The project's folders that go first on Python's module path.
    paths: tuple[Path, ...] = ()
    # Whether the `>>>` examples of rendered docstrings are snippets.
    runs_doctests: bool = False
    # Whether "Not run yet" is a note and a skip, or a warning and a failure.
    allows_owed: bool = False
    # Whether it has a plugin or an extension that may bring fences into a page.
    may_generate: bool = False
    # The file that gives front matter to all the pages of its folder.
    meta_file: str = ".meta.yml"
    # Zensical shows a notebook as it was saved.
    shows_saved_outputs: bool = False
    # The options of pymdownx.snippets, if the site uses it.
    includes: Mapping[str, Any] | None = field(default=None, compare=False)
    # A command that starts a Python on a machine with a GPU, or a Dask scheduler's address.
    via: str = field(default_factory=lambda: os.environ.get("KERNELDOCS_VIA", "").strip())
    dask: str = field(default_factory=lambda: os.environ.get("KERNELDOCS_DASK", "").strip())

    @property
    def requires_gpu(self) -> bool:
        """Whoever names a machine with a GPU never wants the emulator in its place."""
        return self.device == "gpu" or (self.device == "auto" and bool(self.via))

    @property
    def is_remote(self) -> bool:
        return bool(self.via or self.dask)

    @property
    def recordings(self) -> Path:
        return self.snippets / "recordings"

    @property
    def cache(self) -> Path:
        return self.root / ".cache" / "kerneldocs"

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()
