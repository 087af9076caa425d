"""A site as pytest's items: one for each snippet, notebook and exercise proof."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

import pytest

from kerneldocs.adapters.pytest_summary import ANNOTATION, properties_of
from kerneldocs.adapters.reporting import annotation
from kerneldocs.adapters.site import config_file_in, load_site
from kerneldocs.compare.expectation import NotReached
from kerneldocs.model.errors import Location, Unavailable, UserError
from kerneldocs.model.snippet import Directive, Snippet
from kerneldocs.workflows.devices import NotRunYet
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.snippet_test import SnippetTest

_TEST_NAME = re.compile(r"(.+\.(?:md|markdown|ipynb)):(\d+)(?:\[.*\])?")
Subject = Snippet | Directive | UserError


class SiteTests:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        # The lines that the command line picked, by page.
        self.picked: dict[Path, set[int]] = defaultdict(set)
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
    def subjects(self) -> dict[Path, list[tuple[Location, Subject]]]:
        found = self.site.found
        placed: list[tuple[Location, Subject]] = [
            *((snippet.location, snippet) for snippet in found.snippets),
            *((each.location, each) for each in found.directives if each.kind == "exercise"),
            *((problem.where, problem) for problem in found.problems if problem.where),
        ]
        by_page = defaultdict(list)
        for where, subject in sorted(placed, key=lambda pair: pair[0]):
            page = Path(os.path.normpath(self.site.settings.root / where.file))
            by_page[page].append((where, subject))
        return by_page

    @cached_property
    def _folders(self) -> set[Path]:
        return {folder for page in self.subjects for folder in page.parents}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        args, here = self._config.args, self._config.invocation_params.dir
        if self._config.args_source != pytest.Config.ArgsSource.ARGS:
            walked = [os.path.normpath(here / arg) for arg in args]
            args += [str(p) for p in self.subjects if not any(map(p.is_relative_to, walked))]
        # A page may be a link, to a README say. Its tests bear the name that it has in the site.
        by_target = {page.resolve(): page for page in self.subjects}
        for index, arg in enumerate(args):
            name = _TEST_NAME.fullmatch(arg)
            page = Path(os.path.normpath(here / (name[1] if name else arg)))
            page = page if page in self.subjects else by_target.get(page.resolve(), page)
            if name or page in self.subjects:
                args[index] = str(page)
            if name:
                self.picked[page].add(int(name[2]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """pytest passes by folders with names such as "build", which a page may lie in."""
        ignored = map(os.path.abspath, self._config.getoption("ignore") or ())
        is_wanted = collection_path in self._folders and str(collection_path) not in ignored
        return False if is_wanted else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "PageFile | None":
        if file_path not in self.subjects:
            return None
        page = PageFile.from_parent(parent, path=file_path)
        page.tests = self
        return page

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
        finally:
            item.user_properties += properties_of(snippet, self.site, tester)
        if where in tester.unchecked and self._config.getoption("kerneldocs_require_nvidia"):
            raise UserError(f"NVIDIA's compilers must check it, but {tester.unchecked[where]}")


class PageFile(pytest.File):
    tests: SiteTests

    def collect(self) -> Iterator["PageItem"]:
        for where, subject in self.tests.subjects[self.path]:
            if where.line in self.tests.picked.get(self.path, [where.line]):
                included = f"[{where.written}]" if where.included_file else ""
                for suffix, proof in self._proofs(subject):
                    name = f"{where.file}:{where.line}{included}{suffix}"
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
            if isinstance(error, NotRunYet) and self.tests.site.settings.allows_owed:
                raise pytest.skip.Exception(error.message, _use_item_location=True) from None
            problem = error.placed(self.where)
            if command := annotation(problem, self.tests.site.settings.root):
                self.user_properties.append((ANNOTATION, command))
            raise pytest.fail.Exception(str(problem), pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        # Were this the end of the test's id, pytest would print its dots as "::".
        return self.path, self.where.line - 1, f"kerneldocs {self.name}"
