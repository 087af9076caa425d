"""The start of a bundle: installs its wheels beside this Python's packages, and measures."""

import compileall
import subprocess
import sys
import sysconfig
import tempfile
import venv
import warnings
import zipfile
from pathlib import Path


def main(bundle: str) -> int:
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(bundle) as archive:
        version = archive.read("python-version").decode()
        if version != "{}.{}".format(*sys.version_info):
            sys.exit(f"this bundle is for Python {version}; make one for this Python's version")
        folder = Path(name)
        archive.extractall(folder)
        venv.create(folder / "venv", symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder / "venv")}))
        for file in (folder / "wheels").iterdir():
            with zipfile.ZipFile(file) as wheel:
                wheel.extractall(packages)
        warnings.simplefilter("ignore")
        compileall.compile_dir(packages, quiet=2)
        # With addsitedir, since packages such as numba-cuda have .pth files of their own.
        machines = [entry for entry in sys.path if entry.endswith("-packages")]
        lines = (f"import site; site.addsitedir({entry!r})\n" for entry in machines)
        (packages / "machine.pth").write_text("".join(lines))
        return subprocess.call([folder / "venv/bin/python", "-m", "benchmarks", "gpu"], cwd=folder)


if __name__ == "__main__":
    sys.exit(main(sys.argv[0]))
