"""`kerneldocs run` and `kerneldocs exec`."""

import sys
from pathlib import Path

from kerneldocs.find.options import Options
from kerneldocs.model.settings import Device, Settings
from kerneldocs.render.counts import counts_as_text
from kerneldocs.workflows.execute import execute
from kerneldocs.workflows.run import run_file


def run_and_report(
    file: Path, args: tuple[str, ...], flags: str, settings: Settings, *, checks: bool, counts: bool
) -> int:
    words = Options({"flags": flags}).words("flags")
    result = run_file(
        file, words, args, settings, checks=checks, counts=counts, echo=sys.stdout.buffer
    )
    sys.stdout.flush()
    said, failure = [result.stderr.rstrip("\n"), *map(str, result.findings)], result.failure
    if result.counts:
        said.append(counts_as_text(result.counts))
    if failure:
        advice = (
            '. On a page, mark the snippet needs="gpu"' if failure.kind == "unsupported" else ""
        )
        said.append(f"{file}: it {failure.reason}{advice}")
    if not failure or failure.kind not in ("compile-error", "unsupported"):
        said.append(result.origin.label)
    print("\n".join(filter(None, said)), file=sys.stderr)
    return 1 if result.faults else 0


def execute_and_report(argv: tuple[str, ...], device: Device, *, checks: bool) -> int:
    result, status = execute(argv, device, checks=checks)
    said, origin = [*map(str, result.findings)], result.origin
    is_refused = result.failure is not None and result.failure.kind == "unsupported"
    if result.failure and is_refused:
        said.append(f"{argv[0]}: it {result.failure.reason}")
    elif origin.is_gpu and not result.gpu_libraries:
        # A program that was built earlier may have used the card unseen, or not at all.
        said.append(f"Ran with a GPU available: {origin.place}")
    else:
        said.append(origin.label)
    print("\n".join(said), file=sys.stderr)
    return status or int(is_refused or bool(result.findings))
