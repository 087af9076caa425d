"""Converts between our outputs and Jupyter's, which hold one value for each media type."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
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
# Those that a fence shows. It runs no script, unlike a notebook's page.
_STATIC = ("text/html", "text/markdown", *IMAGE_SUFFIXES)
_UNSEEN = re.compile(r"<(script|style|noscript|svg)\b.*?</\1\s*>|<!--.*?-->", re.S | re.I)
_TAG = re.compile(r"<(?!hr\b)[^<>]*>", re.I)
_FRAME = re.compile(r"<(?:iframe|canvas|video|audio|embed|object)\b", re.I)
# What a script is to fill or to replace.
_PLACEHOLDER = re.compile(r"<(div|span)\b[^<>]*\bid=[^<>]*>\s*</\1>|>[^<>]*\bloading\b", re.I)


def image_bytes(image: Output) -> bytes:
    """The image as its file holds it."""
    data = image.content.encode()
    return data if image.media_type == SVG else base64.b64decode(data)


def image_content(media_type: str, data: bytes) -> str:
    """The inverse of `image_bytes`."""
    return (data if media_type == SVG else base64.b64encode(data)).decode()


def from_jupyter(output: Mapping[str, Any], kinds: Sequence[str] = _MEDIA_TYPES) -> Output | None:
    """Its form is the first of `kinds` that it has. None for an output that holds nothing."""
    if output["output_type"] == "stream":
        return Output("text" if output["name"] == "stdout" else "stderr", output["text"])
    if output["output_type"] == "error":
        return Output("text", f"{output['ename']}: {output['evalue']}\n")
    if not (data := output.get("data")):
        return None
    media_type = next((name for name in kinds if isinstance(data.get(name), str)), "")
    metadata = output.get("metadata", {})
    further = {name: data[name] for name in data if name not in (media_type, "text/plain")}
    bundle = json.dumps({"data": further, "metadata": metadata}) if further else ""
    shown = Output("text", f"{data.get('text/plain', '')}\n", bundle=bundle)
    if not media_type:
        return shown
    shown = replace(shown, kind="html", media_type=media_type, content=data[media_type])
    if media_type not in IMAGE_SUFFIXES:
        return shown
    width, height = (_pixels(metadata.get(media_type, {}).get(s)) for s in ("width", "height"))
    return replace(shown, kind="image", width=width, height=height)


def to_jupyter(output: Output) -> dict[str, Any]:
    if not (output.media_type or output.bundle):
        name = "stdout" if output.kind == "text" else "stderr"
        return {"output_type": "stream", "name": name, "text": output.text}
    data, metadata = further_forms(output.bundle)
    data["text/plain"] = output.text.rstrip("\n")
    if output.media_type:
        data[output.media_type] = output.content
    size = {"width": output.width, "height": output.height}
    if size := {side: pixels for side, pixels in size.items() if pixels}:
        metadata[output.media_type] = size
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def further_forms(bundle: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and the metadata in an output's bundle. Raises ValueError if that is damaged."""
    match json.loads(bundle or '{"data": {}, "metadata": {}}'):
        case {"data": dict(data), "metadata": dict(metadata)}:
            return data, metadata
    raise ValueError("an output has a damaged bundle")


def without_scripts(output: Output) -> Output:
    """The same object in its richest form that needs no script, at worst as text."""
    if output.kind != "html" or (output.media_type in _STATIC and not _needs_script(output)):
        return output
    kinds = [kind for kind in _STATIC if kind != output.media_type]
    form = from_jupyter(to_jupyter(output), kinds)
    assert form
    return replace(without_scripts(form), step=output.step)


def _needs_script(output: Output) -> bool:
    """Whether its HTML shows nothing, or only a stand-in, once scripts and frames are removed."""
    if output.media_type != "text/html":
        return False
    seen = _UNSEEN.sub("", output.content)
    if re.search(r"<(?:img|table)\b", seen, re.I):
        return False
    is_filled_later = "<script" in output.content.lower() and _PLACEHOLDER.search(f">{seen}")
    return bool(is_filled_later or _FRAME.search(seen) or not _TAG.sub("", seen).strip())


def _pixels(length: object) -> int | None:
    return round(length) if isinstance(length, int | float) else None
