"""A site as pytest's items: one for each snippet, notebook and exercise proof."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest

from kerneldocs.adapters.reporting import annotation
from kerneldocs.adapters.site import config_file_in, load_site
from kerneldocs.compare.expectation import NotReached
from kerneldocs.model.errors import Location, Unavailable, UserError, counted
from kerneldocs.model.snippet import Directive, Snippet
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.snippet_test import SnippetTest

_TEST_NAME = re.compile(r"(.+\.(?:md|markdown|ipynb)):(\d+)(?:\[.*\])?")
# Properties of a test, which reach the summary also from a worker of pytest-xdist.
_ANNOTATION, _SUMMARY = "kerneldocs-annotation", "kerneldocs-summary"


class SiteTests:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        # The lines that the command line picked, by page.
        self._picked: dict[Path, set[int]] = defaultdict(set)
        self._met: dict[Path, Path] = {}
        self._started = False

    @cached_property
    def site(self) -> Site:
        named, here = (
            self._config.getoption("kerneldocs_config"),
            self._config.invocation_params.dir,
        )
        file = (
            here / named if named else config_file_in([here, self._config.rootpath, *here.parents])
        )
        try:
            return load_site(file)
        except UserError as error:
            raise pytest.UsageError(f"--kerneldocs: {error}") from error

    @cached_property
    def tester(self) -> SnippetTest:
        try:
            runner = self.site.runner(live=True)
        except UserError as error:
            pytest.exit(f"--kerneldocs: {error}", pytest.ExitCode.USAGE_ERROR)
        self._config.add_cleanup(runner.close)
        return SnippetTest(self.site, runner)

    @cached_property
    def subjects(self) -> dict[Path, list[tuple[Location, Snippet | Directive | UserError]]]:
        found = self.site.found
        placed: list[tuple[Location, Snippet | Directive | UserError]] = [
            *((snippet.location, snippet) for snippet in found.snippets),
            *((each.location, each) for each in found.directives if each.kind == "exercise"),
            *((problem.where, problem) for problem in found.problems if problem.where),
        ]
        by_page = defaultdict(list)
        for where, subject in sorted(placed, key=lambda pair: pair[0]):
            by_page[(self.site.settings.root / where.file).resolve()].append((where, subject))
        return by_page

    @cached_property
    def _folders(self) -> set[Path]:
        return {folder for page in self.subjects for folder in page.parents}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        args, here = self._config.args, self._config.invocation_params.dir
        if self._config.args_source != pytest.Config.ArgsSource.ARGS:
            walked = [(here / arg).resolve() for arg in args]
            args += [
                str(page) for page in self.subjects if not any(map(page.is_relative_to, walked))
            ]
        for index, arg in enumerate(args):
            if name := _TEST_NAME.fullmatch(arg):
                args[index] = name[1]
                self._picked[(here / name[1]).resolve()].add(int(name[2]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """pytest passes by folders with names such as "build", which a page may lie in."""
        ignored = [Path(path).resolve() for path in self._config.getoption("ignore") or ()]
        path = collection_path.resolve()
        return False if path in self._folders and path not in ignored else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "PageFile | None":
        page = file_path.resolve()
        # A page may be a link, to a README say, which pytest then meets under both names.
        if page not in self.subjects or self._met.setdefault(page, file_path) != file_path:
            return None
        return PageFile.from_parent(parent, path=file_path, tests=self)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Start all runs at the first test, unless pytest-xdist already shares out the cores."""
        if isinstance(item, PageItem) and not self._started:
            self._started = True
            is_worker = "PYTEST_XDIST_WORKER" in os.environ and hasattr(self._config, "workerinput")
            for due in [item] if is_worker else item.session.items:
                if isinstance(due, PageItem) and due.snippet:
                    self.tester.start(due.snippet)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for report in terminalreporter.stats.get("failed", ()):
            for name, command in getattr(report, "user_properties", ()):
                if name == _ANNOTATION:
                    terminalreporter.write_line(command)
        outcomes = ("passed", "skipped", "failed")
        reports = (each for outcome in outcomes for each in terminalreporter.stats.get(outcome, ()))
        properties = (pair for report in reports for pair in getattr(report, "user_properties", ()))
        counts = Counter(tuple(note) for name, note in properties if name == _SUMMARY)
        for (what, why), count in sorted(counts.items()):
            terminalreporter.write_line(f"{what} {counted(count, 'snippet')}: {why}", yellow=True)

    def check(self, snippet: Snippet, item: pytest.Item) -> None:
        tester, where = self.tester, snippet.location
        try:
            tester.start(snippet).result()
        finally:
            for what, reasons in {
                "NVIDIA's compilers did not check": tester.unchecked,
                "The emulator's checks were skipped for": tester.not_emulated,
                "The GPU was passed by for": tester.passed_by,
            }.items():
                if where in reasons:
                    item.user_properties.append((_SUMMARY, (what, reasons[where])))
        if where in tester.unchecked and self._config.getoption("kerneldocs_require_nvidia"):
            raise UserError(f"NVIDIA's compilers must check it, but {tester.unchecked[where]}")

    def is_picked(self, page: Path, line: int) -> bool:
        return page not in self._picked or line in self._picked[page]


class PageFile(pytest.File):
    def __init__(self, *, tests: SiteTests, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._tests = tests

    def collect(self) -> Iterator["PageItem"]:
        page, root = self.path.resolve(), self._tests.site.settings.root
        for where, subject in self._tests.subjects[page]:
            if self._tests.is_picked(page, where.line):
                snippet = subject if isinstance(subject, Snippet) else None
                for suffix, check in self._checks(subject):
                    included = f"[{where.written}]" if where.included_file else ""
                    name = f"{where.file}:{where.line}{included}{suffix}"
                    yield PageItem.from_parent(
                        self,
                        name=name,
                        nodeid=name,
                        where=where,
                        root=root,
                        check=check,
                        snippet=snippet,
                    )

    def _checks(
        self, subject: Snippet | Directive | UserError
    ) -> list[tuple[str, Callable[[pytest.Item], None]]]:
        if isinstance(subject, Snippet):
            return [("", partial(self._tests.check, subject))]
        if isinstance(subject, Directive):
            from kerneldocs.exercises.proofs import proofs

            try:
                folder = self._tests.site.settings.snippets / (subject.folder or "")
                return [(f"[{name}]", partial(_prove, proof)) for name, proof in proofs(folder)]
            except UserError as error:
                subject = error
        return [("", partial(_raise, subject))]


class PageItem(pytest.Item):
    def __init__(
        self,
        *,
        where: Location,
        root: Path,
        check: Callable[[pytest.Item], None],
        snippet: Snippet | None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._where, self._root, self._check, self.snippet = where, root, check, snippet
        self.add_marker("kerneldocs")

    def runtest(self) -> None:
        try:
            self._check(self)
        except Unavailable as why:
            reason = f"cannot run here, so its fresh recording stands: {why.message}"
            raise pytest.skip.Exception(reason, _use_item_location=True) from None
        except NotReached as why:
            raise pytest.skip.Exception(why.message, _use_item_location=True) from None
        except UserError as error:
            problem = error.placed(self._where)
            if command := annotation(problem, self._root):
                self.user_properties.append((_ANNOTATION, command))
            raise pytest.fail.Exception(str(problem), pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        # Were this the end of the test's id, pytest would print its dots as "::".
        return self.path, self._where.line - 1, f"kerneldocs {self.name}"


def _prove(proof: Callable[[], None], _: pytest.Item) -> None:
    proof()


def _raise(error: UserError, _: pytest.Item) -> None:
    raise error
