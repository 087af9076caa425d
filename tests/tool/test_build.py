import io
import subprocess
import sys
import textwrap
import zipfile

import pytest

from support.in_process import render
from support.programs import CUPY_DOUBLE, HELLO, SQUARES, UNGUARDED
from support.project import CONFIG, MATERIAL, fence

NESTING = CONFIG + "markdown_extensions: [admonition, pymdownx.tabbed, pymdownx.snippets]\n"


def cells(table):
    return [[cell.get_text() for cell in row.select("th, td")] for row in table.select("tr")]


def download(project, snippet):
    return (project.root / "site" / snippet.select_one("a[download]")["href"]).read_bytes()


def test_each_language_runs_and_says_where(project):
    project.write("snippets/squares.cu", SQUARES)
    project.write("snippets/sum/main.c", '#include "n.h"\nint main(int c, char** v) { SAY; }')
    project.write("snippets/sum/n.h", '#include <stdio.h>\n#define SAY printf("%d %s", N, v[1])')
    project.page(
        fence('cuda run file="squares.cu" show="kernel" table map="out" linenums="1"'),
        fence("python run", CUPY_DOUBLE),
        fence("c run file='sum/main.c' flags='-DN=7' args='\"a b\"'"),
        fence("cpp run", '#include <cstdio>\nint main() { auto n = 6 * 7; printf("%d", n); }'),
        fence("python", "print('left alone')"),
    )
    assert "WARNING" not in project.build("--strict").passed().text
    cuda, _, c, _ = project.html().select(".kd-snippet")
    squares = [[str(i), str(i * i)] for i in range(6)]
    assert cells(cuda.select_one("table.kd-table")) == [["i", "square"], *squares]
    assert len(cuda.select(".kd-table td:not(.kd-words)")) == 12
    assert cuda.select("svg")
    assert "main" not in cuda.select_one(".highlight").get_text()
    assert "int main" in cuda.select_one("details .highlight").get_text()
    assert download(project, cuda).decode().splitlines() == [
        line for line in SQUARES.splitlines() if "8<" not in line
    ]
    assert zipfile.ZipFile(io.BytesIO(download(project, c))).namelist() == ["main.c", "n.h"]
    assert c.select_one(".kd-command").get_text() == "cc main.c -DN=7 && ./a.out 'a b'"
    assert project.outputs() == ["[0, 2, 4]", "7 a b", "42"]
    assert project.texts(".kd-label") == 2 * ["Ran on the CPU emulator"] + 2 * ["Ran on the CPU"]


def test_snippets_work_wherever_markdown_nests(project):
    def nested(prefix, word):
        block = fence("python run", f"if True:\n\tprint('{word}')")
        return textwrap.indent(block, prefix, lambda line: True) + "\n"

    project.write("mkdocs.yml", NESTING)
    project.page(
        "---\ntitle: Nested\n---\n",
        '!!! note\n\n    === "Tab"\n\n' + nested(" " * 8, "tab"),
        "1. Step\n\n" + nested("    ", "list"),
        "Quote:\n\n" + nested("> ", "quote"),
        "Indented for no reason:\n\n" + nested("    ", "stray"),
    )
    project.build("--strict").passed()
    assert project.outputs() == ["tab", "list", "quote", "stray"]
    assert project.texts(".admonition .tabbed-set .kd-text") == ["tab"]
    assert project.texts("li .kd-text") == ["list"]
    assert project.texts("blockquote .kd-text") == ["quote"]
    assert not project.html().select("pre .kd-snippet, p .kd-snippet")


def test_text_stays_text(project):
    hostile = "<script>alert(1)</script> **b** `c` | {{ x }} {% y %} &amp; [a](b) \\*"
    code = f"print({hostile!r})\n'''\n;--8<-- \"mkdocs.yml\"\n~~~\n'''"
    project.write("mkdocs.yml", NESTING)
    project.page(
        fence(f'python run title="{hostile}"', code),
        fence('python run table="{<b>`a`</b>}: {**x**}"', f"print('1:', {hostile!r})"),
        fence(
            "python run", r"import os; os.write(1, b'\x1b[31mred\x1b[0m \xff \x02wzxhzdk:0\x03')"
        ),
    )
    project.build("--strict").passed()
    article = project.html().select_one("article")
    assert not article.select("script, b, strong")
    assert project.outputs() == [hostile, "red \ufffd wzxhzdk:0"]
    assert article.select_one(".filename").get_text() == hostile
    assert article.select_one(".highlight code").get_text() == f"{code}\n".replace("\n;", "\n")
    assert cells(article.select_one(".kd-table")) == [["<b>`a`</b>", "**x**"], ["1", hostile]]


