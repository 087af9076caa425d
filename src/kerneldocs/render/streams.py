"""What a page shows of stderr."""

import re
from collections.abc import Iterable
from dataclasses import replace

from kerneldocs.model.result import Output
from kerneldocs.system.terminal import plain_text

# A warning quotes its line, in which a session has wrapped the last expression.
_ECHOED = re.compile(r"^  displayhook\((.*?)\)?(\s+#.*)?$", re.M)


def with_stderr(outputs: Iterable[Output], *, is_shown: bool) -> list[Output]:
    """Stderr as a terminal would leave it. Where none is left, the text around it is joined."""
    shown: list[Output] = []
    is_gap = False
    for output in outputs:
        if output.kind == "stderr":
            text = _ECHOED.sub(r"  \1\2", plain_text(output.text)) if is_shown else ""
            shown += [replace(output, text=text)] if text.strip() else []
            is_gap = not text.strip()
            continue
        is_printed = output == Output("text", output.text, step=output.step)
        if is_gap and is_printed and shown and replace(shown[-1], text=output.text) == output:
            output = replace(output, text=shown.pop().text + output.text)
        shown.append(output)
        is_gap = False
    return shown
