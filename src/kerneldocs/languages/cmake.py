"""A CMake project: configured, built in Release, and its executable run."""

import contextlib
import json
import os
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from kerneldocs.languages import cmake_packages
from kerneldocs.languages.cuda import GUARD, GUARD_LINKER_OPTION
from kerneldocs.languages.language import SCRIPTS, Language
from kerneldocs.languages.references import References
from kerneldocs.languages.workspace import Workspace, compiler_result, program_result, unsupported
from kerneldocs.model.errors import Unavailable, UserError
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program, Source
from kerneldocs.model.result import Origin, Result
from kerneldocs.system import nvidia
from kerneldocs.system.compiler import file_fingerprint, required_compiler

# Our CMake script writes this file if the project enables the CUDA language.
_USES_CUDA = "uses-cuda"
_RELEASE = "-DCMAKE_BUILD_TYPE=Release"
# CMake's file API, which says what was built where.
_API = Path(".cmake/api/v1")

_NO_TOOL = re.compile(
    r"No CMAKE_\w+_COMPILER could be found|Failed to find nvcc"
    r"|CMake was unable to find a build program|CMake \S+ or higher is required"
)
# CMake asks the card for its architecture.
_NO_NATIVE = re.compile(r'CUDA_ARCHITECTURES is set to "native", but no')
_NEEDS_GPU = replace(
    unsupported(Origin("cpu"), ["CUDA in a CMake project"], needs_gpu=True),
    gpu_libraries=frozenset({"cuda"}),
)


class CMake(Language):
    name = "cmake"
    other_suffixes = ("CMakeLists.txt", ".cmake")
    is_compiled = True

    def references(self, source: Source, program: Program) -> References:
        libraries = (
            {"cuda"} if source == program.main and cmake_packages.enables_cuda(program) else ()
        )
        return replace(super().references(source, program), gpu_libraries=frozenset(libraries))

    def command(self, program: Program) -> str:
        steps = (
            ["cmake", "-B", "build", _RELEASE, *program.flags],
            ["cmake", "--build", "build", "--config", "Release"],
            [f"build/{_target_name(program)}", *program.args],
        )
        return " && ".join(map(shlex.join, steps))

    def toolchain(self, job: Job) -> str:
        tools = [file_fingerprint(_cmake()), required_compiler().fingerprint]
        if job.target == "gpu" and job.program.gpu_libraries:
            tools.append(file_fingerprint(nvidia.working_nvcc(nvidia.card())[0]))
        return " ".join([*tools, cmake_packages.fingerprint(job.program)])

    def run(self, job: Job, workspace: Workspace) -> Result:
        program, build = job.program, workspace.build
        (build / _API / "query").mkdir(parents=True)
        (build / _API / "query" / "codemodel-v2").touch()
        workspace = replace(workspace, environment=_with_nvcc(workspace))
        step = workspace.compile([_cmake(), "-S", ".", "-B", build, *_settings(), *program.flags])
        if step.ok:
            # Ninja would delete the compiler's lists of dependencies.
            keep = ["--", "-d", "keepdepfile"] if (build / "build.ninja").exists() else []
            step = workspace.compile([_cmake(), "--build", build, "--config", "Release", *keep])
        elif not workspace.card and _NO_NATIVE.search(" ".join(step.stderr.split())):
            return _NEEDS_GPU
        else:
            _refuse_if_unavailable(step.stderr)
        if not step.ok:
            # With make, stdout holds only progress; Ninja puts the compiler's messages there.
            messages = step.stderr or step.stdout
            return compiler_result(Origin("cpu"), replace(step, stdout="", stderr=messages))

        origin = workspace.origin
        packages = cmake_packages.describe(program, build, on_gpu=origin.is_gpu)
        origin = replace(origin, detail=", ".join(filter(None, (origin.detail, packages))))
        result = program_result(origin, workspace.execute_built(_executable(workspace), program))
        if not (build / _USES_CUDA).exists():
            return result
        if result.failure and not origin.is_gpu:
            return _NEEDS_GPU
        return replace(result, gpu_libraries=frozenset({"cuda"}))


