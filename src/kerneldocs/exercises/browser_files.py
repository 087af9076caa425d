"""The compiler, the WASI shim, the editor and the emulator for WebAssembly, in the user's cache."""

import gzip
import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from kerneldocs.emulator import INCLUDE, PACKAGE
from kerneldocs.exercises.program import GRADER, HEADERS
from kerneldocs.system.process import MEGABYTE, Limits, own_environment, run_process
from kerneldocs.system.storage import build_once

SCRIPTS = Path(__file__).parents[1] / "assets" / "exercise"
_NPM = Path(__file__).with_name("npm")
_LIMITS = Limits(seconds=900, output_bytes=16 * MEGABYTE)

_NPM_OPTIONS = (
    "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline",
    # With its own pauses between retries, npm takes minutes to notice that there is no network.
    "--fetch-retries=3", "--fetch-retry-mintimeout=500", "--fetch-retry-factor=2",
    "--fetch-timeout=60000",
)  # fmt: skip
_CLANG_FILES = ("llvm.core.wasm", "llvm-resources.tar")
# Each is bundled with all that it imports, and served under the same name.
_BUNDLES = ("vendor/editor/index.js", "vendor/editor/layout.css", "vendor/wasi/index.js")
_NPM_PROJECT = ("package.json", "package-lock.json", *_BUNDLES)


class NoBrowserFiles(Exception):
    """Says why the files cannot be had here."""


@dataclass(frozen=True)
class BrowserFiles:
    # The two folders to serve, beside the scripts of assets/exercise.
    vendor: Path
    emulator: Path
    # Each changes with its folder.
    version: str
    emulator_version: str
    # Of the compiler as it is served.
    download_bytes: int


def browser_files() -> BrowserFiles:
    """Installs and builds what the cache lacks."""
    version = _digest([_NPM / name for name in (*_NPM_PROJECT, "clang-notice.txt")], *_CLANG_FILES)
    emulator_version = _digest(_emulator_inputs().values(), version)
    try:
        vendor = build_once(f"browser/vendor-{version}", _install_packages)
        build = partial(_build_emulator, vendor)
        emulator = build_once(f"browser/emulator-{emulator_version}", build)
    except OSError as error:
        raise NoBrowserFiles(f"the browser's compiler could not be stored ({error})") from None
    size = sum(path.stat().st_size for path in vendor.glob("clang/*.gz"))
    return BrowserFiles(vendor, emulator, version, emulator_version, size)


def _digest(files: Iterable[Path], *names: str) -> str:
    contents = [path.read_bytes() for path in files]
    return hashlib.sha256(b"\0".join([*contents, *map(str.encode, names)])).hexdigest()[:16]


def _run(program: str, arguments: Sequence[str | Path], folder: Path, purpose: str) -> None:
    path = shutil.which(program)
    if path is None:
        raise NoBrowserFiles(f"{program} is not installed (it comes with Node.js)")
    # The whole environment, since it may hold npm's registry and proxy. No package's code gets it.
    variables = own_environment() if program == "npm" else None
    finished = run_process([path, *arguments], folder, _LIMITS, variables)
    if not finished.ok:
        errors = [line for line in finished.stderr.splitlines() if "err" in line.lower()]
        reason = finished.stopped or next(iter(errors), f"status {finished.exit_code}")
        raise NoBrowserFiles(f"{program} could not {purpose} ({reason.strip()})")


def _install_packages(vendor: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="kerneldocs-") as scratch:
        project = Path(scratch)
        _copy_files({name: _NPM / name for name in _NPM_PROJECT}, project)
        _run("npm", ["ci", *_NPM_OPTIONS], project, "install the browser's compiler")
        esbuild = ["node_modules/esbuild-wasm/bin/esbuild", "--bundle", "--format=esm", "--minify"]
        _run("node", [*esbuild, f"--outdir={vendor}", *_BUNDLES], project, "bundle the editor")
        _copy_compiler_and_licences(project / "node_modules", vendor)


def _copy_compiler_and_licences(modules: Path, vendor: Path) -> None:
    shim, editor = modules / "@bjorn3/browser_wasi_shim", modules / "prism-code-editor"
    (vendor / "clang").mkdir()
    for name in _CLANG_FILES:
        # Static hosts refuse files over 25 MB, and few of them compress WebAssembly.
        data = (modules / "@yowasp/clang/gen" / name).read_bytes()
        (vendor / f"clang/{name}.gz").write_bytes(gzip.compress(data, compresslevel=6, mtime=0))
    for source, target in (
        (_NPM / "clang-notice.txt", "clang/LICENSE.txt"),
        (shim / "LICENSE-APACHE", "clang/LICENSE-APACHE"),
        (shim / "LICENSE-MIT", "wasi/LICENSE.txt"),
        (editor / "LICENSE", "editor/LICENSE.txt"),
    ):
        shutil.copyfile(source, vendor / target)


def _build_emulator(vendor: Path, folder: Path) -> None:
    """Under Node.js, with the browser's own scripts, in a folder laid out as on the site."""
    with tempfile.TemporaryDirectory(prefix="kerneldocs-") as scratch:
        stage = Path(scratch)
        (stage / "package.json").write_text('{"type": "module"}')
        shutil.copytree(vendor, stage / "vendor")
        _copy_files(_emulator_inputs(), stage)
        _run("node", ["build-emulator.js"], stage, "build the emulator for the browser")
        shutil.copytree(stage / "emulator", folder, dirs_exist_ok=True)


def _emulator_inputs() -> dict[str, Path]:
    inputs = {name: SCRIPTS / name for name in ("commands.js", "llvm.js", "rewrite.js")}
    inputs["build-emulator.js"] = _NPM / "build-emulator.js"
    for place, folder, pattern in (
        ("emulator", PACKAGE, "*.json"),
        ("include", INCLUDE, "**/*.*"),
        ("include/kd_cases", HEADERS, "*.h"),
        ("grader", GRADER, "*.*"),
        ("runtime", PACKAGE / "runtime", "*.*"),
        ("rewriter", PACKAGE / "rewriter", "*.*"),
    ):
        for path in sorted(folder.glob(pattern)):
            inputs[f"{place}/{path.relative_to(folder).as_posix()}"] = path
    return inputs


def _copy_files(sources: dict[str, Path], folder: Path) -> None:
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
