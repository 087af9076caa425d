"""The two sides of the recordings that a merge has left in conflict, from git's index.

The text between conflict markers will not do: git has already merged the lines around them, which
can join one run's label to another's output.
"""

import os
import subprocess
from collections import defaultdict
from pathlib import Path

from kerneldocs.system.process import own_environment

_BASE = "1"


def conflicting_texts(folder: Path) -> dict[Path, list[str]]:
    """Ours and then theirs, by file. A side that has deleted the file is left out."""
    sides = defaultdict(list)
    listing = _git(folder, "ls-files", "--unmerged", "-z", "--", "*.toml")
    for entry in filter(None, os.fsdecode(listing).split("\0")):
        fields, _, name = entry.partition("\t")
        _, blob, stage = fields.split()
        if stage != _BASE:
            sides[folder / name].append(
                _git(folder, "cat-file", "blob", blob).decode("utf-8-sig", "replace")
            )
    return sides


def _git(folder: Path, *arguments: str) -> bytes:
    """Nothing where there is no git, or no repository."""
    try:
        command = ["git", *arguments]
        return subprocess.run(
            command, cwd=folder, env=own_environment(), capture_output=True
        ).stdout
    except OSError:
        return b""
