"""Output as a terminal, Jupyter and doctest give it: stderr, displayed objects and `await`."""

import doctest
import re

from support.in_process import record, render, states, verdict
from support.project import fence

SESSION = 'python run session="s"'
NOISY = """\
import logging, os, statistics, sys, warnings
print("a")
logging.warning("pid %d in %s", os.getpid(), statistics.__file__)
for percent in (0, 50, 100):
    print(f"\\r{percent:3}%", end="", file=sys.stderr)
    print("b")
print(file=sys.stderr)
warnings.warn("mine")
warnings.warn("my caller's", stacklevel=2)
"""
NOTED = """\
#include <cstdio>
int main() { int local; cudaFree(&local); cudaGetLastError(); puts("out"); fputs("err", stderr); }
"""


def pieces(snippet):
    """Each text of an output, with "!" before stderr and N for a process id."""
    shown = snippet.select(".kd-text, .kd-stderr")
    texts = ("!" * ("kd-stderr" in each["class"]) + each.get_text() for each in shown)
    return [re.sub(r"pid \d+", "pid N", text) for text in texts]


def test_stderr_is_shown_in_its_place_and_never_compared(project):
    prompts = (
        ">>> import os, sys\n>>> print(1); print('pid', os.getpid(), file=sys.stderr); 2\n1\n2"
    )
    render(
        project,
        fence('python run stderr="show"', NOISY),
        fence("python run", NOISY),
        fence(f'{SESSION} stderr="show"', "import warnings\nwarnings.warn('early')"),
        fence(f'{SESSION} expect="failure"', "exit('late')"),
        fence('cuda run stderr="show"', NOTED),
        fence("pycon run", prompts),
    ).passed()
    shown, hidden, early, late, compiled, transcript = project.html().select(".kd-snippet")
    assert pieces(shown) == [
        "a",
        "!WARNING:root:pid N in statistics.py",
        "b\nb\nb",
        '!100%\nmain.py:8: UserWarning: mine\n  warnings.warn("mine")\n'
        "sys:1: UserWarning: my caller's",
    ]
    assert pieces(hidden) == ["a\nb\nb\nb"]
    assert pieces(early) == ["!main.py:3: UserWarning: early\n  warnings.warn('early')"]
    assert pieces(late) == ["late"]
    assert pieces(compiled) == ["out", "!err"]
    assert re.search(r"; 2\n1\npid \d+\n2\n", transcript.code.get_text())
    assert [line.get_text()[:3] for line in transcript.select(".hll")] == ["pid"]


def test_a_recording_keeps_stderr_for_a_later_page(project):
    code = "import os, sys\nprint(object())\nprint('pid', os.getpid(), file=sys.stderr)"
    record(project, fence("python run", code))
    recorded = project.recordings()
    record(project)
    assert (verdict(project), project.recordings()) == ("", recorded)

    [(name, text)] = recorded.items()
    on_gpu = text.decode().replace('device = "cpu"', 'device = "gpu"\ndetail = "a card"')
    project.write(f"snippets/recordings/{name}", on_gpu)
    render(project, fence('python run needs="gpu" stderr="show"', code)).passed()
    assert pieces(project.html())[1:] == ["!pid N"]

    # As release 0.2 wrote it.
    older = re.sub(r'(?s)time = .*?\n|\[\[result.output]]\nkind = "stderr".*?\n\n', "", on_gpu)
    project.write(f"snippets/recordings/{name}", older.replace("format = 3", "format = 2"))
    render(project).failed("docs/index.md:1", "kept no stderr")
    assert states(project) == ["fresh"]


SHOWN = """\
class Shown:
    def __init__(self, **forms):
        for name, form in forms.items():
            setattr(self, f"_repr_{name}_", form if callable(form) else lambda form=form, **_: form)

class Named(Shown):
    def __repr__(self):
        return "plain"

def refuse():
    raise NotImplementedError

SCRIPT = "<div id='a'>Loading...</div><script>paint('a')</script>"
"""


