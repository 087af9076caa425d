"""Plain C and C++, through the host's compiler."""

import shlex
from dataclasses import replace
from pathlib import Path

from kerneldocs.languages.language import Language
from kerneldocs.languages.workspace import Workspace, compiler_result, program_result
from kerneldocs.model.job import Job
from kerneldocs.model.program import Program
from kerneldocs.model.result import Origin, Result
from kerneldocs.system.compiler import required_compiler

HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx", ".inl")


class HostLanguage(Language):
    other_suffixes = HEADER_SUFFIXES
    is_compiled = True

    def build_argv(self, main: str, flags: tuple[str, ...], executable: Path) -> list[str]:
        compiler = required_compiler()
        start = compiler.c if self.name == "c" else (*compiler.cxx, "-std=c++17", "-x", "c++")
        flags = (main, "-x", "none", *flags)
        return [*start, *flags, "-MD", "-pthread", "-lm", "-o", str(executable)]

    def toolchain(self, job: Job) -> str:
        return required_compiler().fingerprint

    def run(self, job: Job, workspace: Workspace) -> Result:
        executable = workspace.build / "a.out"
        built = workspace.compile(self.build_argv(workspace.main, job.program.flags, executable))
        if not built.ok:
            return compiler_result(Origin("cpu"), built)
        return program_result(workspace.origin, workspace.execute_built(executable, job.program))


class C(HostLanguage):
    name = "c"
    suffixes = (".c",)

    def command(self, program: Program) -> str:
        if any("math.h" in source.text for source in program.code) and "-lm" not in program.flags:
            program = replace(program, flags=(*program.flags, "-lm"))
        return build_and_run("cc", program)


class Cpp(HostLanguage):
    name = "cpp"
    aliases = ("c++", "cxx")
    suffixes = (".cpp", ".cc", ".cxx")

    def command(self, program: Program) -> str:
        return build_and_run("c++", program)


def build_and_run(compiler: str, program: Program) -> str:
    build = shlex.join([compiler, program.main_name, *program.flags])
    return f"{build} && {shlex.join(['./a.out', *program.args])}"
