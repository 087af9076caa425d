"""A project's pages, rendered, recorded and tested in this process, on the CPU with no theme."""

import contextlib

from markdown import Markdown

from kerneldocs.adapters.commands.record import record_site
from kerneldocs.adapters.markdown_extension import BlocksExtension
from kerneldocs.adapters.reporting import problem_report
from kerneldocs.find import Page
from kerneldocs.model.errors import UserError
from kerneldocs.model.settings import Settings
from kerneldocs.workflows.build import Build
from kerneldocs.workflows.site import Site
from kerneldocs.workflows.snippet_test import SnippetTest
from kerneldocs.workflows.status import status_of
from support.project import Ran

EXTENSIONS = ["pymdownx.superfences", "admonition", "attr_list", "tables"]


def site_of(project, **settings):
    docs = project.root / "docs"
    pages = [Page(f"docs/{file.name}", file.name, file) for file in sorted(docs.glob("*.md"))]
    snippets = project.root / "snippets"
    return Site(Settings(project.root, snippets, docs, "cpu", via="", dask="", **settings), pages)


def render(project, *blocks, **settings):
    """As `project.build()`, after making the blocks its first page."""
    if blocks:
        project.page(*blocks)
    build = Build(site_of(project, **settings))
    with contextlib.closing(build.runner):
        build.start()
        for file in sorted((project.root / "docs").glob("*.md")):
            extension, folder = BlocksExtension(), file.stem.removesuffix("index")
            text = extension.with_tokens(build, f"docs/{file.name}", file.read_text("utf-8"))
            html = Markdown(extensions=[*EXTENSIONS, extension]).convert(text)
            project.write(f"site/{folder}/index.html", f"<article>{html}</article>")
    build.write_files(project.root / "site")
    if problems := build.problems + build.warnings:
        return Ran(1, "", problem_report(problems, project.root))
    return Ran(0, f"{len(build.runner.runs)} new runs", "")


def outputs(project, *blocks, **settings):
    render(project, *blocks, **settings).passed()
    return project.outputs()


def record(project, *blocks, **settings):
    if blocks:
        project.page(*blocks)
    assert record_site(site_of(project, **settings), ()) == 0


def states(project, **settings):
    site = site_of(project, **settings)
    return [status_of(snippet, site).state for snippet in site.found.snippets]


def verdict(project):
    """What pytest would say of the first snippet that fails, or "" if all pass."""
    site = site_of(project)
    with contextlib.closing(site.runner(live=True)) as runner:
        tester = SnippetTest(site, runner)
        try:
            for test in [tester.start(snippet) for snippet in site.found.snippets]:
                test.result()
        except UserError as error:
            return error.message
    return ""
