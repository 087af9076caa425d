"""Our side of one monitored run: what the scripts inside it are told, and what they tell back."""

import bisect
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from pathlib import Path

from kerneldocs.languages import routes
from kerneldocs.languages.comments import without_comments
from kerneldocs.languages.frameworks import FRAMEWORKS
from kerneldocs.languages.scripts import monitor, outputs
from kerneldocs.languages.tools import with_tools
from kerneldocs.languages.workspace import Workspace, failure_of
from kerneldocs.model.errors import Unavailable
from kerneldocs.model.mime import from_jupyter
from kerneldocs.model.program import TOOLKIT, Program
from kerneldocs.model.result import Failure, Output, Result, printed, result_of
from kerneldocs.system import nvidia
from kerneldocs.system.process import Finished, Launcher

# Names the monitor's log to what is not Python: our shell functions and the launch guard.
LOG_VARIABLE = "KERNELDOCS_LOG"
# The exceptions of Python, CuPy and Numba that mean a compile error.
_COMPILE_ERRORS = {"SyntaxError", "IndentationError", "TabError", "CompileException", "TypingError"}


class MonitoredRun:
    def __init__(self, program: Program, workspace: Workspace, *, is_shell: bool) -> None:
        self.workspace, self._program, self._is_shell = workspace, program, is_shell
        self._log, self._events = workspace.build / "observed", workspace.build / "events"
        self._boundary = os.urandom(16).hex()
        # The values in the log by their kind, as monitor.py lists them.
        self.records: dict[str, list[str]] = defaultdict(list)
        # How many commands of a transcript began, in all and in the last block.
        self._steps_run = self._last_step = 0
        # The frameworks that it wanted a GPU from.
        self._frameworks: frozenset[str] = frozenset()

    @property
    def _variables(self) -> dict[str, str]:
        program, project, mirror = self._program, self.workspace.project, self.workspace.mirror
        folders = (mirror.root, mirror.folder) if mirror else ("", "")
        lists = (program.part_starts, program.step_starts, program.may_raise)
        starts = (" ".join(map(str, numbers)) for numbers in lists)
        return {
            monitor.VARIABLE: "\n".join([str(self._log), *folders, project.root, *project.hidden]),
            LOG_VARIABLE: str(self._log),
            outputs.DISPLAY_VARIABLE: "" if self.workspace.echo else "1",
            outputs.VARIABLE: "\n".join([self._boundary, str(self._events), *starts]),
        }

    @property
    def gpu_libraries(self) -> frozenset[str]:
        """The guess stands if nothing was observed, as under `python -I` or a syntax error."""
        was_observed = self.records["started"] and not self.records["line"]
        if not was_observed:
            return self._program.gpu_libraries - {TOOLKIT}
        # An nvcc that only answered a question, as with -ptx, is no route to a GPU.
        only_asked = self.records["asked"] and not self.records["tool"]
        libraries = self._frameworks.union(self.records["gpu"]) - {"cuda" if only_asked else ""}
        return libraries or frozenset(["cuda"] if self.records["context"] else [])

    @property
    def cuda_version(self) -> str | None:
        """The version of the CUDA runtime under CuPy or Numba, or else that of nvcc."""
        numbers = (nvidia.version_text(int(each)) for each in self.records["runtime"])
        return next(numbers, next(iter(self.records["nvcc"]), None))

    def lacked_gpu(self, result: Result) -> bool:
        """Whether a run on the CPU failed for want of a card, which the emulator cannot mend."""
        if result.failure is None or result.findings:
            return False
        # A missing package can end it before it comes to its framework.
        is_early = result.failure.exception == "ModuleNotFoundError"
        frameworks = self._frameworks or (is_early and self._program.gpu_libraries & FRAMEWORKS)
        by_framework = frameworks and routes.lacked_gpu(result.failure, self._error(result))
        return bool(by_framework or self.records["needs-gpu"])

    @property
    def packages(self) -> tuple[str, ...]:
        # Matplotlib's version decides how closely two pictures are compared.
        wanted = self._program.imports | self.gpu_libraries | {"matplotlib"}
        return tuple(sorted({p for p in self.records["package"] if p.split()[0] in wanted}))

    def execute(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str],
        launcher: Launcher | None = None,
    ) -> Result:
        """Raises Unavailable if the program asked for a tool of NVIDIA's that is not installed."""
        variables = with_tools(self.workspace, {**variables, **self._variables})
        finished = self.workspace.execute(command, variables, launcher)
        self._read_log()
        for why in self.records["unavailable"]:
            raise Unavailable(why)
        result = self._result(finished)
        if self.records["framework"]:
            self._frameworks = self._wanted_frameworks(result)
        if not (result.failure and self._last_step):
            return result
        *earlier, (*shown, error) = result.parts
        return replace(result, parts=(*earlier, (*shown, replace(error, step=self._last_step))))

    def _wanted_frameworks(self, result: Result) -> frozenset[str]:
        project, copy = self.workspace.project, f"{self.workspace.common}/"
        loaded = {file for file in self.records["code"] if file.endswith(".py")}
        own = {file for file in loaded if file.startswith(copy) or project.relative(file)}
        texts = (Path(file).read_text("utf-8", "replace") for file in filter(os.path.isfile, own))
        return routes.frameworks_of_run(
            set(self.records["framework"]),
            self._program,
            "\n".join(without_comments(text, ".py") for text in texts),
            filter(os.path.isfile, loaded - own),
            self._error(result),
        )

    def _error(self, result: Result) -> str:
        """The last words of a run that failed. A shell's errors stand among its output."""
        said = result.stdout if self._is_shell else result.stderr
        return "\n".join(said.splitlines()[-6:]) if result.failure else ""

    def _result(self, finished: Finished) -> Result:
        parts, failure = self._parts(finished), failure_of(finished)
        # If it failed, its error is what the last block or command wrote to stderr.
        said = [o for o in parts[-1] if o.kind == "stderr" and o.step == self._last_step]
        can_be_explained = self._is_shell and not finished.limit
        if can_be_explained and (missing := self.records["missing"]):
            failure = Failure("failure", f"runs `{missing[0]}`, which is not installed")
        elif can_be_explained and self.records["rejected"]:
            failure = Failure("compile-error", "does not compile")
        elif can_be_explained and (crashed := self.records["crashed"]):
            status, _, name = crashed[0].partition(" ")
            failure = Failure(
                "failure", f"runs `{name}`, which exited with status {status}", "hidden"
            )
        elif failure is None and len(parts) <= len(self._program.part_starts):
            failure = Failure("failure", "ended the program, so the later blocks never ran")
        elif failure is None and self._steps_run < len(self._program.step_starts):
            failure = Failure("failure", "ended the program, so the later commands never ran")
        elif failure and failure.kind == "failure" and self.records["exception"]:
            failure = replace(failure, exception=self.records["exception"][-1])
            if failure.exception in _COMPILE_ERRORS:
                failure = replace(failure, kind="compile-error", reason="does not compile")
            for line in self.records["line"]:
                # A syntax error stops the program before its first block, wherever it stands.
                parts = [[] for _ in range(bisect.bisect(self._program.part_starts, int(line)) + 1)]
        origin, guard = self.workspace.origin, "".join(self.records["guard"])
        if failure is None:
            return replace(result_of(origin, parts), warnings=guard)
        parts[-1] = [o for o in parts[-1] if o.kind != "stderr" or o.step != self._last_step]
        return result_of(origin, parts, failure, "".join(output.text for output in said) + guard)

    def _read_log(self) -> None:
        log = os.fsdecode(self._log.read_bytes()) if self._log.exists() else ""
        records = [record.partition(" ")[::2] for record in log.split("\0")[:-1]]
        for kind, value in records:
            self.records[kind].append(value)
        fork = records.index(("forked", "")) if self.records["forked"] else 0
        made, workspace = set(self.records["made"]), self.workspace
        for reads, part in (
            (workspace.inherited, records[:fork]),
            (workspace.observed, records[fork:]),
        ):
            reads.extend(r for r in part if r[0] in monitor.READ_KINDS and r[1] not in made)
        if workspace.mirror:
            workspace.mirror.added.update(self.records["copied"])
        if not self.records["started"]:
            self.workspace.observed.append(("unknown", ""))

    def _parts(self, finished: Finished) -> list[list[Output]]:
        """Each boundary in stdout marks the place of the next event."""
        has_events = self._boundary in finished.stdout
        events = iter(self._events.read_text("utf-8").split("\n") if has_events else ())
        parts: list[list[Output]] = [[]]

        def add(*shown: Output | None) -> None:
            parts[-1] += (replace(output, step=self._last_step) for output in shown if output)

        for is_stderr, written in _in_order(finished, outputs.mark_of(self._boundary)):
            first, *texts = written.split(self._boundary)
            add(*([Output("stderr", written)] if is_stderr else printed(first)))
            for text in () if is_stderr else texts:
                if (event := next(events, "")) == outputs.NEXT_STEP:
                    self._steps_run, self._last_step = self._steps_run + 1, self._last_step + 1
                elif event:
                    add(from_jupyter(json.loads(event)))
                else:
                    parts.append([])
                    self._last_step = 0
                add(*printed(text))
        return parts


def _in_order(finished: Finished, mark: str) -> Iterator[tuple[bool, str]]:
    """Each run of text of one stream, after whether it is stderr."""
    pairs = zip_longest(finished.stdout.split(mark), finished.stderr.split(mark), fillvalue="")
    pieces = ((bool(stream), text) for pair in pairs for stream, text in enumerate(pair) if text)
    for is_stderr, group in groupby(pieces, lambda piece: piece[0]):
        yield is_stderr, "".join(text for _, text in group)
