"""What a run read decides when it runs again, and when its recording is stale."""

import os
import py_compile
import shutil
import subprocess
import sys

import pytest

from support.in_process import record, render, states
from support.project import fence
from support.tools import require

# Each prints the number in its file, by a route that no reading of the source would find.
READERS = {
    "snippets/data/a.txt": "import glob\nprint(*(open(f).read() for f in glob.glob('data/*')))",
    "snippets/results (1)": "print(open('results (%d)' % 1).read())",
    "snippets/maybe/n": (
        "import pathlib\np = pathlib.Path('maybe', 'n')\nprint(p.exists() and p.read_text())"
    ),
    "above": "import os\nprint(open(os.path.join(os.pardir, 'above')).read())",
    "snippets/for_cat": "import os\nos.system('cat for' + '_cat')",
    "snippets/for_child": (
        "import subprocess, sys\n"
        "subprocess.run([sys.executable, '-c', 'print(open(\"for_\" + \"child\").read())'])"
    ),
    "snippets/plugin_a.py": "print(__import__('plugin_' + 'a').N)",
    "lib/bare/part.py": "import sys\nsys.path.append('../lib')\nimport bare.part as p\nprint(p.N)",
    "hiding/yaml.py": "import sys\nsys.path.insert(0, '../hiding')\nimport yaml\nprint(yaml.N)",
    "src/core.py": "import outer\nprint(outer.N)",
    "tools/tool.py": (
        "import os, sys\nsys.path.append(os.environ['MY_ROOT'] + '/tools')\n"
        "print(__import__('tool').N)"
    ),
}  # fmt: skip


def test_python_gets_and_depends_on_all_that_it_reads_of_the_project(project):
    def write(number):
        for name in READERS:
            project.write(name, f"N = {number}" if name.endswith(".py") else str(number))

    project.write("src/outer/__init__.py", "from core import N")
    project.environment |= {"PYTHONPATH": "src", "MY_ROOT": str(project.root)}
    project.environment.pop("PYTHONDONTWRITEBYTECODE", None)
    project.page(*(fence("python run", code) for code in READERS.values()))
    write(1)
    project.command("record").passed()
    assert "0 new runs" in project.build().passed().text
    assert project.outputs() == len(READERS) * ["1"]
    assert str(project.root).encode() not in b"".join(project.recordings().values())

    project.write("snippets/unrelated.csv", "")
    assert set(states(project)) == {"fresh"}
    write(2)
    assert set(states(project)) == {"stale"}
    project.build().passed()
    assert project.outputs() == len(READERS) * ["2"]

    write(1)
    project.write("snippets/data/b.txt", "1")
    assert states(project) == ["stale"] + (len(READERS) - 1) * ["fresh"]


def test_a_snippet_cannot_change_the_files_that_it_is_given(project):
    data = project.write("snippets/data/log", "old")
    code = """
    import os
    name = "data" + "/log"
    open(name, "a").write(" new")
    print(open(name).read())
    os.remove(name)
    print(os.path.exists(name), os.listdir("data"))
    """
    project.page(fence("python run", code))
    render(project).passed()
    assert (project.outputs(), data.read_text()) == (["old new\nFalse []"], "old")


def test_threads_and_processes_may_all_ask_for_files_at_once(project):
    for number in range(40):
        project.write(f"snippets/a/b/{number}", 20_000 * f"{number:2}")
    code = """
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
    def size(number):
        return len(open("a/b/%d" % (number // 4)).read())
    if __name__ == "__main__":
        print(sum({}(8).map(size, range(160))))
    """
    pools = ("ThreadPoolExecutor", "ProcessPoolExecutor")
    project.page(*(fence("python run", code.format(pool)) for pool in pools))
    render(project).passed()
    assert project.outputs() == 2 * [str(160 * 40_000)]


def test_a_fork_ends_as_a_new_python_does(project, tmp_path):
    code = f"""
    import threading, time
    class Last:
        def __del__(self):
            print("finalized", time.__name__)
    last, left_open = Last(), open({str(tmp_path / "out")!r}, "w")
    left_open.write("flushed")
    threading.Timer(0.1, print, ["late"]).start()
    """
    project.page(fence("python run", code))
    render(project).passed()
    assert (project.outputs(), (tmp_path / "out").read_text()) == (
        ["late\nfinalized time"],
        "flushed",
    )


