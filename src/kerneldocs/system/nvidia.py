"""Finds NVIDIA's driver, cards and compiler."""

import ctypes
import functools
import hashlib
import importlib.util
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from kerneldocs.model.errors import NoCard, Unavailable, UserError
from kerneldocs.model.result import Origin
from kerneldocs.system.compiler import file_fingerprint
from kerneldocs.system.process import COMPILE_LIMITS, Limits, own_environment, run_process
from kerneldocs.system.storage import build_once

# CUdevice_attribute, from cuda.h.
_COMPUTE_MODE, _CAPABILITY_MAJOR, _CAPABILITY_MINOR = 20, 75, 76
# CUcomputemode.
_PROHIBITED, _EXCLUSIVE_PROCESS = 2, 3


@dataclass(frozen=True)
class Card:
    name: str
    # As in "sm_90".
    architecture: str
    # The newest CUDA that the driver runs.
    driver_version: str
    # What selects it in CUDA_VISIBLE_DEVICES.
    selector: str = "0"
    # The same for every process, whichever cards it sees.
    uuid: str = ""
    compute_mode: int = 0

    @property
    def is_exclusive(self) -> bool:
        """Whether the driver lets only one process use it at a time."""
        return self.compute_mode == _EXCLUSIVE_PROCESS

    def origin(self, cuda_version: str | None = None) -> Origin:
        return Origin("gpu", f"{self.name}, CUDA {cuda_version or self.driver_version}")


def version_text(number: int) -> str:
    """CUDA writes 13.0 as 13000."""
    return f"{number // 1000}.{number % 1000 // 10}"


def cards() -> tuple[Card, ...]:
    """The cards that CUDA_VISIBLE_DEVICES leaves. Raises Unavailable if none is usable."""
    found = _ask_driver()
    if isinstance(found, str):
        raise NoCard(found)
    if usable := tuple(each for each in found if each.compute_mode != _PROHIBITED):
        return usable
    raise Unavailable(
        f"the {found[0].name} is in the compute mode Prohibited, so no program may use it; "
        "its administrator can change that with `nvidia-smi -c DEFAULT`"
    )


def card() -> Card:
    return cards()[0]


def card_count() -> int:
    try:
        return len(cards())
    except Unavailable:
        return 0


