"""Converts between our outputs and Jupyter's, which hold one value for each media type."""

import base64
from collections.abc import Mapping
from typing import Any

from kerneldocs.model.result import Output

SVG = "image/svg+xml"
IMAGE_SUFFIXES = {
    SVG: ".svg", "image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif",
}  # fmt: skip
# Richest first, in nbconvert's order.
_MEDIA_TYPES = (
    "application/javascript", "text/html", "text/markdown", "image/svg+xml", "text/vnd.mermaid",
    "text/latex", "image/png", "image/jpeg", "image/gif",
)  # fmt: skip


def image_bytes(image: Output) -> bytes:
    """The image as its file holds it."""
    data = image.content.encode()
    return data if image.media_type == SVG else base64.b64decode(data)


def image_content(media_type: str, data: bytes) -> str:
    """The inverse of `image_bytes`."""
    return (data if media_type == SVG else base64.b64encode(data)).decode()


def from_jupyter(output: Mapping[str, Any]) -> Output | None:
    """None for an output that holds nothing."""
    if output["output_type"] == "stream":
        return Output("text" if output["name"] == "stdout" else "stderr", output["text"])
    if output["output_type"] == "error":
        return Output("text", f"{output['ename']}: {output['evalue']}\n")
    if not (data := output.get("data")):
        return None
    text = f"{data.get('text/plain', '')}\n"
    media_type = next((name for name in _MEDIA_TYPES if name in data), None)
    if media_type is None:
        return Output("text", text)
    if media_type not in IMAGE_SUFFIXES:
        return Output("html", text, media_type, data[media_type])
    size = output.get("metadata", {}).get(media_type, {})
    width, height = (size.get(side) for side in ("width", "height"))
    return Output("image", text, media_type, data[media_type], _pixels(width), _pixels(height))


def to_jupyter(output: Output) -> dict[str, Any]:
    if not output.media_type:
        name = "stdout" if output.kind == "text" else "stderr"
        return {"output_type": "stream", "name": name, "text": output.text}
    size = {"width": output.width, "height": output.height}
    size = {side: pixels for side, pixels in size.items() if pixels}
    return {
        "output_type": "display_data",
        "data": {"text/plain": output.text.rstrip("\n"), output.media_type: output.content},
        "metadata": {output.media_type: size} if size else {},
    }


def _pixels(length: object) -> int | None:
    return round(length) if isinstance(length, int | float) else None
