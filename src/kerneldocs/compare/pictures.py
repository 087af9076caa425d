"""Whether the pictures of two results agree."""

import functools
import hashlib
import io
import math
import re
from pathlib import Path

from PIL import Image, ImageChops

from kerneldocs.model.mime import IMAGE_SUFFIXES, SVG, image_bytes
from kerneldocs.model.result import Output, Result
from kerneldocs.model.snippet import Snippet
from kerneldocs.system.storage import write_atomically

# A pixel differs when a channel is further off than this, of 255. Rounding stays below it.
_LEVELS = 8
# The share of pixels that may differ: some twenty of a figure's, fewer than one digit has.
_TOLERANCE = 2e-5
# Another Matplotlib moves the text and ticks of the same code a little, so thumbnails are compared.
# Between 3.9 and 3.11 they differed by up to 7 levels, and for a changed line by 37 or more.
_THUMBNAIL, _THUMBNAIL_LEVELS, _SIZE_TOLERANCE = (32, 32), 20, 0.05
_UNSEEN = re.compile(r"<!--.*?-->|<metadata\b.*?</metadata>", re.S)
# An id, which may be random, or a reference to one.
_ID = re.compile(r"""(\bid=["']|\bhref=["']\#|url\(\#)([^"')]*)""")
_DECIMAL = re.compile(r"(-?\d*\.\d+(?:e[-+]?\d+)?|(?<![\w#])-?\d+\b)")


def picture_difference(
    snippet: Snippet, old: Result, new: Result, names: tuple[str, str], keep: Path | None
) -> str | None:
    how = snippet.comparison
    tolerance = _TOLERANCE if how.image_tolerance is None else how.image_tolerance
    roughly = _matplotlib(old) != _matplotlib(new)
    before, after = ([o for o in snippet.outputs_in(r) if o.kind == "image"] for r in (old, new))
    for number, pair in enumerate(zip(before, after, strict=False), 1):
        if tolerance < 1 and (what := _difference(*pair, tolerance, roughly)):
            lines = [f"the picture {pair[1].name or number} differs: {what}"]
            if keep:
                lines += (f"  {n}: {_kept(p, keep)}" for n, p in zip(names, pair, strict=True))
            return "\n".join(lines)
    return None


def _difference(old: Output, new: Output, tolerance: float, roughly: bool) -> str | None:
    if old.content == new.content:
        return None
    if new.media_type == SVG:
        cause = ", perhaps only because Matplotlib's version has changed" if roughly else ""
        return (
            None if _same_svg(old.content, new.content) else f"it has other text or shapes{cause}"
        )
    try:
        first, second = map(_on_white, (old, new))
    except (OSError, ValueError, Image.DecompressionBombError):
        return "its file is damaged"
    sides = zip(first.size, second.size, strict=True)
    if not all(math.isclose(a, b, rel_tol=_SIZE_TOLERANCE if roughly else 0) for a, b in sides):
        return "it had {} × {} pixels, and has {} × {}".format(*first.size, *second.size)
    if roughly:
        first, second = (i.resize(_THUMBNAIL, Image.Resampling.BILINEAR) for i in (first, second))
    furthest = functools.reduce(ImageChops.lighter, ImageChops.difference(first, second).split())
    count = sum(furthest.histogram()[(_THUMBNAIL_LEVELS if roughly else _LEVELS) + 1 :])
    total = first.width * first.height
    if count <= tolerance * total:
        return None
    share = math.ceil(count / total * 1e4) / 1e4
    cells = "regions" if roughly else "pixels"
    return f'{count} of its {total} {cells} changed, which image_tolerance="{share:g}" would allow'


def _on_white(picture: Output) -> Image.Image:
    image = Image.open(io.BytesIO(image_bytes(picture)))
    # Pillow would clip 16 bits to 8, where a browser scales them.
    scaled = image.point(lambda level: level / 257) if image.mode == "I;16" else image
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, scaled.convert("RGBA")).convert("RGB")


def _same_svg(old: str, new: str) -> bool:
    """Only the numbers in attributes may be rounded differently."""
    svgs = [_with_numbered_ids(" ".join(_UNSEEN.sub("", svg).split())) for svg in (old, new)]
    first, second = map(_DECIMAL.split, svgs)
    numbers = zip(map(float, first[1::2]), map(float, second[1::2]), strict=True)
    return (
        re.sub("<[^>]*>", "|", svgs[0]) == re.sub("<[^>]*>", "|", svgs[1])
        and first[::2] == second[::2]
        and all(math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-4) for a, b in numbers)
    )


def _with_numbered_ids(svg: str) -> str:
    """Matplotlib draws a letter by a reference to its shape, so references must count."""
    numbers: dict[str, int] = {}
    return _ID.sub(lambda id: f"{id[1]}n{numbers.setdefault(id[2], len(numbers))}", svg)


def _matplotlib(result: Result) -> list[str]:
    return [package for package in result.packages if package.startswith("matplotlib ")]


def _kept(picture: Output, folder: Path) -> str:
    data = image_bytes(picture)
    file = folder / f"{hashlib.sha256(data).hexdigest()[:12]}{IMAGE_SUFFIXES[picture.media_type]}"
    try:
        write_atomically(file, data)
    except OSError as error:
        return f"cannot write {file}: {error.strerror}"
    return str(file)
