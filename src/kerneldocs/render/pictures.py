"""An image as a file of the site."""

import hashlib
import io
import re
from dataclasses import dataclass, field
from typing import ClassVar
from xml.etree.ElementTree import fromstring

from kerneldocs.model.errors import UserError
from kerneldocs.model.mime import IMAGE_SUFFIXES, SVG, image_bytes
from kerneldocs.model.result import Output

# A smaller image, such as a 16 × 16 tile, is enlarged to about this many pixels.
_SMALLEST = 256


@dataclass(frozen=True)
class Picture:
    kind: ClassVar[str] = "picture"
    data: bytes = field(repr=False)
    suffix: str
    alt: str
    width: int | None = None
    height: int | None = None
    is_enlarged: bool = False

    @property
    def path(self) -> str:
        """Under the site's folder for our files. The same picture keeps its address."""
        return f"images/{hashlib.sha256(self.data).hexdigest()[:16]}{self.suffix}"


def picture_of(image: Output, alt: str | None) -> Picture:
    alt = alt or (
        f"{image.name}, written by the code" if image.name else "Figure drawn by the code"
    )
    suffix = IMAGE_SUFFIXES[image.media_type]
    try:
        if image.media_type == SVG:
            return Picture(_standalone(image.content), suffix, alt, image.width, image.height)
        data = image_bytes(image)
        if image.width and image.height:
            return Picture(data, suffix, alt, image.width, image.height)
        width, height = _size(data)
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(
            f"its picture {image.name or alt!r} is damaged; write all of the file, and close it"
        ) from error
    scale = max(_SMALLEST // max(width, height), 1)
    return Picture(data, suffix, alt, width * scale, height * scale, is_enlarged=scale > 1)


def _size(data: bytes) -> tuple[int, int]:
    from PIL import Image  # It is slow to import.

    try:
        with Image.open(io.BytesIO(data)) as image:
            image.verify()
            return image.size
    except Image.DecompressionBombError as error:
        raise UserError("its picture has too many pixels for a page; make it smaller") from error


def _standalone(svg: str) -> bytes:
    """A browser shows an SVG file only if it is well-formed XML and names its namespace."""
    svg = re.sub(r"<svg\b(?![^>]*\sxmlns=)", '<svg xmlns="http://www.w3.org/2000/svg"', svg).strip()
    fromstring(svg)
    return svg.encode()
