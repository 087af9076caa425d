import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerneldocs.find.fences import our_fences
from kerneldocs.languages.source_hash import source_hash
from support.programs import SQUARES
from support.project import fence

CODE = "for i in range(2):\n    print(i)\n"
CLEAN = f"# Title\n\n```python run\n{CODE}```\n"


def only(found):
    assert not found.problems
    [snippet] = found.snippets
    return snippet


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("\n", "  \n"),
        CLEAN.rstrip(),
        CLEAN.replace("```", "~~~"),
        CLEAN.replace("```", "`````"),
        CLEAN.replace("python", "Python"),
        CLEAN.replace("python run", " py  run"),
        CLEAN.replace("python run", "{.python run}"),
        CLEAN.replace("python run", "python {run}"),
        CLEAN.replace("run", "run timeout=60"),
        CLEAN.replace("run", "run timeout = '60'"),
        *(CLEAN.replace("run", f"run timeout={a}60{b}") for a, b in ("“”", "‘’", "„“", "«»")),
        CLEAN.replace("# Title", "---") + "\n---\n",
    ],
)
def test_a_page_as_people_save_it_gives_the_same_program(find_in, saved):
    snippet, clean = only(find_in(saved)), only(find_in(CLEAN))
    assert snippet.location.line == 3
    assert source_hash(snippet.program) == source_hash(clean.program)


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint(1)\n```\n",
        '```python title="how to run it"\nprint(1)\n```\n',
        '```python exec="on" session="theirs"\nprint(1)\n```\n',
        "````markdown\n```python run\nprint(1)\n```\n````\n",
        "~~~\n```python run\nprint(1)\n```\n~~~\n",
        "<!--\n```python run\nprint(1)\n```\n-->\n",
        "Text\n<!-- for later\n\n```python run\nprint(1)\n```\n\n-->\n",
        "Write ```python run``` to run a block.\n",
        "---\nnote: |\n  ```python run\n  print(1)\n  ```\n---\n",
    ],
)
def test_what_is_not_meant_to_run_is_left_alone(find_in, text):
    found = find_in(text)
    assert (found.snippets, found.problems) == ([], [])


@pytest.mark.parametrize(
    "before",
    ["`<!--` opens a comment.", "<!-- short -->", "Type <!-- to open.", "```html\n<!--\n```"],
)
def test_a_comment_that_is_only_mentioned_hides_nothing(find_in, before):
    assert only(find_in(f"{before}\n\n{CLEAN}\nhost --> device <!-- a real one -->\n"))


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("python rnu", "did you mean 'run'"),
        ("python runn", "did you mean 'run'"),
        ("pythonrun", "write `run` after the language"),
        ("python table", "write `run` after the language"),
        ("run python", "unknown option 'python'"),
        ("run", "the language comes first"),
        ("pyhton run", "did you mean 'python'"),
        ('python run="false"', "run takes no value"),
        ("python run tabel", "did you mean 'table'"),
        ('python run order="anny"', "did you mean 'any'"),
        ('python run expect="out-of-bound"', "did you mean 'out-of-bounds'"),
        ('python run output="hidden"', "collapsed, none"),
        ('python run timeout="soon"', 'timeout="60"'),
        ('python run timeout="0"', "no positive number"),
        ('python run tolerance="nan"', "no positive number"),
        ("python run timeout", "needs a value"),
        ("python run timeout=1 timeout=2", "given twice"),
        ('python run table="{size} {time}" varies="tim"', "did you mean 'time'"),
        ("pycon run table", "takes no table"),
        ('python run varies="time"', "has no field"),
        ('c run emulator_args="1"', "the emulator never runs"),
        ('cuda run emulator_args="1" needs="gpu"', "keeps it off the emulator"),
        ('python run title="open', "cannot read the options"),
        ('python run args="it\'s"', "open quote"),
        ('python run table="no fields"', "has no field"),
        ('python run table="{a} {"', "lone {"),
        ('python run show="main"', "no region 'main'"),
        ('python run hl_lines="one"', "2 5-7"),
        ('python run name="../up"', "not valid"),
        ('python run map="out"', "only for cuda snippets and CuPy"),
        ('cuda run map="out:4"', "rows x columns"),
        ('cuda run map="out" needs="gpu"', "come from the emulator"),
        ('cuda run expect="race" check="off"', "come from the checks"),
        ('cuda run session="a"', "inline Python"),
        ('python run file="a.py"', "both a file and a body"),
        ("cmake run", "project folder"),
        ('python run inputs="data/*.csv"', "fits no file in snippets/"),
        ('python run inputs="../../*"', "outside the project"),
        ("python run args=‘open", "cannot read the options"),
        ("exercise", "folder="),
    ],
)
def test_a_bad_header_is_an_error_with_its_line_and_fix(find_in, header, words):
    found = find_in("# Title\n\n" + fence(header, "print(1)"))
    [problem] = found.problems
    assert str(problem).startswith("docs/index.md:3: ")
    assert words in str(problem)
    assert not found.snippets


@pytest.mark.parametrize("first", ["```python run\nprint(1)\n", "```text\nforgotten\n"])
def test_a_fence_left_open_does_not_swallow_the_next(find_in, first):
    found = find_in(f"{first}\n{fence('python run', 'print(2)')}")
    assert [str(problem.where) for problem in found.problems] == ["docs/index.md:1"]
    assert [snippet.location.line for snippet in found.snippets] == [4]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("sqares.cu", "did you mean 'squares.cu'"),
        ("../../secret.h", "outside the project"),
        ("../env/a.cu", "outside the project"),
        ("/etc/hostname", "outside the project"),
        ("link.cu", "outside the project"),
        ("reaches.cu", "outside the project"),
        ("latin.cu", "snippets/latin.cu:2: snippets/latin.cu is not UTF-8"),
    ],
)
def test_a_file_must_be_text_in_the_project(project, find_in, path, words):
    project.write("snippets/squares.cu", SQUARES)
    project.write("snippets/latin.cu", "\n// caf\xe9\n".encode("latin-1"))
    project.write("snippets/reaches.cu", '#include "link.cu"\n')
    (project.root / "snippets/link.cu").symlink_to(project.write("../secret.h", ""))
    project.write("env/pyvenv.cfg", "")
    project.write("env/a.cu", "")
    [problem] = find_in(fence(f'cuda run file="{path}"')).problems
    assert str(problem).startswith("docs/index.md:1: ")
    assert words in str(problem)


def test_a_program_is_all_that_it_includes_imports_or_opens(project, find_in):
    project.write("snippets/a/main.cu", '#include "../common/b.h"\n#include <c.h>\n')
    project.write("snippets/common/b.h", '#include "d.h"\n#include "b.h"\n')
    project.write("snippets/common/d.h", "")
    project.write("snippets/a/inc/c.h", "")
    project.write("snippets/a/unused.h", "")
    project.write("snippets/p/main.py", "from tools import sizes\nopen('kernel.cu')\n")
    project.write("snippets/p/tools/__init__.py", "")
    project.write("snippets/p/tools/sizes.py", "from . import device\n")
    project.write("snippets/p/tools/device.py", "from numba import cuda\n")
    project.write("snippets/p/kernel.cu", "")
    page = fence('cuda run file="a/main.cu" flags="-I inc"') + fence('python run file="p/main.py"')
    cuda, python = (snippet.program for snippet in find_in(page).snippets)
    names = {cuda.name_of(source.path) for source in cuda.sources}
    assert names == {"main.cu", "../common/b.h", "../common/d.h", "inc/c.h"}
    assert len(python.sources) == 5
    assert python.gpu_libraries == {"numba"}


def test_a_file_that_is_only_named_comes_along_whole_and_changes_nothing_else(project, find_in):
    project.write("snippets/dot.png", b"\x89PNG\r\n\0")
    project.write("snippets/old.py", "")
    project.write("snippets/other.py", "import cupy")
    program = only(
        find_in(fence("python run", "'dot.png', 'other.py', '../../other.yml'  # 'old.py'"))
    ).program
    found = [(source.path, source.is_data) for source in program.sources[1:]]
    assert found == [("snippets/dot.png", True), ("snippets/other.py", False)]
    assert not program.gpu_libraries


@pytest.mark.parametrize(
    ("code", "libraries"),
    [
        ("import cupy as cp", {"cupy"}),
        ("def f():\n    from cupy.cuda import Event", {"cupy"}),
        ("import numba\nnumba.cuda.jit", {"numba"}),
        ("import numba.cuda, cupy", {"numba", "cupy"}),
        ("from numba import njit", set()),
        ("print('import cupy')  # import cupy", set()),
    ],
)
def test_python_is_for_a_gpu_only_if_it_imports_one(find_in, code, libraries):
    assert only(find_in(fence("python run", code))).program.gpu_libraries == libraries


def test_a_region_is_shown_without_its_markers(project, find_in):
    project.write("snippets/squares.cu", SQUARES)
    snippet = only(find_in(fence('cuda run file="squares.cu" show="kernel"')))
    assert snippet.display.code.text == "".join(SQUARES.splitlines(keepends=True)[3:7])
    assert "8<" not in snippet.program.main.text
    assert str(snippet.line_maps["snippets/squares.cu"].locate(3)) == "snippets/squares.cu:4"


def test_the_pieces_of_a_region_are_dedented_each_by_itself(find_in):
    start, end = "// --8<-- [start:a]\n", "// --8<-- [end:a]\n"
    code = f"{start}int x;\n{end}int main() {{\n{start}    x = 1;\n{end}}}"
    assert only(find_in(fence('c run show="a"', code))).display.code.text == "int x;\n\nx = 1;\n"


def test_one_file_has_a_recording_for_each_set_of_flags_and_args(project, find_in):
    project.write("snippets/a.c", "")
    options = ["", 'show="none" timeout="90"', 'flags="-DN=2"', 'args="-DN=2"']
    found = find_in("".join(fence(f'c run file="a.c" {each}') for each in options))
    names = [snippet.recording for snippet in found.snippets]
    assert names[0] == names[1]
    assert len(set(names)) == 3
    assert found.snippets[0].run.timeout == 90


def test_a_name_is_used_once_on_a_page(find_in):
    [problem] = find_in(2 * fence('python run name="a"', "pass")).problems
    assert "docs/index.md:5: the name 'a' is taken by line 1" in str(problem)


BODY_LINE = st.text(" \t`~<!->ab#", max_size=8).filter(lambda line: "````" not in line)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "    ", "        ", "> ", "\t", ">     "]),
            st.lists(BODY_LINE, max_size=4),
            st.booleans(),
        ),
        max_size=5,
    )
)
def test_every_run_fence_is_found_whole_at_its_line(blocks):
    lines, planted = [], []
    for prefix, body, runs in blocks:
        if runs:
            planted.append((len(lines) + 1, tuple(body)))
        header = "````c run" if runs else "````c"
        lines += [prefix + line for line in (header, *body, "````")] + ["", "Some text.", ""]
    assert [(found.line, found.body) for found in our_fences(lines)] == planted
