"""Python: plain, or with CuPy or Numba on a GPU, or with their replacements on the CPU."""

import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kerneldocs.languages import python_gpu
from kerneldocs.languages.frameworks import FRAMEWORKS
from kerneldocs.languages.language import SCRIPTS, Language
from kerneldocs.languages.python_run import PythonRun
from kerneldocs.languages.python_syntax import leading_imports, parse_python
from kerneldocs.languages.references import References, references
from kerneldocs.languages.routes import require_toolkit
from kerneldocs.languages.workspace import Workspace, not_compiled
from kerneldocs.model.job import Job
from kerneldocs.model.program import TOOLKIT, Program, Source
from kerneldocs.model.result import SIMULATOR, Origin, Processor, Result
from kerneldocs.system import nvidia
from kerneldocs.system.compiler import file_fingerprint, required_compiler
from kerneldocs.system.process import COMPILE_LIMITS, Launcher

RUNNER = SCRIPTS / "run_python.py"
_VARIABLES = {
    # Otherwise C's printf overtakes Python's print.
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "module://kerneldocs.languages.scripts.display",
}
# Slow to import, and known to leave nothing that a fork would wrongly share. None starts CUDA.
_PRELOADED = ("numpy", "cupy", "torch", "matplotlib", "matplotlib.pyplot", "pandas")


class Python(Language):
    name = "python"
    aliases: tuple[str, ...] = ("py", "python3")
    suffixes = (".py",)
    is_emulated = True
    is_monitored = True

    def references(self, source: Source, program: Program) -> References:
        return references(source, program, is_python=source == program.main)

    def argv(self, main: str, flags: tuple[str, ...], args: tuple[str, ...]) -> list[str]:
        return ["python", *flags, main, *args]

    def toolchain(self, job: Job) -> str:
        """The packages that it imports are among its reads."""
        tools, libraries = [sys.version, sys.prefix], job.program.gpu_libraries
        require_toolkit(self.shell_commands(job.program))
        if job.target == "gpu":
            tools += map(python_gpu.installed_version, sorted(libraries & {"cupy", "numba"}))
        elif job.target == "check" and job.kernels:
            tools.append(python_gpu.installed_version("cupy"))
        elif job.target == "check":
            tools.append(file_fingerprint(nvidia.working_nvcc(None)[0]))
        else:
            tools += [python_gpu.installed_version("numba")] if "numba" in libraries else []
            tools += [required_compiler().fingerprint] if "cupy" in libraries else []
        return " ".join(tools)

    def run(self, job: Job, workspace: Workspace) -> Result:
        if job.target == "check" and job.kernels:
            return python_gpu.check_kernels(job, workspace)
        if job.target == "check":
            seconds = workspace.limits.seconds + COMPILE_LIMITS.seconds
            workspace = replace(workspace, limits=replace(workspace.limits, seconds=seconds))
        from kerneldocs.languages.tools import alone_in_tmp

        run = PythonRun(job.program, workspace, is_shell=self.is_shell)
        with alone_in_tmp(job.program):
            if job.target == "gpu":
                return self._run_on_gpu(job, run)
            result = self._run_on_cpu(job, run)
        if job.target == "cpu":
            return result
        checker = Origin("cpu", "nvcc")
        return not_compiled(checker, run.nvcc_errors) if run.nvcc_errors else Result(checker)

    def interpreter_arguments(self, job: Job, run: PythonRun) -> Sequence[str | Path]:
        runner = [RUNNER] if job.program.part_starts else []
        return [*job.program.flags, *runner, run.workspace.main, *job.program.args]

    def preloaded(self, program: Program) -> list[str] | None:
        """The modules that a warm parent imports for it. None if it needs a Python of its own."""
        modules = set(_preloadable(program))
        # The others import NumPy anyway, so that one parent serves more programs.
        return None if program.flags else sorted(modules - {"numpy"} or modules)

    def _warm_parent(
        self, program: Program, workspace: Workspace, variables: dict[str, str]
    ) -> Launcher | None:
        modules = self.preloaded(program)
        if workspace.launchers is None or modules is None:
            return None
        return workspace.launchers([sys.executable, str(RUNNER), "--serve", *modules], variables)

    def _run_on_gpu(self, job: Job, run: PythonRun) -> Result:
        workspace, expected = run.workspace, job.program.gpu_libraries - {"cuda", TOOLKIT}
        for library in sorted(expected - FRAMEWORKS):
            python_gpu.refuse_if_broken(library, workspace)
        variables = _variables(workspace) | _cupy_cache(job.program, workspace)
        command = [sys.executable, *self.interpreter_arguments(job, run)]
        launcher = self._warm_parent(job.program, workspace, variables)
        result, libraries = run.execute(command, variables, launcher), run.gpu_libraries
        if run.used_simulator and libraries == {"numba"}:
            return replace(result, origin=Origin("simulator"), gpu_libraries=libraries)
        if result.failure or not run.made_context:
            # Only what was expected, since a package may import CuPy or Numba and never use it.
            for library in sorted(expected & libraries):
                python_gpu.require_working(library, workspace)
        assert workspace.card
        origin = workspace.card.origin(run.cuda_version)
        libraries |= job.program.gpu_libraries & {TOOLKIT}
        # A worker process is ended with no chance to tell, and so gets the benefit of the doubt.
        used_card = run.made_context or run.had_workers
        if libraries and libraries <= FRAMEWORKS | {TOOLKIT} and not used_card:
            origin = replace(_origin_on_cpu(run, emulated_numba=False), beside_gpu=True)
        return replace(result, origin=origin, gpu_libraries=libraries, packages=run.packages)

    def _run_on_cpu(self, job: Job, run: PythonRun) -> Result:
        """Any library may turn out to reach CuPy, Numba or nvcc, so the emulator stands by."""
        from kerneldocs import emulator  # A pack holds no emulator.
        from kerneldocs.emulator import numba_front
        from kerneldocs.languages import emulated, tools

        workspace = run.workspace
        emulates_numba = not job.mode.simulated and numba_front.is_supported()
        emulated_libraries = {"cupy", "numba"} if emulates_numba else {"cupy"}
        if job.program.gpu_libraries & emulated_libraries or tools.may_use_nvcc(job.program):
            from kerneldocs.emulator.build import prepare

            prepare(workspace.cancel)
        if emulates_numba:
            shared = _variables(workspace, emulator.STANDIN, numba_front.PATH)
        else:
            shared = _variables(workspace, emulator.STANDIN) | {"NUMBA_ENABLE_CUDASIM": "1"}
        launcher = self._warm_parent(job.program, workspace, shared)
        kernel_log = workspace.build / "kernels"
        variables = shared | emulated.variables(job, workspace)
        variables["KERNELDOCS_KERNEL_LOG"] = str(kernel_log)
        variables[tools.CHECK_VARIABLE] = "1" if job.target == "check" else ""
        numba_marker = workspace.build / "numba"
        variables[numba_front.MARKER_VARIABLE] = str(numba_marker)
        command = [sys.executable, *self.interpreter_arguments(job, run)]
        result = run.execute(command, variables, launcher)
        origin = _origin_on_cpu(run, numba_marker.exists())
        result = emulated.with_report(replace(result, origin=origin), workspace)
        return replace(
            result,
            failure=result.failure and replace(result.failure, needs_gpu=run.lacked_gpu(result)),
            gpu_libraries=run.gpu_libraries,
            packages=run.packages,
            kernels=python_gpu.logged_kernels(kernel_log, workspace.folder),
        )


