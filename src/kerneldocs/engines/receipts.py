"""A receipt lets a machine tell later whether a result that it computed still holds there.

It lists what the run read outside the project, with one digest of that and of the toolchain. The
machine that gets the result keeps it as opaque text, and hands it back to ask.
"""

import base64
import functools
import hashlib
import json
import zlib
from collections.abc import Iterable

from kerneldocs.model.result import Read
from kerneldocs.system.digests import UNKNOWN, Digests


class Receipts:
    def __init__(self, digests: Digests) -> None:
        self._digests = digests
        # Most snippets read the same files of their libraries.
        self._now = functools.cache(self._current_digests)

    def issue(self, toolchain: str, reads: Iterable[Read]) -> str:
        # The project's folder is a temporary one here, and the sender checks its files.
        project = f"{self._digests.project.root}/"
        outside = [r for r in reads if not (r.in_project or f"{r.path}/".startswith(project))]
        listing = zlib.compress(json.dumps([(read.path, read.kind) for read in outside]).encode())
        seal = _seal(toolchain, [read.digest for read in outside])
        return f"{seal} {base64.b64encode(listing).decode()}"

    def holds(self, toolchain: str, receipt: str) -> bool:
        seal, _, listing = receipt.partition(" ")
        digests = self._now(listing)
        return UNKNOWN not in digests and seal == _seal(toolchain, digests)

    def _current_digests(self, listing: str) -> list[str]:
        reads = json.loads(zlib.decompress(base64.b64decode(listing)))
        return [self._digests.of(path, kind) for path, kind in reads]


def _seal(toolchain: str, digests: list[str]) -> str:
    return hashlib.sha256(json.dumps([toolchain, digests]).encode()).hexdigest()
