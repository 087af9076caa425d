"""A program: its files and how it is started. Everything here decides its output."""

import posixpath
from dataclasses import dataclass
from itertools import pairwise

# The route of a program that needs NVIDIA's commands but no card, as for `nvcc -ptx`. It goes to
# a machine with a GPU only if this one lacks them.
TOOLKIT = "toolkit"


@dataclass(frozen=True)
class Source:
    """One file of a program. Its path counts from the project's root."""

    path: str
    # With Unix line ends, no BOM and no region markers.
    text: str = ""
    # A data file has no text here.
    is_data: bool = False


@dataclass(frozen=True)
class Program:
    language: str
    # The main file comes first, then the files that it includes, imports or names.
    sources: tuple[Source, ...]
    # Where a reader would stand to build and run it.
    folder: str = ""
    flags: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    # Its routes to a GPU, as far as they are known before it runs: "cuda", "cupy", "numba",
    # a framework such as "torch", or TOOLKIT.
    gpu_libraries: frozenset[str] = frozenset()
    # The top-level names of the Python modules that its sources import.
    imports: frozenset[str] = frozenset()
    # The line of the main file at which each block or cell but the first starts.
    part_starts: tuple[int, ...] = ()
    # The pictures that it writes and a page shows, by their names from its folder.
    images: tuple[str, ...] = ()
    # In a transcript, the line at which each statement or command starts.
    step_starts: tuple[int, ...] = ()
    # The statements or cells, counted from 0, after whose exception the program goes on.
    may_raise: tuple[int, ...] = ()
    # Whether its main file is written in a page, and so is no file of the project.
    is_inline: bool = False
    # Whether its code may ask for a file's size, which no access time shows.
    reads_sizes: bool = False
    # What a shell runs in place of the main file's text, so that no pipe hides a crash.
    checked_script: str = ""

    @property
    def main(self) -> Source:
        return self.sources[0]

    @property
    def main_name(self) -> str:
        return self.name_of(self.main.path)

    @property
    def code(self) -> list[Source]:
        return [source for source in self.sources if not source.is_data]

    @property
    def parts(self) -> list[str]:
        """The main file's text, cut into a session's blocks or a notebook's cells."""
        return self._cut((1, *self.part_starts))

    @property
    def steps(self) -> list[str]:
        return self._cut(self.step_starts)

    def _cut(self, starts: tuple[int, ...]) -> list[str]:
        lines = [f"{line}\n" for line in self.main.text.split("\n")[:-1]]
        edges = (*(start - 1 for start in starts), len(lines))
        return ["".join(lines[start:end]) for start, end in pairwise(edges)]

    def name_of(self, path: str) -> str:
        """A project file's name as seen from the program's folder, as messages give it."""
        return posixpath.relpath(f"/{path}", f"/{self.folder}")

    def path_of(self, name: str) -> str:
        """The inverse of `name_of`."""
        return posixpath.normpath(posixpath.join(self.folder, name))
