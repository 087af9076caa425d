"""A driver, an nvcc and libraries that only pretend, to test the GPU path with no card."""

import shutil
import subprocess
import sys
from pathlib import Path

from kerneldocs.system.compiler import find_compiler

LABEL = "Pretend Card, CUDA 12.9"
OUTPUT = "from the pretend card"
SOURCES = Path(__file__).with_name("pretend")

_NVCC = rf"""#!{sys.executable}
import pathlib, sys
if "--version" in sys.argv:
    sys.exit(print("Cuda compilation tools, release 12.9, V12.9.86"))
pathlib.Path(__file__).with_name("state").joinpath("arguments").write_text(" ".join(sys.argv[1:]))
program = pathlib.Path(sys.argv[sys.argv.index("-o") + 1])
program.write_text("#!/bin/sh\necho {OUTPUT}\n")
program.chmod(0o755)
"""


def pretend_card(folder, count=1):
    """The variables under which a child finds it."""
    (folder / "state").mkdir(parents=True)
    settings = f"-DCOUNT={count}", f'-DSTATE="{folder}/state"'
    build = "-shared", "-fPIC", SOURCES / "driver.c", "-o", folder / "libcuda.so.1"
    subprocess.run([*find_compiler().c, *settings, *build], check=True)
    for library in SOURCES.glob("*.py"):
        shutil.copy(library, folder)
    (folder / "nvcc").write_text(_NVCC)
    (folder / "nvcc").chmod(0o755)
    return {
        "LD_LIBRARY_PATH": str(folder),
        "PYTHONPATH": str(folder),
        "KERNELDOCS_NVCC": str(folder / "nvcc"),
        "CUDA_VISIBLE_DEVICES": ",".join(map(str, range(count))),
    }


def state_of(card, name):
    """A file of the card's. "contexts" and "imports-cupy" have a character for each."""
    return Path(card["LD_LIBRARY_PATH"], "state", name)
