import signal
import time
import urllib.request
from contextlib import contextmanager

from support.project import eventually, fence
from support.sshd import free_port


@contextmanager
def serving(project, *flags):
    """Gives a function that fetches the home page, and a list that gets the server's log."""
    address = f"127.0.0.1:{free_port()}"
    direct, log = urllib.request.build_opener(urllib.request.ProxyHandler({})), []

    def page():
        try:
            return direct.open(f"http://{address}/", timeout=60).read().decode()
        except OSError:
            return ""

    with project.start("mkdocs", "serve", "--livereload", "-a", address, *flags) as server:
        try:
            yield page, log
        finally:
            server.send_signal(signal.SIGINT)
        log.append(server.communicate(timeout=60)[1])


def test_serve_follows_a_snippet_file_and_stays_up_through_an_error(project):
    project.write("snippets/word.py", "print('fir' + 'st')")
    random = "import os\nprint('token', os.urandom(8).hex())"
    project.page(fence('python run file="word.py"'), fence("python run", random))
    with serving(project) as (page, log):
        eventually(lambda: "first" in page())
        token = page().partition("<samp>token ")[2][:16]
        project.write("snippets/word.py", "raise SystemExit('bro' + 'ken')")
        eventually(lambda: "broken" in page())
        project.write("snippets/word.py", "print('sec' + 'ond')")
        eventually(lambda: "second" in page())
        assert len(token) == 16 and token in page()
    assert "docs/index.md:1: it exited with status 1" in log[0]


def test_a_dirty_serve_follows_a_new_snippets_folder_and_all_that_a_run_read(project):
    project.write("data/word", "fir-st")
    with serving(project, "--dirty") as (page, _):
        eventually(page)
        project.write("snippets/a.py", "print(open('../da' + 'ta/word').read().replace('-', ''))")
        project.page(fence('python run file="a.py"'))
        eventually(lambda: "first" in page())
        project.write("data/word", "sec-ond")
        eventually(lambda: "second" in page())
        project.edit("snippets/a.py", "''", "'='")
        eventually(lambda: "sec=ond" in page())


def test_a_snippet_that_writes_into_docs_and_fails_causes_no_further_build(project):
    code = (
        f"import os\nopen({str(project.root / 'docs/plot.svg')!r}, 'w').write(str(os.getpid()))\n"
    )
    project.page(fence("python run", code))
    with serving(project) as (page, log):
        eventually(page)
        # In one step: a page seen half written rightly earns a build of its own.
        draft = project.write("draft", fence("python run", code + "1 / 0"))
        draft.replace(project.root / "docs/index.md")
        eventually(lambda: "ZeroDivisionError" in page())
        time.sleep(2.5)  # Time for two rounds of both watchers.
    assert log[0].count("Building documentation...") == 2