def _with_nvcc(workspace: Workspace) -> dict[str, str]:
    """Lead CMake to the nvcc and the architecture that a cuda snippet would get."""
    variables = {}
    with contextlib.suppress(Unavailable):
        variables["CUDACXX"] = str(nvidia.nvcc())
        folders = nvidia.wheel_library_folders(nvidia.nvcc(), workspace.build)
        for name in ("LIBRARY_PATH", "LD_LIBRARY_PATH") if folders else ():
            inherited = workspace.environment.get(name)
            variables[name] = os.pathsep.join(filter(None, (inherited, *map(str, folders))))
        if card := workspace.card:
            only_machine_code = "-real" if nvidia.is_newer_than_driver(card) else ""
            variables["CUDAARCHS"] = card.architecture.removeprefix("sm_") + only_machine_code
    chosen = {name: value for name, value in workspace.environment.items() if "CUDA" in name}
    return {**workspace.environment, **variables, **chosen}


def _cmake() -> str:
    if path := shutil.which("cmake"):
        return path
    raise Unavailable("CMake is not installed; get version 3.19 or later")


def _settings() -> list[str]:
    compiler = required_compiler()
    settings = [
        "--no-warn-unused-cli",
        _RELEASE,
        f"-DCMAKE_PROJECT_INCLUDE={SCRIPTS / 'project_hook.cmake'}",
        f"-DKERNELDOCS_GUARD={GUARD}",
        f"-DKERNELDOCS_GUARD_LINKER_OPTION={GUARD_LINKER_OPTION}",
        f"-DCMAKE_CXX_COMPILER={';'.join(compiler.cxx)}",
    ]
    # Beside g++ or clang, CMake finds a C compiler by itself.
    if compiler.family == "zig":
        settings.append(f"-DCMAKE_C_COMPILER={';'.join(compiler.c)}")
    if not shutil.which("make") and shutil.which("ninja"):
        settings.append("-GNinja")
    return settings


def _refuse_if_unavailable(messages: str) -> None:
    """Only the first error counts: a warning about an optional package hides no real fault."""
    first = re.search(r"^CMake Error.*?(?=^CMake (?:Error|Warning)|\Z)", messages, re.M | re.S)
    error = " ".join(first[0].split()) if first else ""
    if package := cmake_packages.missing(error):
        raise Unavailable(
            f"CMake cannot find {package}; install it and add its folder to CMAKE_PREFIX_PATH"
        )
    if tool := _NO_TOOL.search(error):
        raise Unavailable(f"a tool that the project needs is missing: {tool[0]}")


def _executable(workspace: Workspace) -> Path:
    """The project's only executable, or the one that is built from the main file."""
    reply = workspace.build / _API / "reply"

    def read(name: str) -> Any:
        return json.loads((reply / name).read_bytes())

    configurations = read(next(reply.glob("codemodel-v2-*.json")).name)["configurations"]
    release = next((c for c in configurations if c["name"] == "Release"), configurations[0])
    targets = [read(target["jsonFile"]) for target in release["targets"]]
    programs = [target for target in targets if target["type"] == "EXECUTABLE"]
    of_main = [p for p in programs if any(s["path"] == workspace.main for s in p["sources"])]
    if len(chosen := of_main or programs) != 1:
        names = ", ".join(target["name"] for target in programs) or "none"
        raise UserError(
            f"the project must build one executable from {workspace.main}, and it builds: {names}"
        )
    return workspace.build / str(chosen[0]["artifacts"][0]["path"])


def _target_name(program: Program) -> str:
    """Read from the text, because a page shows the command also where CMake cannot run."""
    code = cmake_packages.cmake_code(program).replace('"', "")
    values = dict(re.findall(r"\bset\s*\(\s*(\w+)\s+([^\s)]+)\s*\)", code, re.I))
    if project := re.search(r"\bproject\s*\(\s*([^\s)]+)", code, re.I):
        values["PROJECT_NAME"] = values["CMAKE_PROJECT_NAME"] = project[1]
    targets = re.findall(r"add_executable\s*\(\s*([^\s)]+)([^)]*)", code, re.I)
    of_main = [name for name, files in targets if program.main_name in files.split()]
    name = str(of_main[0] if of_main else targets[0][0] if targets else "PROGRAM")
    # Twice, for a project that is itself named by a variable.
    for _ in range(2):
        name = re.sub(r"\$\{(\w+)\}", lambda match: values.get(match[1], "PROGRAM"), name)
    return name