def test_a_compiler_tells_which_headers_count_wherever_they_lie(project, tmp_path):
    outside = tmp_path / "system"
    outside.mkdir()
    code = '#include <stdio.h>\n#include <lib.h>\nint main() { printf("%d", N); }'
    project.page(
        *(fence(f'{language} run flags="-isystem {outside}"', code) for language in ("c", "cuda")),
        fence('cpp run flags="-iquote../include"', code.replace("<lib.h>", '"lib.h"')),
    )
    for number in ("111", "222"):
        for header in (outside / "lib.h", project.root / "include/lib.h"):
            project.write(header, f"#define N {number}")
        render(project).passed()
        assert project.outputs() == 3 * [number]


def test_what_compiled_code_reads_is_observed(project):
    code = r"""
    #include <stdio.h>
    int main(int, char** argv) {
        char name[9];
        sprintf(name, "d/%d", 7);
        FILE* files[] = {fopen(name, "r"), fopen("no suffix", "r"), fopen(argv[1] + 5, "r")};
        for (FILE* file : files) putchar(fgetc(file));
        return fgetc(fopen("k.cu", "r")) != '/';
    }
    """
    project.page(fence('cpp run args="--in=given"', code))
    project.write("snippets/no suffix", "x")
    project.write("snippets/given", "y")
    project.write("snippets/k.cu", "// A comment.")
    project.write("snippets/d/7", "a")
    record(project)
    project.write("snippets/k.cu", "// Opened, so that it counts.")
    assert states(project) == ["stale"]
    project.write("snippets/k.cu", "// A comment.")
    assert states(project) == ["fresh"]
    project.write("snippets/d/7", "b")
    assert states(project) == ["stale"]
    render(project).passed()
    assert project.outputs() == ["bxy"]

    by_c = "import ctypes\nif not ctypes.CDLL(None).fopen(b'../d/' + b'7', b'r'): raise OSError"
    project.page(fence("python run", by_c))
    render(project).failed('inputs="..."')


def test_the_project_is_the_git_work_tree_less_its_environments(project, tmp_path):
    require(shutil.which("git"), "no git")
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    project.write("../examples/a.py", "import installed, mine\nprint(installed.N + mine.N)")
    project.write("../env/pyvenv.cfg", "")
    packages = project.write(
        "../env/site-packages/installed.py", "N = 1\n__version__ = '1.0'"
    ).parent
    # As after `pip install .`
    for folder in (packages, tmp_path / "src"):
        project.write(folder / "mine.py", "N = 10")
    project.environment["PYTHONPATH"] = str(packages)
    project.page(fence('python run file="../../examples/a.py"'))
    project.command("record").passed()
    [(name, text)] = project.recordings().items()
    assert name == "files/__/__/examples/a.py.toml" and b"installed 1.0" in text

    # A reinstalled package makes the cache miss, and no recording stale.
    project.edit(packages / "installed.py", "N = 1", "N = 2")
    project.build().passed()
    assert (project.outputs(), states(project)) == (["12"], ["fresh"])
    project.edit("../src/mine.py", "10", "20")
    assert states(project) == ["stale"]

    # The old copy's numbers must not be recorded as those of the new source.
    project.write(
        packages / "mine-1.dist-info/direct_url.json", f'{{"url": "{tmp_path.as_uri()}"}}'
    )
    project.command("record").failed("src/mine.py", "install the project again")


@pytest.mark.parametrize("folder", ["../library", "../env/site-packages"])
def test_an_edit_in_the_second_of_the_last_compile_is_seen(project, folder):
    module = project.write(f"{folder}/quick.py", "N = 1")
    os.utime(module, (1e9 + 0.1,) * 2)
    os.utime(py_compile.compile(module), (1e9 + 0.2,) * 2)
    project.edit(module, "1", "2")
    os.utime(module, (1e9 + 0.3,) * 2)
    project.environment["PYTHONPATH"] = str(module.parent)
    project.page(fence("python run", "import quick\nprint(quick.N)"))
    project.build().passed()
    assert project.outputs() == ["2"]


