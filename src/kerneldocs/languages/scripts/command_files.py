"""The first guess at the files and folders that a command line needs."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kerneldocs.system.project import Project

_WORD = re.compile(r"""[^\s'"`();|&<>=,:]+""")
_QUOTED = re.compile(r""""([^"\n]+)"|'([^'\n]+)'""")
_INCLUDE = re.compile(r"""^[ \t]*\#[ \t]*include[ \t]*["<]([^">\n]+)[">]""", re.M)
_C_FILE = re.compile(r"\.(?:cuh?|[ch](?:pp|xx)?|cc|hh|inl)$")
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
SCRIPT_NAMES = (*_MAKEFILES, ".mk", ".sh", ".bash")
# A path from the root or a home folder, or one that begins with a variable or a command's output.
_OUTSIDE = re.compile(r"""(?<![^\s'"=<>(])(?:/[\w.]|~)[^\s'"`();|&<>,:]*""")
_UNRESOLVED = re.compile(r"""(?:\$\w+|\$\{.*?\}|[)`])"?/[\w.$*]|\bcd(?: +/)? *(?:$|[;&)])""", re.M)


def named_paths(
    command: str, cwd: str, project: Project, copy: str = ""
) -> Iterator[tuple[str, bool]]:
    """What the command names, what its scripts and Makefiles name, and what its sources include.

    Paths are the project's, like `cwd`. Each comes with whether the command itself names it. A name
    counts from `cwd` and from each folder that is named, as after `cd` or `-I`. What a program has
    written to the scratch `copy` counts too.
    """
    folders, seen, words = [project.absolute(cwd)], set(), names_in(command)
    # Names, each with the folder of the file that has it.
    names = [(folders[0], name) for name in words]
    for home, name in names:  # which grows
        is_pattern = "*" in name or "?" in name
        for folder in dict.fromkeys([home, *folders]):
            file = os.path.normpath(os.path.join(folder, name))
            parent, pattern = os.path.split(file)
            is_listed = is_pattern and project.relative(parent)
            for each in sorted(glob.glob(pattern, root_dir=parent)) if is_listed else [pattern]:
                file = os.path.join(parent, each)
                # The folder that we stand in, or one above it, would bring all the project.
                if file in seen or f"{folders[0]}/".startswith(os.path.join(file, "")):
                    continue
                if not (path := project.relative(file)):
                    continue
                # To read an unchanged file there would count as the program's read.
                is_written = copy and _time(f"{copy}/{path}") not in (None, _time(file))
                if not os.path.exists(source := f"{copy}/{path}" if is_written else file):
                    continue
                seen.add(file)
                yield path, name in words
                if os.path.isdir(file):
                    folders += [] if is_pattern else [file]
                    names += [] if is_pattern else [(file, each) for each in _MAKEFILES]
                elif _C_FILE.search(file):
                    names += [(parent, header) for header in _INCLUDE.findall(text_in(source))]
                elif file.endswith(SCRIPT_NAMES):
                    names += [(parent, word) for word in names_in(text_in(source))]


def names_in(text: str) -> dict[str, None]:
    """The words of shell commands or of a Makefile that could name a file."""
    text = re.sub(r"(?m)^[ \t]*#.*", "", text)
    words = [re.sub(r"^-[IL]", "", word) for word in _WORD.findall(text)]
    words += ("".join(groups) for groups in _QUOTED.findall(text))
    if "make" in words:
        words += _MAKEFILES
    # A Makefile often names only the objects, and a pattern rule finds their sources.
    objects = [word[:-2] for word in words if word.endswith(".o")]
    words += (stem + suffix for stem in objects for suffix in (".cu", ".cpp", ".c"))
    return dict.fromkeys(word for word in words if word.strip("*?") and "\0" not in word)


def outside_files(text: str, scratch: str) -> Iterable[tuple[str, str]]:
    """A record for each absolute path in the text. It is "unknown" unless it names one file."""
    text = os.path.expandvars(text)
    paths = (os.path.normpath(os.path.expanduser(word)) for word in _OUTSIDE.findall(text))
    for path in (path for path in paths if not f"{path}/".startswith(scratch)):
        is_many = os.path.isdir(path) or re.search(r"[*?{[$%]", path)
        yield ("unknown", "") if is_many else ("data", path)
    if _UNRESOLVED.search(text):
        yield "unknown", ""


def _time(file: str) -> int | None:
    return os.stat(file).st_mtime_ns if os.path.isfile(file) else None


def text_in(file: str) -> str:
    is_readable = os.path.isfile(file) and os.access(file, os.R_OK)
    return Path(file).read_text("utf-8", "replace") if is_readable else ""
