"""Packs the GPU benchmark into one file for a machine with no network and no kerneldocs.

    python -m benchmarks.bundle FILE [PYTHON_VERSION]

Over there, `python3 FILE` prints the rows. It uses that Python's CuPy, PyTorch and NumPy.
"""

import shutil
import subprocess
import sys
import tempfile
import zipapp
from pathlib import Path

HERE = Path(__file__).parent
# NumPy must be the one that the machine's CuPy has. The others are large, and no build loads them.
LEFT_OUT = ("numpy", "jedi", "debugpy")


def main(file: str, version: str = "{}.{}".format(*sys.version_info)) -> None:
    lock = ["--constraint", str(HERE.parent / "constraints/cuda13.txt")]
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wheels = folder / "wheels"
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", wheels, HERE.parent], check=True)
        target = ["--python-version", version, "--only-binary", ":all:", "--dest", wheels]
        wanted = [*wheels.iterdir(), "markdown-exec"]
        subprocess.run([*pip, "download", *lock, *target, *wanted], check=True)
        for package in LEFT_OUT:
            for wheel in wheels.glob(f"{package}-*"):
                wheel.unlink()
        (folder / "python-version").write_text(version)
        shutil.copytree(HERE, folder / "benchmarks", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(HERE / "unbundle.py", folder / "__main__.py")
        zipapp.create_archive(folder, file, compressed=True)
    print(f"wrote {file}; on the machine with the GPU, run: python{version} {Path(file).name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
