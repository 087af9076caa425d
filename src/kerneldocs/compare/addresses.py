"""The addresses in Python's reprs, which differ in every run."""

import re

# Python's and IPython's own reprs. An author who types one may make up or cut the address.
_DEFAULT = (
    r"(?:\b(?:object|function)(?: \S+)? at |<\w+\.\S+ at (?=0x[\da-f]{6}))0x[\da-f.]+(?=[>,;])"
)
# Another repr may hold a real number, so it takes the length and alignment of a 64-bit pointer.
_POINTER = r"0x[\da-f]{8,15}[08]"
_IN_REPR = re.compile(rf"{_DEFAULT}|(?: at |(?:Pointer|Event) ){_POINTER}(?=[>,;:]| .*>)", re.I)
# NumPy's random generators have no angle brackets, as in "Generator(PCG64) at 0x7F3A5C2E1B40".
_GENERATOR = re.compile(rf"(?:Generator|RandomState)\(\w+\) at {_POINTER}\b", re.I)


def without_addresses(text: str) -> str:
    if "0x" not in text:
        return text
    text = _GENERATOR.sub(_masked, text)
    return re.sub("<.*", lambda rest: _IN_REPR.sub(_masked, rest[0]), text)


def _masked(match: re.Match[str]) -> str:
    return f"{match[0].rpartition('0x')[0]}0x..."