def test_an_object_shows_the_next_form_that_it_has(project):
    expected = {
        "Named(html=SCRIPT)": ["plain"],
        "Named(html='<iframe src=a></iframe>', markdown='*next*')": ["next"],
        "Named(html=SCRIPT, svg='<svg/>')": [""],
        "Named(html='<b>kept</b><script>sort()</script>')": ["kept"],
        "Named(html=refuse, markdown=None)": ["plain"],
        "Named(mimebundle={'text/plain': 'own', 'application/x': {}})": ["own"],
        "Shown(html=SCRIPT);": [],
    }
    lost = ["Shown(html=SCRIPT)", "Shown(mimebundle={'application/vnd.chart+json': {'y': [2]}})"]
    ran = render(project, *(fence(SESSION, code) for code in (SHOWN, *lost, *expected)))
    ran.failed("2 problems", "index.md:17: its output of the type text/html", "vnd.chart+json")
    blocks = project.html().select(".kd-snippet")[3:]
    shown = (block.select(".kd-text, .kd-markup, .kd-picture") for block in blocks)
    assert [[each.get_text() for each in block] for block in shown] == [*expected.values()]
    assert "text/html" in blocks[0].select_one(".kd-note").get_text()


def test_an_error_in_a_form_fails_with_only_the_authors_frames(project):
    ran = render(project, fence(SESSION, f"{SHOWN}Named(html=lambda: 1 / 0)"))
    assert "display.py" not in ran.failed("ZeroDivisionError", "in <lambda>").text


def test_a_session_awaits_in_one_event_loop(project):
    render(
        project,
        fence(SESSION, "import asyncio, decimal\ntask = asyncio.create_task(asyncio.sleep(0, 21))"),
        fence(SESSION, "decimal.getcontext().prec = 2\nawait task"),
        fence(SESSION, "print(decimal.Decimal(1) / 3, '''\\\\''')"),
        fence('python run session="alone"', "import asyncio\nprint(await asyncio.sleep(0, 1))"),
        fence("pycon run", ">>> import asyncio\n>>> await asyncio.sleep(0, 2)\n2"),
        fence('python run expect="compile-error"', "await script"),
    ).passed()
    assert project.outputs() == ["21", "0.33 \\", "1"]
    download = project.root / "site" / project.html().select_one("a[download]")["href"]
    project.write("downloaded.py", download.read_text())
    assert project.run("downloaded").passed().stdout == "21\n0.33 \\\n"


DOCTEST = """\
>>> # A comment.
Text below it.
>>> import sys
>>> print("a\\n")
a
<BLANKLINE>
>>> def twice(n):
...     return 2 * n
...
>>>
>>> twice(2)
4

  >>> _ + 1
  5

>>> sys.exit(3)
Traceback (most recent call last):
SystemExit: 3
>>> next(iter(()))
Traceback (innermost last):
...
StopIteration
>>> error = KeyError("a.b")
>>> error.add_note("  indented")
>>> raise error
Traceback (most recent call last):
KeyError: 'a.b'
  indented
>>> raise error  # doctest: +IGNORE_EXCEPTION_DETAIL
Traceback (most recent call last):
builtins.KeyError
>>> 1 +
Traceback (most recent call last):
SyntaxError: invalid syntax
>>> [1,   2]  # doctest: +NORMALIZE_WHITESPACE
[1,
   2]
"""


def test_a_transcript_that_doctest_accepts_is_accepted(project):
    examples = doctest.DocTestParser().get_doctest(DOCTEST, {}, "", "", 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
    addresses = ">>> object()\n<object object at 0x1234>\n>>> object()\n<object object at 0x...>"
    render(
        project,
        fence("pycon run", DOCTEST + addresses),
        fence("pycon run", DOCTEST.replace("\n  indented", "\n  another")),
    ).failed("1 problem", "-  another")