@functools.cache
def _ask_driver() -> tuple[Card, ...] | str:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "there is no NVIDIA driver"

    def call(function: str, *arguments: object) -> None:
        if hasattr(driver, function) and (error := getattr(driver, function)(*arguments)):
            raise OSError(f"the NVIDIA driver offers no card (CUDA error {error})")

    count, device, major, minor, version = (ctypes.c_int(1) for _ in range(5))
    mode = ctypes.c_int(0)
    name, uuid = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
    visible = [word.strip() for word in os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")]
    found = []
    try:
        call("cuInit", 0)
        call("cuDriverGetVersion", ctypes.byref(version))
        call("cuDeviceGetCount", ctypes.byref(count))
        for number in range(count.value):
            call("cuDeviceGet", ctypes.byref(device), number)
            call("cuDeviceGetName", name, len(name), device)
            call("cuDeviceGetUuid_v2", uuid, device)
            call("cuDeviceGetAttribute", ctypes.byref(major), _CAPABILITY_MAJOR, device)
            call("cuDeviceGetAttribute", ctypes.byref(minor), _CAPABILITY_MINOR, device)
            call("cuDeviceGetAttribute", ctypes.byref(mode), _COMPUTE_MODE, device)
            selector = "".join(visible[number : number + 1]) or str(number)
            identity = uuid.raw.hex() if any(uuid.raw) else selector
            model = name.value.decode(), f"sm_{major.value}{minor.value}"
            found.append(Card(*model, version_text(version.value), selector, identity, mode.value))
    except OSError as error:
        return str(error)
    return tuple(found) or "the NVIDIA driver offers no card"


def wheel_toolkit() -> Path | None:
    """The folder into which NVIDIA's CUDA 13 wheels install."""
    spec = importlib.util.find_spec("nvidia")
    folders = (Path(place, "cu13") for place in (spec and spec.submodule_search_locations) or ())
    return next((folder for folder in folders if folder.is_dir()), None)


def wheel_library_folders(compiler: Path, scratch: Path) -> list[Path]:
    """Where a linker finds the libraries of the wheel's nvcc. Empty for any other nvcc."""
    toolkit = wheel_toolkit()
    if toolkit is None or not compiler.is_relative_to(toolkit):
        return []
    # The wheels have libcublas.so.13 and no libcublas.so, which is what -lcublas looks for.
    links = scratch / "nvidia-libraries"
    links.mkdir(exist_ok=True)
    for name, file in {f.name.partition(".")[0]: f for f in toolkit.glob("lib/*.so.*")}.items():
        (links / f"{name}.so").symlink_to(file)
    return [toolkit / "lib", links]


def nvcc() -> Path:
    """The one that KERNELDOCS_NVCC names, else the one on PATH, else the wheel's."""
    toolkit = wheel_toolkit()
    from_wheel = shutil.which("nvcc", path=toolkit / "bin") if toolkit else None
    chosen = os.environ.get("KERNELDOCS_NVCC")
    if not chosen:
        found = shutil.which("nvcc") or from_wheel
    elif not (found := from_wheel if chosen == "wheel" else shutil.which(chosen)):
        raise UserError(f"KERNELDOCS_NVCC is {chosen!r}, which is not installed; fix or unset it")
    if not found:
        raise Unavailable("there is no nvcc; install the CUDA toolkit or kerneldocs[cuda13]")
    return Path(found)


def nvcc_command(for_card: Card | None) -> tuple[str, ...]:
    """The start of an nvcc command. Unavailable if there is none that suits this card."""
    path = nvcc()
    command: tuple[str, ...] = (str(path),)
    if not shutil.which("gcc") and "NVCC_CCBIN" not in os.environ and shutil.which("clang++"):
        command += ("-ccbin", "clang++")
    if for_card and _numbers(for_card.driver_version)[0] < _numbers(nvcc_version(path))[0]:
        raise Unavailable(
            f"nvcc {nvcc_version(path)} is too new for the driver, which runs CUDA "
            f"{for_card.driver_version}; update the driver, or install that CUDA toolkit"
        )
    return command


def working_nvcc(for_card: Card | None) -> tuple[str, ...]:
    """As `nvcc_command`, but also Unavailable if it can build nothing here."""
    command = nvcc_command(for_card)
    if complaint := _complaint((*command, *(architecture_flags(for_card) if for_card else ()))):
        raise Unavailable(f"nvcc cannot build even an empty file here: {complaint}")
    return command


def architecture_flags(for_card: Card) -> list[str]:
    """A driver runs the machine code of a later minor version of CUDA, but not its PTX."""
    if is_newer_than_driver(for_card):
        number = for_card.architecture.removeprefix("sm_")
        return [f"-gencode=arch=compute_{number},code=sm_{number}"]
    return [f"-arch={for_card.architecture}"]


def is_newer_than_driver(for_card: Card) -> bool:
    return _numbers(nvcc_version(nvcc())) > _numbers(for_card.driver_version)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]


@functools.cache
def _complaint(command: tuple[str, ...]) -> str:
    """Why nvcc cannot build an empty file, or "". A success is cached, as it takes a second."""

    def build_empty_file(folder: Path) -> None:
        (folder / "empty.cu").touch()
        built = run_process([*command, "-c", "empty.cu", "-o", "empty.o"], folder, COMPILE_LIMITS)
        if not built.ok:
            said = " ".join(f"{built.stdout} {built.stderr}".split())[:400]
            raise Unavailable(built.stopped or said or "it failed")

    tools = filter(None, (command[0], shutil.which("gcc"), shutil.which("clang++")))
    settings = sorted(item for item in own_environment().items() if item[0].startswith("NVCC_"))
    key = repr((command, [file_fingerprint(tool) for tool in tools], settings))
    try:
        build_once(f"nvcc-checks/{hashlib.sha256(key.encode()).hexdigest()}", build_empty_file)
    except (Unavailable, OSError) as why:
        return str(why)
    return ""


@functools.cache
def nvcc_version(path: Path) -> str:
    answer = run_process([path, "--version"], Path.cwd(), Limits())
    release = re.search(r"release (\d+\.\d+)", answer.stdout)
    if release is None:
        raise Unavailable(f"{path} does not tell its version: {answer.stderr.strip()}")
    return release[1]