@pytest.mark.parametrize(
    ("options", "code", "selector", "texts"),
    [
        ('output="none"', "print(1)", ".kd-output", []),
        ("", "pass", ".kd-output", []),
        ('output="collapsed"', "print('folded')", "details:not([open]) .kd-text", ["folded"]),
        ('show="none"', "print(1)", ".highlight", []),
        ('hl_lines="1"', "pass", ".hll", ["pass\n"]),
    ],
)
def test_display_options(project, options, code, selector, texts):
    render(project, fence(f"python run {options}", code)).passed()
    assert project.texts(selector) == texts


@pytest.mark.parametrize(
    ("options", "words"), [('varies="took {} ms"', "no GPU figures"), ('order="any"', "Sorted")]
)
def test_a_note_says_how_an_output_may_change(project, options, words):
    render(project, fence(f"python run {options}", "print('took 3 ms')")).passed()
    assert words in project.texts(".kd-note")[0]


def test_what_goes_wrong_on_purpose_is_shown(project):
    project.page(
        fence('cuda run expect="out-of-bounds" show="kernel"', UNGUARDED),
        fence('c run expect="compile-error"', "int main() { return missing; }"),
        fence('python run expect="failure"', "print('so far')\n1 / 0"),
    )
    render(project).passed()
    finding, compiler, failure = project.html().select(".kd-snippet")
    # Threads 6 and 7 are past the six elements, and 6 = 1 * 4 + 2.
    assert "main.cu:5: out-of-bounds: block 1, thread 2" in finding.get_text()
    assert finding.select_one(".hll").get_text().strip() == "out[i] = i * i;"
    assert "missing" in compiler.select_one(".kd-fault").get_text()
    assert 'File "main.py", line 2' in failure.get_text()
    assert "so far" in failure.select_one(".kd-output").get_text()


def test_every_failure_is_listed_with_its_line_and_its_own_words(project):
    project.write("snippets/bad.cu", UNGUARDED)
    added = "\n" + fence("python run", "exit(4)")
    project.write(
        "add.py", f"def on_page_markdown(text, **_): return text + {added!r} * ('+' == text)"
    )
    project.write("mkdocs.yml", f"{CONFIG}hooks: [add.py]")
    project.page(
        fence("cuda run", "int main() {\n  return missing;\n}"),
        fence("c run", "int main() { return *(volatile int*)0; }"),
        fence("python run", "import sys\nsys.exit('gave up')"),
        fence('cuda run file="bad.cu"'),
        fence('python run expect="failure"', "pass"),
        fence("python run table", "print('a,b\\n1')"),
        fence("python run tabel", "pass"),
        fence('cuda run map="nowhere"', SQUARES),
    )
    project.page("+", name="other")
    project.build(GITHUB_ACTIONS="true").failed(
        "9 problems",
        "docs/index.md:1: it does not compile",
        "docs/index.md:3:",
        "docs/index.md:7: it crashed (Segmentation fault)",
        "docs/index.md:11: it exited with status 1\n  | gave up",
        "snippets/bad.cu:6: out-of-bounds",
        'docs/index.md:20: it has expect="failure", but ran without fault',
        "docs/index.md:24: row 1 of its table",
        "docs/index.md:28: unknown option 'tabel'",
        "docs/index.md:32: no launch has a buffer parameter 'nowhere'",
        "docs/other.md:1 (generated line 2): it exited with status 4",
        "::error file=docs/index.md,line=11,title=kerneldocs::it exited with status 1%0A",
    )


def test_a_site_elsewhere_with_odd_names_and_an_inherited_config(project, tmp_path):
    project.write("base.yml", "site_name: T\nplugins:\n  kerneldocs: {snippets: mes exemples}\n")
    tag = "!!python/name:pymdownx.superfences.fence_code_format"
    fences = f"custom_fences: [{{name: mermaid, class: mermaid, format: {tag} ''}}]"
    project.write(
        "mkdocs.yml",
        f"INHERIT: base.yml\nmarkdown_extensions:\n- pymdownx.superfences:\n    {fences}",
    )
    saved = "\ufeff" + HELLO.replace("\n", "\r\n").rstrip()
    project.write("mes exemples/été/bon jour.cu", saved)
    project.page(fence('CUDA run file="été/bon jour.cu" order="any"'), name="leçon un")
    config = project.root / "mkdocs.yml"
    project.build("--strict", "-f", config, cwd=tmp_path).passed()
    assert project.outputs("leçon un") == ["block 0\nblock 1\nblock 2"]
    project.command("record", "-f", config, cwd=tmp_path).passed()
    tested = project.pytest("--kerneldocs-config", config, cwd=project.root / "docs").passed()
    assert "1 passed" in tested.stdout


def test_a_page_that_is_not_utf8_is_named(project):
    project.write("docs/index.md", "# Home\n\ncaf\xe9\n".encode("latin-1"))
    project.write("docs/wide.md", "# Wide\n".encode("utf-16"))
    built = project.build().failed("docs/index.md:3", "docs/wide.md:1", "save it as UTF-8")
    assert "Traceback" not in built.text


