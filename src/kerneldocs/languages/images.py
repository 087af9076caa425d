"""Reads the pictures that a program wrote. It travels in a pack, and so uses no image library."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kerneldocs.model.errors import UserError
from kerneldocs.model.mime import SVG, image_content
from kerneldocs.model.result import Output, Result

_LARGEST_MEGABYTES = 32
# engines/netpbm.py converts this, on the machine that has Pillow.
NETPBM = "image/x-portable-anymap"
_SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}
_SIGNATURES |= dict.fromkeys((b"P2", b"P3", b"P5", b"P6"), NETPBM)


def written_times(names: Iterable[str], folder: Path) -> dict[str, int | None]:
    """Take these before the run, so that a file which was there already never passes for output."""
    return {n: (folder / n).stat().st_mtime_ns if (folder / n).is_file() else None for n in names}


def with_images(result: Result, before: dict[str, int | None], folder: Path) -> Result:
    *earlier, last = result.parts
    for name, time in () if result.failure else written_times(before, folder).items():
        if time in (None, before[name]):
            raise UserError(f"it wrote no file {name}; in image, name the file as the program does")
        if (folder / name).stat().st_size > _LARGEST_MEGABYTES << 20:
            raise UserError(f"its image {name} is over {_LARGEST_MEGABYTES} MB; make it smaller")
        data = (folder / name).read_bytes()
        kinds = (kind for start, kind in _SIGNATURES.items() if data.startswith(start))
        try:
            if (media_type := next(kinds, SVG)) == SVG and b"<svg" not in data[:4096]:
                raise ValueError("its format is unknown; write PNG, JPEG, SVG, PGM or PPM")
            last += (Output("image", "", media_type, image_content(media_type, data), name=name),)
        except ValueError as error:
            raise UserError(f"its image {name} cannot be shown: {error}") from error
    return replace(result, parts=(*earlier, last))
