"""The MkDocs plugin: hooks a build of the snippets into a build of the site."""

from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Literal

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from pygments.formatters.html import HtmlFormatter

from kerneldocs.adapters.generating import reads_html
from kerneldocs.adapters.jupyter import JUPYTER, set_up_jupyter
from kerneldocs.adapters.markdown_extension import add_extension
from kerneldocs.adapters.notebook_links import NotebookLinks
from kerneldocs.adapters.reporting import problem_report, progress_bar
from kerneldocs.adapters.site import PluginConfig, page_name, pages_of, root_url, settings_of
from kerneldocs.adapters.watcher import Watcher
from kerneldocs.find.notebooks import read_notebook
from kerneldocs.model.errors import UserError, counted
from kerneldocs.render.block import render_problem
from kerneldocs.render.templating import render_template
from kerneldocs.workflows.build import ASSETS, OWN_ASSETS, OWN_FILES, Build, PreparedPage
from kerneldocs.workflows.site import Site

log = get_plugin_logger("kerneldocs")

# Material colours Pygments' classes itself; other themes do not.
_CODE_COLOURS = f"{ASSETS}/code-colours.css"


class KernelDocsPlugin(BasePlugin[PluginConfig]):
    def __init__(self) -> None:
        self._serving = self._dirty = False
        self._watcher: Watcher | None = None
        # What ends with a build's snippets, and what ends with the server.
        self._running, self._watching = ExitStack(), ExitStack()
        self._progress = ExitStack()
        self._build: Build
        # The page being rendered.
        self._page = ""
        self._own_file: str | None = None
        self._prepared: PreparedPage | None = None
        # The text of each notebook to download, which replaces mkdocs-jupyter's plain copy.
        self._notebooks: dict[Path, str] = {}

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._serving, self._dirty = command == "serve", dirty

    def on_config(self, config: MkDocsConfig) -> None:
        try:
            self._settings = settings_of(config, self.config)
        except UserError as error:
            raise PluginError(str(error)) from error
        self._extension = add_extension(config.markdown_extensions)
        # First, so that a site's own styles can overrule ours.
        config.extra_css[:0] = _missing(".css", config.extra_css)
        config.extra_javascript += _missing(".js", config.extra_javascript)
        if config.theme.name != "material" and _CODE_COLOURS not in config.extra_css:
            config.extra_css.insert(0, _CODE_COLOURS)
        set_up_jupyter(config, self._settings.cache)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        for name in OWN_FILES:
            if files.get_file_from_path(path := f"{ASSETS}/{name}") is None:
                files.append(File.generated(config, path, abs_src_path=str(OWN_ASSETS / name)))
        if _CODE_COLOURS in config.extra_css:
            rules = HtmlFormatter(style="xcode").get_style_defs(".kd-snippet .highlight")
            own = "\n".join(rule for rule in rules.split("\n") if rule.startswith(".kd-"))
            files.append(File.generated(config, _CODE_COLOURS, content=own))

    # Last, since other plugins add pages until now, as Material's blog does.
    @event_priority(-90)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        built = [file for file in files if self._serving or file.inclusion.is_included()]
        self._extension.leaves_gaps = not reads_html(config.plugins)
        site = Site(self._settings, pages_of(built, config, self._settings))
        if self._watcher:
            self._watcher.build_started(site)
        try:
            self._build = Build(site)
        except UserError as error:
            raise PluginError(f"kerneldocs: {error}") from error
        self._running.callback(self._build.runner.close)
        self._build.start()
        self._running.callback(self._progress.close)
        self._progress.enter_context(progress_bar(self._build.runner.runs, self._settings))
        if site.found.directives or self._dirty:
            in_order = [*(page.file for page in nav.pages), *files.documentation_pages()]
            self._place({page_name(file.src_uri, self._settings): file for file in in_order})

    def _place(self, pages: dict[str, File]) -> None:
        found = self._build.site.found
        self._build.place_directives({name: file.url for name, file in pages.items()})
        # Under --dirty, MkDocs skips a page whose own file is older than its HTML.
        places = [snippet.location for snippet in found.snippets]
        places += (directive.location for directive in found.directives)
        places += filter(None, (problem.where for problem in found.problems))
        for name in {where.file for where in places} & pages.keys() if self._dirty else ():
            Path(pages[name].abs_dest_path).unlink(missing_ok=True)

    # This comes before mkdocs-jupyter, which then renders the executed copy.
    @event_priority(50)
    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        self._page, source = page_name(page.file.src_uri, self._settings), page.file.abs_src_path
        self._own_file = source
        self._build.root_url = root_url(page.url)
        try:
            self._prepared = self._build.prepare_page(self._page, Path(source)) if source else None
        except OSError as error:
            raise PluginError(f"{self._page}: cannot write to the cache: {error}") from error
        if self._prepared:
            page.file.abs_src_path = str(self._prepared.file)

    # First, so that no other plugin reads a snippet as a template.
    @event_priority(100)
    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        return self._extension.with_tokens(self._build, self._page, markdown)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        if self._prepared is None:
            return html
        page.file.abs_src_path, label = self._own_file, self._prepared.label
        if self._prepared.problem:
            return render_problem(self._prepared.problem)
        download = None
        if config.plugins[JUPYTER].config["include_source"]:
            download = f"{PurePosixPath(page.file.src_uri).stem}.ipynb"
        # These are slow to import.
        from kerneldocs.render.notebook import tidy_notebook
        from kerneldocs.render.notebook_download import as_download

        links = NotebookLinks(page, files, config.site_url)
        if download:
            file = self._prepared.file
            executed = read_notebook(file.name, file.read_text("utf-8-sig"))
            target = Path(page.file.abs_dest_path).with_name(download)
            self._notebooks[target] = as_download(executed, label, links.in_download)
        strip = str(render_template("notebook.html", label=label, download=download))
        title, end, rest = tidy_notebook(html, links.on_page).partition("</h1>")
        return f"{title}{end}{strip}{rest}" if end else f"{strip}{title}"

    # MkDocs has rendered every page's Markdown by now.
    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        self._fill_gaps(files)
        self._stop_snippets()
        for note in dict.fromkeys(map(str, self._build.notes)):
            log.info("%s", note)
        for warning in dict.fromkeys(map(str, self._build.warnings)):
            log.warning("%s", warning)
        if self._build.problems:
            report = problem_report(self._build.problems, self._settings.root)
            if not self._serving:
                raise PluginError(f"kerneldocs: {report}")
            log.error("%s", report)
        elif snippets := self._build.snippet_count:
            # One whose toolchain proved to be missing did not run.
            runs = sum(run.done() and not run.exception() for run in self._build.runner.runs)
            log.info("%s, %s", counted(snippets, "snippet"), counted(runs, "new run"))

    def _fill_gaps(self, files: Files) -> None:
        build = self._build
        self._extension.leaves_gaps, self._extension.has_seen_all_pages = False, True
        if not (build.late and build.late.passages):
            return
        self._progress.close()
        waiting = [run for run in build.runner.runs if not run.done()]
        self._progress.enter_context(progress_bar(waiting, self._settings))
        for page in (file.page for file in files):
            if page and page.content:
                build.root_url = root_url(page.url)
                page.content = build.late.filled(page.content, build.render_late)

    # A blog renders a post's opening again, on pages that lie elsewhere.
    @event_priority(100)
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self._build.root_url = root_url(page.url)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        try:
            while self._notebooks:
                target, text = self._notebooks.popitem()
                target.write_text(text, "utf-8")
            for level, notice in self._build.write_files(Path(config.site_dir)):
                log.log(level, "%s", notice)
        except (UserError, OSError) as error:
            raise PluginError(f"kerneldocs: {error}") from error
        self._build.tidy_cache()

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        self._watcher = Watcher()
        self._watcher.build_started(self._build.site)
        self._stop_snippets()
        signal = Path(self._watching.enter_context(TemporaryDirectory()), "changes")
        signal.touch()
        if Path(config.docs_dir) == self._settings.docs:  # Some plugins put another in its place.
            server.unwatch(config.docs_dir)
        server.watch(str(signal))
        self._watching.callback(self._watcher.stop)
        self._watcher.start(signal)

    def on_build_error(self, *, error: Exception) -> None:
        self._stop_snippets()

    def on_shutdown(self) -> None:
        self._stop_snippets()
        self._watching.close()

    def _stop_snippets(self) -> None:
        self._running.close()
        if self._watcher:
            self._watcher.snippets_ended(self._build.reads() if hasattr(self, "_build") else [])


def _missing(suffix: str, listed: list[Any]) -> list[str]:
    """The addresses of those of our files that the site does not list itself."""
    paths = (f"{ASSETS}/{name}" for name in OWN_FILES if name.endswith(suffix))
    return [path for path in paths if path not in map(str, listed)]
