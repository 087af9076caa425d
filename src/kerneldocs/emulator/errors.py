"""Why the emulator could not build a program."""

from collections.abc import Iterable

ADVICE = 'mark the snippet needs="gpu"'


class CompileFailure(Exception):
    """The compiler's messages, with paths relative to the program's folder."""

    def __init__(self, messages: str) -> None:
        super().__init__(messages)
        self.messages = messages


class CompileTimeout(CompileFailure):
    """The compiler ran out of time. To try the source another way would take as long again."""


class Unsupported(Exception):
    """The program uses what the emulator lacks."""

    def __init__(self, features: Iterable[str]) -> None:
        self.features = tuple(dict.fromkeys(features))
        super().__init__(self.features)

    def __str__(self) -> str:
        return f"the CPU emulator does not support {'; '.join(self.features)}: {ADVICE}"
