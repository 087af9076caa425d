import shutil

from kerneldocs.system.compiler import find_compiler
from support.in_process import render
from support.project import CONFIG, fence

RANDOM = "import os\nprint(os.urandom(8).hex())"


def test_only_what_changed_runs_again(project):
    project.write("snippets/helper.py", "WORD = 'one'")
    project.write("snippets/n.h", "#define N 1")
    project.write("snippets/random.py", RANDOM)
    project.page(
        fence('python run file="random.py"'),
        fence('python run file="random.py" show="none"'),
        fence("python run args='a'", "import helper, sys\nprint(helper.WORD, sys.argv[1])"),
        fence("c run", '#include <stdio.h>\n#include "n.h"\nint main() { printf("%d", N); }'),
    )
    assert "4 snippets, 3 new runs" in project.build().passed().text
    token, shared, *_ = project.outputs()
    assert token == shared

    project.edit("snippets/helper.py", "one", "two")
    project.edit("snippets/n.h", "1", "2")
    assert "2 new runs" in project.build().passed().text
    assert project.outputs() == [token, token, "two a", "2"]

    project.edit("docs/index.md", "args='a'", "args='b'")
    project.edit("docs/index.md", 'show="none"', 'title="Only its look changed"')
    wrapper = project.write("other-c++", f'#!/bin/sh\nexec {" ".join(find_compiler().cxx)} "$@"')
    wrapper.chmod(0o755)
    assert "2 new runs" in project.build(KERNELDOCS_CXX=str(wrapper)).passed().text
    assert project.outputs() == [token, token, "two b", "2"]


def test_a_damaged_or_unwritable_cache_is_a_miss(project):
    project.page(*(fence("python run", f"print({n} * 111)") for n in (1, 2, 3)))
    render(project).passed()
    results = project.root / ".cache/kerneldocs/results"
    cut, flipped, swapped = sorted(
        results.iterdir(), key=lambda entry: b"222" not in entry.read_bytes()
    )
    swapped.write_bytes(flipped.read_bytes())
    flipped.write_bytes(flipped.read_bytes().replace(b'"text":"', b'"text":"9'))
    cut.write_bytes(cut.read_bytes()[:-9])
    assert "3 new runs" in render(project).passed().text
    assert project.outputs() == ["111", "222", "333"]

    shutil.rmtree(results)
    results.write_text("a file where the folder should be")
    render(project).passed()


def test_a_failure_is_not_cached(project, tmp_path):
    project.page(fence("python run", f"print(open({str(tmp_path / 'late')!r}).read())"))
    render(project).failed("FileNotFoundError")
    (tmp_path / "late").write_text("here now")
    render(project).passed()
    assert project.outputs() == ["here now"]


def test_two_builds_at_once_agree(project):
    project.page(*(fence("python run", f"print({n} * 111)") for n in range(1, 9)))
    with project.start("mkdocs", "build", "-d", "other") as other:
        project.build().passed()
        other.communicate()
    assert other.returncode == 0
    assert "0 new runs" in project.build().passed().text
    assert project.outputs() == [str(n * 111) for n in range(1, 9)]


def test_secrets_stay_out_and_a_setting_lets_variables_in(project):
    names = ["DEPLOY_TOKEN", "NVIDIA_API_KEY", "COURSE_YEAR", "CUDA_MODULE_LOADING"]
    code = f"import os\nprint([os.environ.get(n) for n in {names}])\nopen('litter', 'w')"
    project.page(fence("python run", code))
    setting = "[kerneldocs: {environment: ['COURSE_*']}]"
    project.write("mkdocs.yml", CONFIG.replace("[kerneldocs]", setting))
    for value in ("1", "2"):
        project.build(**dict.fromkeys(names, value)).passed()
        assert project.outputs() == [str([None, None, value, value])]
    assert not list(project.root.rglob("litter"))


def test_an_edited_library_outside_the_site_is_not_served_stale(project):
    project.page(fence("python run", "from mine import parts\nprint(parts.VALUE)"))
    project.write("lib/mine/__init__.py", "")
    for value in ("1", "22"):
        project.write("lib/mine/parts.py", f"VALUE = {value}")
        project.build(PYTHONPATH=str(project.root / "lib")).passed()
        assert project.outputs() == [value]


def test_highlighting_follows_its_settings(project):
    project.page(fence("python run", "print(1)"), fence("python run", "print(1)"))
    for setting, selector in [
        ("linenums: false", ".highlight:not(:has(.linenos))"),
        ("linenums: true", ".highlight .linenos"),
        ("line_spans: s", "#s-0-1, #s-1-1"),
    ]:
        extensions = f"markdown_extensions: [pymdownx.highlight: {{{setting}}}]\n"
        project.write("mkdocs.yml", CONFIG + extensions)
        project.build().passed()
        first = project.html().select_one("article")
        assert len(first.select(selector)) == 2
    project.build().passed()
    assert project.html().select_one("article") == first
