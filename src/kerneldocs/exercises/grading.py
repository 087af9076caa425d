"""Builds an answer on this machine and runs its cases."""

import functools
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from kerneldocs.emulator import INCLUDE
from kerneldocs.emulator.build import build_program
from kerneldocs.emulator.errors import CompileFailure, Unsupported
from kerneldocs.emulator.report import environment, read_report
from kerneldocs.emulator.toolchain import find_toolchain
from kerneldocs.exercises import verdict
from kerneldocs.exercises.exercise import Exercise
from kerneldocs.exercises.program import CASE_LIMITS, GRADER, HEADERS, RESULT_FILE, program_of
from kerneldocs.exercises.verdict import CaseRun, Verdict
from kerneldocs.languages.host import HostLanguage
from kerneldocs.languages.registry import with_suffix
from kerneldocs.model.emulation import Mode
from kerneldocs.system import process
from kerneldocs.system.process import Finished, Limits, run_process

# batch.h has this name too.
_REPORT_FILE = "report"


def grade(
    exercise: Exercise, answer: str, *, limits: Limits = CASE_LIMITS, brief: bool = False
) -> Verdict:
    """A `brief` verdict is quicker and of the same kind. It stops early, and lines may be wrong."""
    program = program_of(exercise)
    results = []
    with ExitStack() as scratch:

        @functools.cache
        def executable_of(code: str) -> Path:
            files = program.files | {program.answer_file: code}
            return scratch.enter_context(
                compiled(program.main, files, counted=exercise.manifest.counts)
            )

        for case, arguments in zip(exercise.manifest.cases, program.arguments, strict=True):
            variant = verdict.variant_of(answer, exercise.starter, case)
            if variant.refused:
                results.append(variant.refused)
                continue
            try:
                executable = executable_of(variant.code)
            except CompileFailure as failure:
                return verdict.judge_compile_error(str(failure), program.main, program.answer_file)
            except Unsupported as lack:
                refusal = f"The CPU emulator does not support {'; '.join(lack.features)}."
                return verdict.judge_compile_error(refusal, program.main, program.answer_file)
            folder = Path(tempfile.mkdtemp(dir=executable.parent))
            finished = run_in(folder, executable, arguments, limits, find_lines=not brief)
            results.append(
                verdict.judge_case(case, case_run(finished, folder), program.answer_file)
            )
            kinds = {fault.kind for fault in results[-1].faults}
            if "stopped" in kinds or (brief and kinds):
                break
    return verdict.judge(results, len(program.arguments))


@contextmanager
def compiled(main: str, files: Mapping[str, str], *, counted: bool = False) -> Iterator[Path]:
    """The executable of these sources. Raises CompileFailure or Unsupported."""
    with tempfile.TemporaryDirectory(prefix="kerneldocs-") as scratch:
        root, output = Path(scratch, "sources"), Path(scratch, "build")
        shutil.copytree(HEADERS, root / HEADERS.name, copy_function=shutil.copyfile)
        output.mkdir()
        for name, text in files.items():
            (root / name).write_text(text, encoding="utf-8")
        yield _build(main, root, output, counted)


def _build(main: str, root: Path, output: Path, counted: bool) -> Path:
    language = with_suffix(Path(main).suffix)
    if not isinstance(language, HostLanguage):
        return build_program(main, root=root, output=output, counted=counted, objects=[grader()])
    # Errors in the browser's clang, and only warnings in an older compiler.
    strict = ("-Werror=implicit-function-declaration", "-Werror=implicit-int")
    executable = output / "answer"
    command = language.build_argv(main, strict if language.name == "c" else (), executable)
    finished = run_process(command, root, process.COMPILE_LIMITS)
    if not finished.ok:
        raise CompileFailure(finished.stderr)
    return executable


def grader() -> Path:
    """The object file, which is built once."""
    flags = ["-std=c++17", "-O2", "-fPIC", "-ffp-contract=off", "-c"]
    flags += ["-isystem", str(INCLUDE), "-I", str(HEADERS.parent)]
    return find_toolchain().built("grader.o", GRADER / "grader.cpp", flags, INCLUDE, HEADERS)


def run_in(
    folder: Path, executable: Path, arguments: Sequence[str], limits: Limits, *, find_lines: bool
) -> Finished:
    """Without `find_lines`, findings have no line, which takes far longer to find than they do."""
    variables = process.child_environment() | environment(Mode(), folder / _REPORT_FILE)
    if not find_lines:
        del variables["KERNELDOCS_LINES"]
    return run_process([executable, *arguments], folder, limits, variables, name="program")


def case_run(finished: Finished, folder: Path) -> CaseRun:
    """Adds what the program left in the folder that it ran in."""
    report, result = read_report(folder / _REPORT_FILE), folder / RESULT_FILE
    text = result.read_text("utf-8", errors="replace") if result.is_file() else None
    ended = finished.exit_code, finished.stdout, finished.stderr, finished.stopped
    return CaseRun(*ended, report.stop, report.findings, report.unsupported, text)