def _variables(workspace: Workspace, *first_on_path: Path) -> dict[str, str]:
    """The folder `startup` starts the monitor in every Python that the snippet starts."""
    path = [SCRIPTS / "startup", *first_on_path, workspace.environment.get("PYTHONPATH")]
    return _VARIABLES | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, path)))}


def _cupy_cache(program: Program, workspace: Workspace) -> dict[str, str]:
    """CuPy's own cache does not notice an edited header, so such a program gets an empty one.

    CuPy reads the variable as it is imported, so programs with the same files share that cache.
    """
    others = [source for source in program.sources[1:] if not source.path.endswith(".py")]
    if not others or frozenset() < program.gpu_libraries <= FRAMEWORKS:
        return {}
    name = zlib.crc32(ascii((program.folder, others)).encode())
    return {"CUPY_CACHE_DIR": str((workspace.common or workspace.build) / f"cupy-{name:x}")}


def _preloadable(program: Program) -> Iterator[str]:
    """Any other import, like any statement, might set a variable that these libraries read."""
    mentions_one = not program.imports.isdisjoint(_PRELOADED)
    tree = parse_python(program.main.text) if mentions_one else None
    for module in leading_imports(tree) if tree else ():
        package = module.partition(".")[0]
        if package in _PRELOADED:
            yield module if module in _PRELOADED else package
        elif package not in sys.stdlib_module_names:
            return


def _origin_on_cpu(run: PythonRun, emulated_numba: bool) -> Origin:
    libraries = run.gpu_libraries
    # NVIDIA's compiler needs no card to show PTX or to count registers.
    helpers = [f"nvcc {run.nvcc_version}"] if run.nvcc_version else []
    is_simulated = "numba" in libraries and not emulated_numba
    processor: Processor = "simulator" if is_simulated else "cpu"
    if "cupy" in libraries or run.used_tools or emulated_numba:
        helpers += [SIMULATOR] if is_simulated else []
        processor = "emulator"
    return Origin(processor, f"with {' and '.join(helpers)}" if helpers else "")