def test_a_live_run_corrects_the_cache(project, tmp_path):
    unseen = f"import os\nprint(os.readlink({str(tmp_path / 'link')!r}))"
    project.page(fence("python run", unseen))
    (tmp_path / "link").symlink_to("old")
    project.build().passed()
    (tmp_path / "link").unlink()
    (tmp_path / "link").symlink_to("new")
    project.command("record").passed()
    project.build().passed()
    assert project.outputs() == ["new"]


def test_a_file_that_changes_during_a_run_is_read_again(project, tmp_path):
    counter = project.write(tmp_path / "counter", "")
    project.page(
        fence("python run", f"f = open({str(counter)!r}, 'r+')\nprint(len(f.read()))\nf.write('x')")
    )
    for count in ("0", "1"):
        render(project).passed()
        assert project.outputs() == [count]


def test_what_comes_or_goes_during_a_run_is_looked_at_again(project):
    # Each snippet looks, and then a command changes the project behind its back, unobserved.
    cases = {
        "print(len(os.listdir('ad' + 'ded')))": ("mkdir -p added/b", "2"),
        "print(os.path.exists('go' + 'ne'))": ("rm -f gone", "False"),
        "print(os.path.isdir('ma' + 'de'))": ("mkdir -p made", "True"),
        "print(len(glob.glob('ne' + 'w/*')))": ("mkdir -p new/a", "1"),
        "os.system('ls lis' + 'ted | wc -l')": ("cp -n listed/a listed/b", "2"),
    }
    for name in ("added/a", "gone", "listed/a"):
        project.write(f"snippets/{name}", "")
    blocks = []
    for look, (change, _) in cases.items():
        line = f"cd {project.root}/snippets; {change}".encode().hex()
        unobserved = f"ctypes.CDLL(None).system(bytes.fromhex({line!r}))"
        blocks.append(fence("python run", f"import ctypes, glob, os\n{look}\n{unobserved}"))
    project.page(*blocks)
    render(project).passed()
    render(project).passed()
    assert project.outputs() == [after for _, after in cases.values()]
    assert "0 new runs" in render(project).passed().text


PLAIN_PYTHON = """\
import numpy as np
import matplotlib.pyplot as plt
import atexit, os, sys, tempfile
print(__name__, sys.argv, sorted(k for k in globals() if not k.startswith("__")))
print(np.get_printoptions()["precision"], plt.rcParams["lines.linewidth"], plt.get_fignums())
print(os.getcwd() == sys.path[0], os.listdir(tempfile.gettempdir()), os.environ.get("LEFT"))
np.set_printoptions(precision=1)
plt.rcParams["lines.linewidth"] = 9
plt.figure()
os.environ["LEFT"] = tempfile.mkdtemp()
atexit.register(print, "at exit")
print(np.random.rand())
"""


@pytest.mark.parametrize("matplotlibrc", [False, True])
def test_a_fork_of_a_warm_parent_is_like_a_new_python(project, tmp_path, matplotlibrc):
    main = project.write("snippets/main.py", PLAIN_PYTHON)
    if matplotlibrc:
        project.write("snippets/matplotlibrc", "lines.linewidth: 4")
    project.page(*(fence(f'python run file="main.py" args="{n}"') for n in range(3)))
    render(project).passed()
    (tmp_path / "empty").mkdir()
    environment = {**os.environ, "TMPDIR": str(tmp_path / "empty")}
    *lines, _, last = subprocess.check_output(
        [sys.executable, "main.py", "2"], cwd=main.parent, env=environment, text=True
    ).splitlines()
    *shown, _, shown_last = project.outputs()[2].splitlines()
    assert (shown, shown_last) == (lines, last)
    assert len({output.splitlines()[-2] for output in project.outputs()}) == 3


def test_a_removed_temporary_file_is_not_taken_for_one_of_the_project(project):
    code = """
    import pathlib, tempfile
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "scratch" + ".bin").touch()
    """
    project.page(fence("python run", code))
    project.command("record").passed()
    project.write("snippets/scratch.bin", "unrelated")
    assert states(project) == ["fresh"]
