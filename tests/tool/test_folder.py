"""A snippet sees the whole snippets folder, and depends on just what it reads there."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from kerneldocs.system.compiler import find_compiler
from kerneldocs.system.mirror import Mirror
from kerneldocs.system.storage import user_cache
from support.in_process import outputs, record, render, states
from support.project import fence
from support.tools import require

NAMES = ["a", "b.txt", "my file", "é.cu", ".hidden", "main.sh", "main.cpp"]
# Each name is spelled so that no reading of the source finds it.
SHELL_STEPS = [
    "ls -A {folder}",
    "find . -mindepth 1 -printf '%p %y %m\\n' | sort",
    "find . -type f -printf '%p %s %T@\\n' | sort",
    "grep -r 7 . | sort",
    "cat {file} || true",
    "[ -e {file} ] && echo there",
    "echo new >> {file} || true",
    "rm -rf {folder}/d0",
    "mkdir -p {folder}/made && cp -R {folder}/d1 {folder}/made || true",
    "chmod 400 {file} || true",
    "mv {file} moved || true",
    "rm -f {file} && mkdir {file} || true",
    "mv d0 aside && ln -s aside d0 || true",
]
CPP_STEPS = [
    "list({folder});",
    "std::cout << std::string(Reader(std::ifstream({file}).rdbuf()), {{}}) << '\\n';",
    "std::cout << fs::exists({file}) << fs::file_size({file}, error) << '\\n';",
    'std::ofstream({file}, std::ios::app) << "new";',
    'fs::remove_all({folder} / "d0", error);',
    'fs::create_directories({folder} / "made" / "deep", error);',
]
CPP_START = """\
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
namespace fs = std::filesystem;
using Reader = std::istreambuf_iterator<char>;
std::error_code error;
void list(fs::path folder) {
    std::set<fs::path> paths{fs::recursive_directory_iterator(folder, error), {}};
    for (auto& path : paths) std::cout << path.string() << '\\n';
}
int main(int, char** argv) {
"""


def random_tree(project, chance):
    folders = [".", "d0", "d1", "d0/d0", "d1/d0"]
    for folder in folders:
        (project.root / "snippets" / folder).mkdir(parents=True, exist_ok=True)
        for name in chance.sample(NAMES, chance.randrange(5)):
            file = project.write(f"snippets/{folder}/{name}", f"{chance.random()}\r\n\n")
            os.utime(file, (0, chance.uniform(1e9, 2e9)))
    (project.root / "snippets/link").symlink_to("d1")
    return [*folders, "link"]


def random_steps(chance, steps, folders, spell):
    for step in chance.choices(steps, k=6):
        folder = chance.choice(folders)
        yield step.format(folder=spell(folder), file=spell(f"{folder}/{chance.choice(NAMES)}"))


def in_a_full_copy(project, tmp_path, *command):
    copy = tmp_path / "full"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(project.root / "snippets", copy, symlinks=True)
    ran = subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return ran.stdout.decode().replace("\r", "").rstrip().lstrip("\n")


@pytest.mark.parametrize("seed", range(5))
def test_a_shell_prints_what_it_prints_in_a_full_copy(project, tmp_path, seed):
    chance = random.Random(seed)
    folders = random_tree(project, chance)

    def spell(path):
        return "".join(f"$'\\x{byte:02x}'" for byte in path.encode())

    # The times of files that a script writes would differ, so it prints times only at its start.
    steps = [step for step in SHELL_STEPS if "%T@" not in step]
    scripts = [
        "\n".join([SHELL_STEPS[2], *random_steps(chance, steps, folders, spell), "echo end"])
        for _ in range(8)
    ]
    # With one job, most scripts get a copy that an earlier one has changed.
    shown = outputs(project, *(fence("bash run", script) for script in scripts), jobs=1)
    assert shown == [
        in_a_full_copy(project, tmp_path, "bash", "-ec", s, "main.sh") for s in scripts
    ]


def test_cpp_prints_what_it_prints_in_a_full_copy(project, tmp_path):
    chance = random.Random(0)
    folders = random_tree(project, chance)

    def spell(path):
        return 'fs::path("{}")'.format("".join(f"\\{byte:03o}" for byte in path.encode()))

    steps = [step for _ in range(10) for step in random_steps(chance, CPP_STEPS, folders, spell)]
    code = "\n".join([CPP_START, 'list(".");', *steps, 'std::cout << "end"; }'])
    (tmp_path / "a.cpp").write_text(code, "utf-8")
    command = [*find_compiler().cxx, "-std=c++17", tmp_path / "a.cpp", "-o", tmp_path / "a"]
    with subprocess.Popen(command):
        shown = outputs(project, fence("cpp run", code))
    assert shown == [in_a_full_copy(project, tmp_path, tmp_path / "a")]


@pytest.mark.parametrize(
    ("language", "code"),
    [("bash", "ls -A"), ("python", "import os\nprint(*os.listdir())")],
)
def test_nothing_of_ours_lies_in_the_folder(project, language, code):
    project.write("snippets/only", "")
    record(project, fence(f"{language} run", code))
    assert outputs(project) == ["only"]


def test_a_program_that_asks_for_its_own_file_finds_the_others_beside_it(project):
    project.write("snippets/data", "found")
    code = "import pathlib\nprint(pathlib.Path(__file__).with_name('da' + 'ta').read_text())"
    assert outputs(project, fence("python run", code)) == ["found"]


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("ls ..", "docs\nmkdocs.yml\nsnippets\nsrc"),
        ("grep -r 'wo[r]d' ..", "../src/deep/f:word"),
        ("cd ../src; cat deep/{f,f}", "word\nword"),
    ],
)
def test_a_folder_beyond_the_snippets_is_whole_once_it_is_listed(project, command, shown):
    project.write("src/deep/f", "word\n")
    (project.root / "snippets").mkdir()
    assert outputs(project, fence("bash run", command)) == [shown]


def test_a_large_folder_is_not_copied_for_one_of_its_files(project):
    for number in range(1001):
        project.write(f"src/{number}.txt", str(number))
    # No reading of the script finds the second name, so that file is there only in a whole copy.
    script = "cd ../src; cat 7.txt; test -O $((4 + 4)).txt || echo ' alone'"
    assert outputs(project, fence("bash run", script)) == ["7 alone"]


@pytest.mark.parametrize("target", ["../data", "../data/f"])
def test_no_write_reaches_the_project_through_a_link(project, target):
    file = project.write("data/f", "old")
    (project.root / "snippets").mkdir()
    (project.root / "snippets/link").symlink_to(target)
    name = "link" if target.endswith("f") else "link/f"
    assert outputs(project, fence("bash run", f"echo new >> {name}; cat {name}")) == ["oldnew"]
    assert file.read_text() == "old"


def test_a_link_to_another_folder_of_the_project_is_whole(project):
    project.write("data/f1", "found")
    (project.root / "snippets").mkdir()
    (project.root / "snippets/link").symlink_to("../data")
    assert outputs(project, fence("bash run", "cat lin{k,k}/f1")) == ["foundfound"]


@pytest.mark.parametrize("source_is_newer", [True, False])
def test_make_goes_by_the_real_times(project, source_is_newer):
    require(shutil.which("make"), "no make")
    project.write("snippets/Makefile", "out: in\n\tcp in out\n")
    for name, is_newer in (("in", source_is_newer), ("out", not source_is_newer)):
        os.utime(project.write(f"snippets/{name}", name), (1e9 + is_newer,) * 2)
    shown = outputs(project, fence("bash run", "make -s; cat out"))
    assert shown == ["in" if source_is_newer else "out"]


@pytest.fixture
def left_by_the_emulator(project):
    require(shutil.which("make"), "no make")
    project.write("snippets/Makefile", "prog: main.cu\n\tnvcc main.cu -o prog\n")
    project.write("snippets/main.cu", '#include <cstdio>\nint main() { cudaFree(0); puts("CPU"); }')
    project.command("exec", "make", cwd=project.root / "snippets").passed()


@pytest.mark.usefixtures("left_by_the_emulator")
def test_a_program_for_the_emulator_is_built_again_for_a_card(project, card):
    project.page(fence("bash run", "make -s; ./prog"))
    project.build(**card).passed()
    assert project.outputs() == ["from the pretend card"]


@pytest.mark.usefixtures("left_by_the_emulator")
def test_a_program_for_the_emulator_never_runs_under_a_cards_name(project, card):
    project.page(fence('bash run needs="gpu"', "./prog"))
    project.build(**card).failed("was built for the CPU emulator")


def test_a_pack_keeps_the_times_of_files(project, card):
    os.utime(project.write("snippets/old", ""), (1e9, 1e9))
    project.page(fence('bash run needs="gpu"', "stat -c %Y ol{d,d}; cat ol{d,d}; ls"))
    project.build(**card, KERNELDOCS_VIA=f"{sys.executable} -S").passed()
    assert project.outputs() == ["1000000000\n1000000000\nold"]


@pytest.mark.parametrize(
    ("script", "changed", "state"),
    [
        ("cd kernels; cat a.cu", "kernels/b.cu", "fresh"),
        ("cd kernels; cat a.cu", "kernels/new.cu", "fresh"),
        ("cd kernels; sh all.sh", "kernels/b.cu", "fresh"),
        ("cd kernels; sh all.sh", "kernels/a.cu", "stale"),
        ("cd kernels; python show.py", "kernels/new.cu", "fresh"),
        ("cat kernels/{a,b}.cu", "kernels/b.cu", "stale"),
        ("wc -c kernels/b.cu", "kernels/b.cu", "stale"),
        ("cd kernels; sh size.sh", "kernels/b.cu", "stale"),
        ("ls -s kernels", "kernels/b.cu", "stale"),
        ("ls kernels", "kernels/b.cu", "fresh"),
        ("ls kernels; cd kernels; python show.py", "kernels/new.cu", "stale"),
        ("if [ -f new.cu ]; then echo there; fi", "new.cu", "stale"),
    ],
)
def test_only_what_a_shell_read_decides_freshness(project, script, changed, state):
    for name, text in {"a.cu": "", "b.cu": "", "all.sh": "cat a.cu || cat b.cu"}.items():
        project.write(f"snippets/kernels/{name}", f"{text}\n")
    project.write("snippets/kernels/size.sh", "wc -c b.cu")
    project.write("snippets/kernels/show.py", "import colorsys")
    record(project, fence("bash run", script))
    project.write(f"snippets/{changed}", "int changed;")
    assert states(project) == [state]


@pytest.mark.parametrize(
    ("script", "changed"),
    [
        ("cat {a,b} 2>&1; true", "project/snippets/b"),
        ("wc -c {a,a}", "project/snippets/a"),
        ("du -b -a | sort", "project/snippets/a"),
        ("cat ~/a", "home/a"),
        ("cat $HOME/a", "home/a"),
        ("cd; cat a", "home/a"),
        ("cd ~; cat a", "home/a"),
        ("folder=$(printenv HOME); cat $folder/a", "home/a"),
    ],
)
def test_the_cache_answers_only_for_what_it_can_check(
    project, tmp_path, monkeypatch, script, changed
):
    monkeypatch.setenv("KERNELDOCS_CACHE", str(user_cache()))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("project/snippets/a", "home/a"):
        project.write(tmp_path / name, "old")
    before = outputs(project, fence("bash run", f"set +e; {script}"))
    project.write(tmp_path / changed, "changed")
    assert outputs(project) != before


def test_a_file_that_no_shell_touched_costs_no_run(project):
    for name in "ab":
        project.write(f"snippets/{name}", name)
    outputs(project, fence("bash run", "cat a"))
    project.write("snippets/b", "changed")
    assert render(project).text == "0 new runs"


def test_where_reads_cannot_be_seen_every_file_counts(project, monkeypatch):
    def update(mirror, usual=Mirror.update):
        usual(mirror)
        mirror.shows_reads = False

    monkeypatch.setattr(Mirror, "update", update)
    project.write("snippets/a1", "old")
    record(project, fence("bash run", "true"))
    project.write("snippets/a1", "new")
    assert states(project) == ["stale"]


@pytest.mark.parametrize(
    ("language", "code", "shown"),
    [
        ("python", "print((lambda: 0).__code__.co_filename)", "main.py"),
        ("python", "import os\nprint(os.path.abspath('a'), os.getcwd())", "a ."),
        ("python", "import tempfile\nprint(tempfile.gettempdir())", "/tmp"),
        ("bash", "realpath -m ../src/a", "../src/a"),
        ("c", "#include <stdio.h>\n#include <unistd.h>\nint main() { puts(getcwd(0, 0)); }", "."),
    ],
)
def test_no_scratch_folder_is_named(project, language, code, shown):
    assert outputs(project, fence(f"{language} run", code)) == [shown]


def test_a_size_is_current_where_python_starts_the_script_that_asks(project):
    project.write("snippets/size.sh", "wc -c b.cu")
    project.write("snippets/b.cu", "1")
    code = 'import subprocess\nsubprocess.run(["sh", "size.sh"])'
    assert outputs(project, fence("python run", code)) == ["1 b.cu"]
    project.write("snippets/b.cu", "123")
    assert outputs(project) == ["3 b.cu"]
