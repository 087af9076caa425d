"""The host compiler as the emulator uses it, and the things that it builds once."""

import functools
import hashlib
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from kerneldocs.emulator import INCLUDE, PACKAGE, digest
from kerneldocs.emulator.errors import CompileFailure, CompileTimeout
from kerneldocs.system.compiler import Compiler, required_compiler
from kerneldocs.system.process import COMPILE_LIMITS, child_environment, run_process
from kerneldocs.system.storage import build_once

IS_LINUX = sys.platform == "linux"
RUNTIME = PACKAGE / "runtime"
REWRITER = PACKAGE / "rewriter"
# For the emulator's own C++. They fail its tests but no user's build, as new compilers add more.
WARNINGS = ("-Wall", "-Wextra")
_RUNTIME_NAME = "libkerneldocs.so"
_STEPS_GCC = ("-fsanitize-coverage=trace-pc",)
_STEPS_CLANG = tuple(
    flag
    for setting in ("type=2", "trace-pc", "no-prune")
    for flag in ("-Xclang", f"-fsanitize-coverage-{setting}")
)


@dataclass(frozen=True)
class Toolchain:
    compiler: Compiler
    cancel: Event | None = None

    @property
    def is_gcc(self) -> bool:
        return self.compiler.family == "gcc"

    def compile(self, arguments: Sequence[str | Path], cwd: Path, scratch: Path) -> str:
        return self.run([*self.compiler.cxx, *arguments], cwd, scratch)

    def run(self, command: Sequence[str | Path], cwd: Path, scratch: Path) -> str:
        """Run one step of a build, and return its standard error."""
        # Messages get plain quotes, and a kill leaves no temporary file outside `scratch`.
        variables = {**child_environment(["ZIG_*"]), "LC_ALL": "C", "TMPDIR": str(scratch)}
        finished = run_process(command, cwd, COMPILE_LIMITS, variables, cancel=self.cancel)
        if finished.stopped:
            failure = CompileTimeout if finished.limit == "timeout" else CompileFailure
            raise failure(f"the compiler {finished.stopped}\n{finished.stderr[:2000]}")
        if not finished.ok:
            status = f"{Path(command[0]).name} ended with status {finished.exit_code}"
            raise CompileFailure(finished.stderr.strip() or status)
        return finished.stderr

    def hook_flags(self, *, counted: bool = False) -> list[str]:
        """Makes every load and store call the runtime. Optimizing would drop some of them.

        For counts, so does every branch, call and return.
        """
        settings = [f"tsan-instrument-func-entry-exit={counted:d}", "tsan-distinguish-volatile=1"]
        common = ["-O0", "-fno-omit-frame-pointer"]
        if counted:
            common += _STEPS_GCC if self.is_gcc else _STEPS_CLANG
        if self.is_gcc:
            builtins = [f"-fno-builtin-{name}" for name in ("memcpy", "memmove", "memset")]
            own = [*(f"--param={setting}" for setting in settings), *builtins, "-g1"]
            return [*common, "-fsanitize=thread", *own]
        settings.append("tsan-instrument-read-before-write=1")
        own = [flag for setting in settings for flag in ("-mllvm", f"-{setting}")]
        lines = ["-gline-tables-only", "-fdebug-compilation-dir=."]
        return [*common, "-Xclang", "-fsanitize=thread", *own, *lines]

    def hook_link_flags(self) -> list[str]:
        if self.compiler.family == "zig" or not IS_LINUX:
            return []
        return ["-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset"]

    def prepare(self) -> None:
        """Build the runtime and the rewriter side by side, if the cache lacks them."""
        with ThreadPoolExecutor(1) as pool:
            runtime = pool.submit(self.runtime)
            self.rewriter()
            runtime.result()

    def runtime(self) -> Path:
        """The shared library that every emulated program links."""
        return self.built(_RUNTIME_NAME, RUNTIME / "native.cpp", self._runtime_flags(), INCLUDE)

    def rewriter(self) -> Path:
        flags = ["-std=c++17", "-O1", "-g0", "-fno-exceptions"]
        return self.built("rewriter", REWRITER / "main.cpp", flags)

    def built(self, name: str, source: Path, flags: list[str], *included: Path) -> Path:
        """Cached until a file changes in the source's folder, or in those that it includes from.

        The compiler's warnings are kept beside the result, in warnings.txt.
        """

        def make(folder: Path) -> None:
            warnings = self.compile([source, *flags, *WARNINGS, "-o", name], folder, folder)
            (folder / "warnings.txt").write_text(warnings, encoding="utf-8")

        recipe = " ".join([self.compiler.fingerprint, _digest(*included, source.parent), *flags])
        key = hashlib.sha256(recipe.encode()).hexdigest()[:24]
        return build_once(f"emulator/{source.parent.name}-{key}", make).absolute() / name

    def _runtime_flags(self) -> list[str]:
        flags = ["-std=c++17", "-O2", "-fPIC", "-shared", "-pthread", "-fvisibility=hidden"]
        # A fortified longjmp refuses to change stacks, and so does a shadow stack.
        flags += ["-fno-exceptions", "-U_FORTIFY_SOURCE", "-fcf-protection=none"]
        if self.compiler.family == "zig":
            # zig links its C++ library into each program, out of a shared library's reach.
            flags += ["-nostdlib++", "-fno-threadsafe-statics", "-g0"]
        if IS_LINUX:
            flags += [f"-Wl,-soname,{_RUNTIME_NAME}", "-fno-semantic-interposition", "-ldl"]
        else:
            flags += [
                f"-Wl,-install_name,@rpath/{_RUNTIME_NAME}",
                "-D_XOPEN_SOURCE",
                "-D_DARWIN_C_SOURCE",
            ]
        return flags


def find_toolchain(cancel: Event | None = None) -> Toolchain:
    return Toolchain(required_compiler(), cancel)


@functools.cache
def _digest(*folders: Path) -> str:
    return digest(folders)
