"""One site under MkDocs, ProperDocs and Zensical, with the plugin and with the extension alone."""

import importlib.util
import shutil
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from support.programs import CUPY_DOUBLE, SQUARES, UNGUARDED
from support.project import MATERIAL, fence
from support.tools import require

REPOSITORY = Path(__file__).parents[2]
ZENSICAL = """\
[project]
site_name = "Test"

[project.markdown_extensions]
pymdownx.snippets = {}
kerneldocs = { snippets = "code" }
"""
EXTENSIONS = "markdown_extensions: [pymdownx.snippets, kerneldocs: {snippets: code}]\n"
CMAKE_LISTS = "cmake_minimum_required(VERSION 3.19)\nproject(p CXX)\nadd_executable(p main.cpp)"
PAGES = ("", "deep/figures", "deep/exercise")


@pytest.fixture
def site(project):
    for name in ("properdocs", "zensical"):
        require(importlib.util.find_spec(name), f"needs {name}")
    (project.root / "mkdocs.yml").unlink()
    project.write("zensical.toml", ZENSICAL)
    return project


def made_by_us(project, page):
    """The HTML of each block, with the addresses in it made absolute."""
    html = project.html(page)
    blocks = html.article.select(".kd-snippet, .kd-value, .kd-bench")
    for element in html.select("article :is(link, script), :is(.kd-snippet, .kd-bench) *"):
        del element["data-search-exclude"]  # Zensical removes it once it has made its index.
        for name in {"href", "src"} & element.attrs.keys():
            element[name] = urljoin(f"/{page}/" if page else "/", element[name])
            file = project.root / "site" / unquote(urlsplit(element[name]).path)[1:]
            assert file.is_file() or (file / "index.html").is_file(), element
    assert len(html.select("link[href$='kerneldocs/kerneldocs.css']")) == 1
    return [str(block) for block in blocks]


def test_every_kind_of_fence_gives_the_same_under_each_generator(site):
    require(shutil.which("cmake"), "needs CMake")
    site.write("code/squares.cu", SQUARES)
    site.write("code/part.md", fence("c run", '#include <stdio.h>\nint main() { puts("in"); }'))
    site.write("code/built/CMakeLists.txt", CMAKE_LISTS)
    site.write("code/built/main.cpp", '#include <cstdio>\nint main() { std::puts("CMake"); }')
    shutil.copytree(REPOSITORY / "snippets/exercises/guard", site.root / "code/guard")
    site.page(
        "---\ntitle: Home\n---\n# Home\n\n## Five squared is `output:squares 5,{}`\n\n",
        fence('cuda run file="squares.cu" name="squares" show="kernel" table map="out" counts'),
        fence('cuda run expect="out-of-bounds"', UNGUARDED),
        fence("python run", CUPY_DOUBLE),
        '--8<-- "code/part.md"\n\n',
        fence("pycon run", ">>> 6 * 7\n42"),
        fence("console run", "$ echo typed"),
        fence("bash run", "echo script"),
        fence("cpp run", '#include <cstdio>\nint main() { std::puts("C++"); }'),
        fence('cmake run file="built"'),
        fence("exercise-list"),
    )
    site.page(
        fence("python run", "import matplotlib.pyplot as plt\nplt.plot([1, 2])"),
        fence('python run image="a.pgm"', "open('a.pgm', 'w').write('P2 1 1 9 4')"),
        fence('python run table chart="bar"', "print('x,y,z\\n1,2,3')"),
        fence('python run output="markdown"', "print('**bold** [home](../../)')"),
        fence('python run session="s"', "n = 6"),
        fence('python run session="s"', "n * 7"),
        name="deep/figures",
    )
    site.page(fence('exercise folder="guard"'), fence("playground"), name="deep/exercise")

    def built(generator):
        shutil.rmtree(site.root / "site", ignore_errors=True)
        site.run(generator, "build", "--strict").passed()
        return [made_by_us(site, page) for page in PAGES]

    first = built("zensical")
    assert site.outputs()[1:] == ["[0, 2, 4]", "in", "script", "C++", "CMake"]
    assert site.texts("h2 .kd-value") == ["25"]
    assert len(site.html("deep/figures").select(".kd-picture > img")) == 2
    assert [len(blocks) for blocks in first] == [11, 6, 2]
    site.write("mkdocs.yml", MATERIAL + EXTENSIONS)
    assert built("mkdocs") == first
    assert built("properdocs") == first
    site.edit("mkdocs.yml", "plugins: [kerneldocs]\n", "")
    assert built("mkdocs") == first


def test_zensical_shows_no_stale_page_and_the_commands_read_its_config(site):
    site.write("code/show.py", "print(open('../number.txt').read())")
    site.write("number.txt", "1")
    site.page(fence('python run file="show.py"'))
    site.run("zensical", "build").passed()
    site.command("record").passed()
    site.write("number.txt", "2")
    site.run("zensical", "build").passed()
    assert site.outputs() == ["2"]
    assert made_by_us(site, "")
    site.pytest().failed("-1\n+2", "1 failed")

    site.page(fence('python run needs="gpu"', "pass"))
    site.run("zensical", "build", "--strict").failed("docs/index.md:1: it has no fresh GPU")
    site.page(fence("python run", "raise SystemExit('gave up')"))
    site.page(fence("python run tabel", "pass"), name="other")
    for _ in range(2):  # The second build must not pass on the first one's cached pages.
        failed = site.run("zensical", "build").failed("2 problems", "gave up", "docs/other.md:1")
        assert "Traceback" not in failed.text
    site.edit("zensical.toml", 'snippets = "', 'snipets = "')
    site.run("zensical", "build").failed("no setting 'snipets'; did you mean 'snippets'?")