SESSION = [
    "from __future__ import annotations\nimport math\nside = 3\nside, 'é'",
    "def area(x: Unknown):\n    return x * x\n\nprint('defined')",
    "area(side);",
    "math.sqrt(\n    area(side)\n)  # the side again",
]


def test_a_session_builds_on_itself_and_downloads_as_one_program(project):
    blocks = [fence('python run session="s"', code) for code in SESSION]
    project.page(*blocks[:2], fence("python run", "print('side' in globals())"), *blocks[2:])
    render(project).passed()
    assert project.outputs() == ["(3, 'é')", "defined", "False", "3.0"]
    last = project.html().select(".kd-snippet")[-1]
    assert last.select_one("code").get_text() == f"{SESSION[-1]}\n"
    joined = subprocess.run(
        [sys.executable, "-"], input=download(project, last), capture_output=True
    )
    assert joined.stdout.decode() == "(3, 'é')\ndefined\n3.0\n"


def test_a_session_fails_at_its_own_block_only(project):
    runs = ["def f():\n    return 1 / 0", "f()", "print('never')"]
    project.page(*(fence('python run session="a"', code) for code in runs))
    project.page(*(fence('python run session="a"', code) for code in ("1", "2 +", "3")), name="b")
    render(project).failed(
        "2 problems",
        "docs/index.md:6: it exited with status 1",
        'File "docs/index.md", line 3, in f',
        "docs/b.md:5: it does not compile",
    )


def test_a_session_keeps_its_blocks_apart_whatever_they_do_to_stdout(project):
    rewrap = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint('one\\f')"
    blocks = (rewrap, "print('two')", "# nothing", "print('three')\nsys.exit()")
    project.page(*(fence('python run session="a"', code) for code in blocks))
    render(project).passed()
    assert project.outputs() == ["one", "two", "three"]


def test_a_session_must_reach_all_its_blocks(project):
    blocks = (fence('python run session="a"', code) for code in ("exit()", "print(2)", "1 / 0"))
    render(project, *blocks).failed("index.md:1: it ended the program, so the later blocks never")


def test_a_session_must_agree_on_its_arguments(project):
    blocks = (fence(f'python run session="a" args="{n}"', "pass") for n in "12")
    render(project, *blocks).failed(
        "index.md:5: a session is one program, and line 1 gives it other"
    )


def test_materials_classes_work_on_a_run_fence(project):
    annotated = fence("{ .python .annotate run }", "print(1)  # (1)!")
    annotated = fence("python run", "pass").rstrip() + "\n" + annotated
    project.page(annotated, "1. Why.\n\n", fence("{ .python .no-copy .annotate run }", "print(2)"))
    render(project).passed()
    assert project.texts(".kd-snippet > .highlight.annotate + ol > li") == ["Why."]
    assert project.html().select(".kd-snippet > .highlight.no-copy + .kd-rest")
    assert not project.html().select(".kd-snippet .kd-snippet, p .kd-snippet")
    assert project.outputs() == ["1", "2"]


def test_only_linked_files_are_published_and_a_large_one_once(project):
    project.write("snippets/large.bin", bytes(2 << 20))
    project.write("snippets/private.json", "unlinked")
    project.write("secret.txt", "outside snippets/")
    code = "print({}, len(open('large.bin').read()), len(open('../secret.txt').read()))"
    project.page(
        *(fence("python run", code.format(n)) for n in (1, 2)),
        fence('python run show="none" output="none"', "open('private.json')"),
    )
    render(project).passed()
    published = (project.root / "site/assets/kerneldocs/programs").iterdir()
    assert sorted(file.name[11:] for file in published) == ["large.bin", "main.py", "main.py"]
    assert project.texts(".kd-links a[download]") == 2 * ["Download", "large.bin"]


def test_a_session_that_expects_a_failure_still_tests_its_earlier_blocks(project):
    last = fence('python run session="a" expect="failure"', "1 / 0")
    project.page(fence('python run session="a"', "print(111)"), last)
    project.command("record").passed()
    project.edit("docs/index.md", "111", "222")
    project.pytest().failed("-111", "1 failed, 1 passed")
    project.edit("docs/index.md", "print(222)", "import nothing_of_the_kind")
    project.build().failed("docs/index.md:1: it exited with status 1")


def test_a_blog_post_runs_its_snippets(project):
    project.write("mkdocs.yml", MATERIAL.replace("[kerneldocs]", "[blog, kerneldocs]"))
    post = "---\ndate: 2026-01-02\n---\n# Sum\n\n" + fence("python run", "print(40 + 2)")
    project.page(post, name="blog/posts/sum")
    project.build("--strict").passed()
    for page in ("blog", "blog/2026/01/02/sum"):
        assert project.outputs(page) == ["42"]
        link = project.html(page).select_one(".kd-snippet a[download]")["href"]
        assert (project.root / "site" / page / link).is_file()
