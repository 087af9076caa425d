"""Measures kerneldocs and its peers in one run: python -m benchmarks [PART...]"""

import importlib
import os
import sys

PARTS = ("site", "remote", "gpu", "emulator", "browser")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main() -> int:
    parts = sys.argv[1:] or PARTS
    if not set(parts) <= set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    # An installed package has its bytecode, so a checkout must get to keep its own.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Work | kerneldocs | Held against | Ratio | Goal |\n|---|--:|---|--:|---|")
    missed = 0
    for part in parts:
        for row in importlib.import_module(f"benchmarks.{part}").measure():
            missed += not row.holds
            cells = (
                row.work,
                f"{figure(row.ours)} {row.unit}",
                f"{row.peer_name}: {figure(row.peer)} {row.unit}",
                figure(row.ratio),
                f"{row.bound} {row.goal:,g}{'' if row.holds else ', **missed**'}",
            )
            print(f"| {' | '.join(cells)} |", flush=True)
    return 1 if missed else 0


sys.exit(main())
