"""A site as pytest's items: one for each snippet, notebook and exercise proof."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from fnmatch import fnmatch
from functools import cache, cached_property, partial
from pathlib import Path

import pytest

from kerneldocs.adapters.loading import config_file_in, load_site
from kerneldocs.adapters.pytest_summary import ANNOTATION, properties_of
from kerneldocs.adapters.reporting import annotation
from kerneldocs.compare.expectation import NotReached
from kerneldocs.model.errors import Location, Unavailable, UserError
from kerneldocs.model.snippet import Directive, Snippet
from kerneldocs.workflows.devices import RunOwed
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.snippet_test import SnippetTest

_TEST_NAME = re.compile(r"(.+?):(\d+)(?:\[.*\])?")
Subject = Snippet | Directive | UserError


class SiteTests:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        # What the command line asks for, by the file in which it is written.
        self.picked: dict[Path, list[tuple[Location, Subject]]] = defaultdict(list)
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

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """pytest's walk would not do: a page may be generated, and a docstring lies elsewhere."""
        config, found = self._config, self.site.found
        placed: list[tuple[Location, Subject]] = [
            *((snippet.location, snippet) for snippet in found.snippets),
            *((each.location, each) for each in found.directives if each.kind == "exercise"),
            *((problem.where, problem) for problem in found.problems if problem.where),
        ]
        placed.sort(key=lambda pair: pair[0])
        wanted = {where for where, _ in placed}
        if config.args_source == pytest.Config.ArgsSource.ARGS:
            named = {arg: self._named_by(arg, wanted) for arg in config.args}
            wanted = set().union(*named.values())
            config.args[:] = [arg for arg in named if not named[arg] or self._is_for_pytest(arg)]
        for arg in config.getoption("ignore") or ():
            wanted -= self._named_by(arg, wanted)
        patterns = [str(self._absolute(arg)) for arg in config.getoption("ignore_glob") or ()]
        for where, subject in placed:
            files = [self._file(place.file) for place in found.places(where)]
            paths = (str(path) for file in files for path in (file, *file.parents))
            if where in wanted and not any(fnmatch(p, each) for p in paths for each in patterns):
                self.picked[files[0]].append((where, subject))

    def _named_by(self, arg: str, fences: set[Location]) -> set[Location]:
        """A folder, a file or a test. A page may be a link, to a README say, which names it too."""
        name = _TEST_NAME.fullmatch(arg)
        path, line = self._absolute(name[1] if name else arg), int(name[2]) if name else None

        @cache
        def covers(file: str) -> bool:
            own = self._file(file)
            return own.is_relative_to(path) or own.resolve() == path.resolve()

        places = self.site.found.places
        return {
            f for f in fences if any(line in (None, p.line) and covers(p.file) for p in places(f))
        }

    def _is_for_pytest(self, arg: str) -> bool:
        """It would import a module that is named only for its docstrings."""
        path = self._absolute(arg)
        return path.is_dir() or (path.is_file() and self._config.getoption("doctestmodules", False))

    def _absolute(self, arg: str) -> Path:
        return Path(os.path.normpath(self._config.invocation_params.dir / arg))

    def _file(self, name: str) -> Path:
        return Path(os.path.normpath(self.site.settings.root / name))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        for file in self.picked if isinstance(collector, pytest.Session) else ():
            page = PageFile.from_parent(collector, path=file)
            page.tests = self
            report.result.append(page)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Start all runs at the first test, unless pytest-xdist already shares out the cores."""
        if isinstance(item, PageItem) and not self._started:
            self._started = True
            is_worker = "PYTEST_XDIST_WORKER" in os.environ and hasattr(self._config, "workerinput")
            for due in [item] if is_worker else item.session.items:
                if isinstance(due, PageItem) and isinstance(due.subject, Snippet):
                    self.tester.start(due.subject)

    def check(self, snippet: Snippet, item: pytest.Item) -> None:
        tester, where = self.tester, snippet.location
        try:
            tester.start(snippet).result()
        except RunOwed:
            self._require_nvidia(where)  # Its test may yet be skipped.
            raise
        finally:
            item.user_properties += properties_of(snippet, self.site, tester)
        self._require_nvidia(where)

    def _require_nvidia(self, where: Location) -> None:
        if self._config.getoption("kerneldocs_require_nvidia") and where in self.tester.unchecked:
            raise UserError(f"NVIDIA's compilers must check it, but {self.tester.unchecked[where]}")


class PageFile(pytest.File):
    tests: SiteTests

    def collect(self) -> Iterator["PageItem"]:
        for where, subject in self.tests.picked[self.path]:
            inner = where.written if where.included_file else where.included_line
            for suffix, proof in self._proofs(subject):
                name = f"{where.file}:{where.line}{f'[{inner}]' if inner else ''}{suffix}"
                item = PageItem.from_parent(self, name=name, nodeid=name)
                item.tests, item.where = self.tests, where
                item.subject, item.proof = subject, proof
                item.add_marker("kerneldocs")
                yield item

    def _proofs(self, subject: Subject) -> list[tuple[str, Callable[[], object] | None]]:
        if not isinstance(subject, Directive):
            return [("", None)]
        from kerneldocs.exercises.proofs import proofs  # Few sites have any.

        folder = self.tests.site.settings.snippets / (subject.folder or "")
        try:
            return [(f"[{name}]", proof) for name, proof in proofs(folder)]
        except UserError:
            return [("", partial(proofs, folder))]  # It fails again, as a test.


class PageItem(pytest.Item):
    tests: SiteTests
    where: Location
    subject: Subject
    # What is proved of an exercise.
    proof: Callable[[], object] | None

    def runtest(self) -> None:
        try:
            if isinstance(self.subject, UserError):
                raise self.subject
            if isinstance(self.subject, Snippet):
                self.tests.check(self.subject, self)
            elif self.proof:
                self.proof()
        except Unavailable as why:
            reason = f"cannot run here, so its fresh recording stands: {why.message}"
            raise pytest.skip.Exception(reason, _use_item_location=True) from None
        except NotReached as why:
            raise pytest.skip.Exception(why.message, _use_item_location=True) from None
        except UserError as error:
            if isinstance(error, RunOwed) and self.tests.site.settings.allows_owed:
                raise pytest.skip.Exception(error.message, _use_item_location=True) from None
            problem = error.placed(self.where)
            if command := annotation(problem, self.tests.site.settings.root):
                self.user_properties.append((ANNOTATION, command))
            raise pytest.fail.Exception(str(problem), pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        # Were this the end of the test's id, pytest would print its dots as "::".
        return self.path, self.where.line - 1, f"kerneldocs {self.name}"
