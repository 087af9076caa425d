"""A shell's commands fail as their author would expect, and show nothing of ours."""

import subprocess
import sys

import pytest

from support.in_process import outputs, render
from support.project import fence

FLOOD = "python -c 'for n in range(10**5): print(n)' 2>/dev/null"


@pytest.fixture(autouse=True)
def _crashing_program(project):
    project.write("snippets/p", "#!/bin/sh\necho step\nexit ${1:-3}\n").chmod(0o755)


@pytest.mark.parametrize(
    "script",
    [
        "./p | tail -5",
        "./p 1 2>&1 | cat | wc -l",
        "echo a | ./p | cat",
        "./p | head -1",
        "./p && echo checked",
        "echo a | ./p > /dev/null && echo checked",
        "x=$(./p | tail -1)",
        "(./p; echo hidden) | cat",
        "for n in 1 2; do\n  ./p |\n    cat\ndone",
        "if true; then ./p | cat; fi",
        "f() { ./p | cat; }\nf",
        "time ./p | cat",
        "./p <<END | cat\ntext\nEND",
        "sh -c 'kill -SEGV $$' | cat",
        "grep x absent | wc -l",
        "echo 'try set +e'\n./p | cat",
    ],
)
def test_a_crash_before_a_pipe_or_an_and_fails(project, script):
    render(project, fence("bash run", f"{script}\necho end")).failed("which exited with status")


@pytest.mark.parametrize(
    "script",
    [
        "yes | head -2",
        "yes | head -1 && echo reached",
        f"{FLOOD} | head -1",
        "grep absent p | wc -l",
        "diff p /dev/null | head -1",
        "[ -f absent ] && echo found",
        "(( 0 )) && echo true",
        "./p | cat || echo handled",
        "./p && echo ok || echo handled",
        "if ./p | grep -q step; then echo found; fi",
        "! ./p | grep absent",
        "./p | cat\necho ${PIPESTATUS[0]}",
        "set +e\n./p | cat",
        "f() { ./p && echo ok; }\nf || echo handled",
        "for f in p q; do [ -f $f ] && echo $f; done | sort",
        "echo 'a | b && c' é \"$(echo d | tr d e)\" | cat",
        "case b in a|b) echo $((1 | 2));; esac",
        "[[ a && b ]] && cat <<END | tr x y\nx | x\nEND",
        "f() { echo $1 | tr a b; }; export -f f; bash -c 'f a'",
        "f() { echo a | cat; }; declare -f f",
        "sleep 1 &\njobs | wc -l",
        "sh -c 'echo error >&2' > /dev/null |& wc -l",
        "verbose=false; $verbose && echo more",
        "even() { (( $1 % 2 == 0 )); }; for n in 1 2; do even $n && echo $n; done",
        "ls absent 2>/dev/null | wc -l",
        "set -x\necho a && echo $0",
    ],
)
def test_other_scripts_print_what_bash_prints(project, script):
    text = f"{script}\necho end"
    [shown] = outputs(project, fence("bash run", text))
    plain = subprocess.check_output(
        ["bash", "-ec", text.replace("python ", f"{sys.executable} "), "main.sh"],
        cwd=project.root / "snippets",
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert shown == plain.rstrip()


def test_a_crash_in_a_transcript_is_placed_at_its_command(project):
    ran = render(project, fence("console run", "$ true\n$ ./p | tail -5\n$ echo later"))
    ran.failed("docs/index.md:3: it runs `./p`, which exited with status 3")


def test_a_trace_shows_only_the_authors_commands(project):
    render(project, fence("console run", "$ set -x\n$ echo 2\n$ echo 3")).passed()
    assert project.texts(".highlight code") == [
        "$ set -x\n$ echo 2\n+ echo 2\n2\n$ echo 3\n+ echo 3\n3\n"
    ]
