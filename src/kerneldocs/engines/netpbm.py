"""Turns the PGM and PPM pictures of a result into PNG, which browsers can show."""

import io
from dataclasses import replace

from kerneldocs.languages.images import NETPBM
from kerneldocs.model.errors import UserError
from kerneldocs.model.mime import image_bytes, image_content
from kerneldocs.model.result import Output, Result


def with_png(result: Result) -> Result:
    parts = ((_as_png(o) if o.media_type == NETPBM else o for o in part) for part in result.parts)
    return replace(result, parts=tuple(map(tuple, parts)))


def _as_png(picture: Output) -> Output:
    from PIL import Image  # It is slow to import.

    data, png = image_bytes(picture), io.BytesIO()
    try:
        image = Image.open(io.BytesIO(data), formats=["PPM"])
        codec, _, start, arguments = image.tile[0]
        # Pillow would cut such a value down to the maximum.
        if codec == "ppm" and isinstance(arguments, tuple) and max(data[start:]) > arguments[-1]:
            raise ValueError(f"a value is above the header's maximum, {arguments[-1]}")
        grey = image.point(lambda level: level / 257 + 0.5) if image.mode == "I" else None
        (grey.convert("L") if grey else image).save(png, "PNG")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        why = str(error).partition(" <")[0]
        raise UserError(
            f"its image {picture.name} cannot be shown ({why}); write as many values as its "
            "header promises, from 0 to its maximum"
        ) from error
    content = image_content("image/png", png.getvalue())
    return replace(picture, media_type="image/png", content=content)
