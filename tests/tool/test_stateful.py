"""Whatever an author does, no page contradicts a live run and no GPU result is lost.

Each snippet prints its own number times a library's factor plus a data file's offset, so
arithmetic says what a live run would print. On a card it also prints which trip this is, so a page
shows whether it has the newest result.
"""

import contextlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

from kerneldocs.adapters.commands.record import record_site
from kerneldocs.find import Page
from kerneldocs.model.errors import UserError
from kerneldocs.model.settings import Settings
from kerneldocs.system import nvidia
from kerneldocs.workflows.devices import Devices, NotRunYet
from kerneldocs.workflows.pack import make_pack
from kerneldocs.workflows.record import Recorder
from kerneldocs.workflows.site import Site
from support.git import commit, git
from support.project import fence

CARD = nvidia.Card("Pretend Card", "sm_89", "12.9")
# The first two keep a fence in sight, and the last hides it.
HEADERS = {
    "": "python run",
    "option": "python run ordr",
    "language": "pyhton run",
    "lost": "python",
}
PICK = st.integers(0, 9)
# What happens between a run and its recording. "anything" leaves that to the rules that follow.
MEANWHILE = st.sampled_from(["a newer record", "an edit and a newer record", "anything"])


@dataclass(eq=False)
class Fence:
    name: int
    needs_gpu: bool
    number: int = 1
    comment: int = 0
    typo: str = ""
    # What a GPU last recorded for it, while that must still be stored.
    on_gpu: tuple | None = None
    # The newest trip whose result has been recorded.
    trip: int = 0

    def text(self):
        # The library starts nvcc, which is a route to a GPU that only a run can see.
        code = f"# {self.comment}\nimport mylib\nprint({self.name}, mylib.compute({self.number}))"
        needs = ' needs="gpu"' if self.needs_gpu and self.typo != "lost" else ""
        return fence(HEADERS[self.typo] + needs, code)


@dataclass
class Author:
    page: str = "a"
    factor: int = 2
    offset: int = 0
    fences: list = field(default_factory=lambda: [Fence(0, False), Fence(1, True), Fence(2, False)])


LIBRARY = """\
import os
def compute(number):
    os.system(": nvcc")
    if os.environ["CUDA_VISIBLE_DEVICES"]:
        print("trip", open({!r}).read())
    return number * {} + int(open(os.path.join("data", "offset")).read())
"""


class Editing(RuleBasedStateMachine):
    def __init__(self, card):
        super().__init__()
        self.card = card
        self.root = Path(tempfile.mkdtemp(), "project")
        self.root.mkdir()
        git(self.root, "init")
        self.trips, self.trip_file = 0, self.root.with_name("trip")
        # Runs that have ended and are not yet recorded.
        self.pending = []
        self.author, self.earlier, self.names = Author(), [], 3
        self.record(on_gpu=True)

    def teardown(self):
        shutil.rmtree(self.root.parent)

    def change(self, subject, attribute, value):
        self.earlier.append((subject, attribute, getattr(subject, attribute)))
        setattr(subject, attribute, value)

    def fence(self, pick):
        return self.author.fences[pick % len(self.author.fences)]

    def state(self, fence):
        return fence.number, self.author.factor, self.author.offset

    @contextlib.contextmanager
    def site(self, *, on_gpu):
        author = self.author
        files = {
            "src/mylib.py": LIBRARY.format(str(self.trip_file), author.factor),
            "snippets/data/offset": str(author.offset),
        }
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        if on_gpu:
            self.trips += 1
            self.trip_file.write_text(str(self.trips))
        name, text = f"{author.page}.md", "".join(each.text() for each in author.fences)
        with (
            mock.patch.object(nvidia, "_ask_driver", lambda: (CARD,) if on_gpu else "no card"),
            mock.patch.dict(os.environ, PYTHONPATH=str(self.root / "src")),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            folders = self.root, self.root / "snippets", self.root / "docs"
            yield Site(Settings(*folders), [Page(f"docs/{name}", name, text)])

    def stored_gpu_results(self):
        files = self.root.glob("snippets/recordings/**/*.toml")
        return sum(file.read_text().count('device = "gpu"') for file in files)

    @rule(pick=PICK, attribute=st.sampled_from(["number", "comment"]))
    def edit_code(self, pick, attribute):
        self.change(self.fence(pick), attribute, getattr(self.fence(pick), attribute) % 3 + 1)

    @rule(attribute=st.sampled_from(["factor", "offset"]))
    def edit_input(self, attribute):
        self.change(self.author, attribute, getattr(self.author, attribute) % 3 + 1)

    @rule(pick=PICK, typo=st.sampled_from(list(HEADERS)))
    def make_typo(self, pick, typo):
        self.change(self.fence(pick), "typo", typo)

    @rule(pick=PICK)
    def toggle_needs(self, pick):
        self.change(self.fence(pick), "needs_gpu", not self.fence(pick).needs_gpu)

    @rule()
    def rename_page(self):
        self.change(self.author, "page", "b" if self.author.page == "a" else "a")

    @rule(add=st.booleans())
    def move_or_add_fence(self, add):
        *rest, last = self.author.fences
        self.names += 1
        self.author.fences = [Fence(self.names, False), *rest, last] if add else [last, *rest]

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        setattr(*self.earlier.pop())

    @rule(on_gpu=st.booleans(), prune=st.sampled_from([False, False, True]))
    def record(self, on_gpu, prune=False):
        before, fences = self.stored_gpu_results(), self.author.fences
        with self.site(on_gpu=on_gpu) as site:
            failed = record_site(site, (), prune=prune)
        assert bool(failed) == any(each.typo in ("option", "language") for each in fences)
        pruned = prune and not failed
        assert pruned or self.stored_gpu_results() >= before
        for each in fences:
            # A fence that is lost from sight looks like one that was rewritten as a new one.
            if (on_gpu or pruned) and each.typo == "lost":
                each.on_gpu = None
            elif on_gpu and not each.typo:
                each.on_gpu, each.trip = self.state(each), self.trips
            elif pruned and each.on_gpu != self.state(each):
                each.on_gpu = None

    def states_in_sight(self):
        return {each: self.state(each) for each in self.author.fences if not each.typo}

    def arrived(self, states, trip):
        for each, state in states.items():
            if trip > each.trip and state[1:] == self.state(each)[1:]:
                each.on_gpu, each.trip = state, trip

    def later(self, finish, meanwhile):
        self.pending.append(finish)
        if meanwhile != "anything":
            if "edit" in meanwhile:
                self.edit_code(0, "number")
            self.record(on_gpu=True)
            self.finish_one_that_is_pending(-1)

    @rule(on_gpu=st.booleans(), meanwhile=MEANWHILE)
    def start_a_record_that_is_slow_to_write(self, on_gpu, meanwhile):
        with self.site(on_gpu=on_gpu) as site, contextlib.closing(site.runner(live=True)) as runner:
            recorder = Recorder(site)
            list(recorder.resolve_conflicts())
            runs = [(g, runner.start(recorder.run(g)).result()) for g in site.groups.values()]
        states, trip = self.states_in_sight() if on_gpu else {}, self.trips

        def finish():
            for group, ran in runs:
                with contextlib.suppress(UserError):
                    list(recorder.record(group, ran))
            if not site.found.problems:
                list(recorder.remove_unused(prune=False))
            self.arrived(states, trip)

        if all(each.typo != "lost" for each in self.author.fences):
            self.later(finish, meanwhile)

    @rule(meanwhile=MEANWHILE)
    def run_a_pack(self, meanwhile):
        with self.site(on_gpu=True) as site:
            program = make_pack(site, list(site.groups.values()), everything=True).program
        states, trip = self.states_in_sight(), self.trips
        file = self.root.with_name(f"results-{trip}.json")
        command = [sys.executable, "-S", "-", "-o", file]
        subprocess.run(command, input=program, env=os.environ | self.card, check=True)

        def record_its_results():
            if all(each.typo != "lost" for each in self.author.fences):
                with self.site(on_gpu=False) as site:
                    record_site(site, (), results_file=file)
                self.arrived(dict(states.items() & self.states_in_sight().items()), trip)

        self.later(record_its_results, meanwhile)

    @precondition(lambda self: self.pending)
    @rule(pick=PICK)
    def finish_one_that_is_pending(self, pick):
        before = self.stored_gpu_results()
        self.pending.pop(pick % len(self.pending))()
        assert self.stored_gpu_results() >= before

    @precondition(lambda self: not any(each.typo for each in self.author.fences))
    @rule(pick=PICK, edits=st.booleans(), second_has_gpu=st.booleans())
    def merge_two_branches_that_each_add_a_fence(self, pick, edits, second_has_gpu):
        common, self.names = self.author.fences, self.names + 2
        ours, theirs = Fence(self.names, False), Fence(self.names - 1, True)
        with self.site(on_gpu=False):
            commit(self.root)
        git(self.root, "checkout", "-B", "theirs")
        self.author.fences = [*common, theirs]
        self.record(on_gpu=True)
        commit(self.root)
        git(self.root, "checkout", "-B", "ours", "theirs~")
        self.author.fences = [*common, ours]
        if edits:
            self.edit_code(pick, "number")
        self.record(on_gpu=second_has_gpu)
        commit(self.root)
        git(self.root, "merge", "theirs", check=False)
        self.author.fences = [*common, ours, theirs]
        self.record(on_gpu=False)
        commit(self.root)

    @invariant()
    def a_laptop_shows_what_is_true_and_every_gpu_result_that_still_holds(self):
        with self.site(on_gpu=False) as site, contextlib.closing(site.runner()) as runner:
            devices = Devices(site.settings, site)
            shown = [runner.start(devices.shown(snippet)) for snippet in site.found.snippets]
            whole = [each for each in self.author.fences if not each.typo]
            for each, future in zip(whole, shown, strict=True):
                number, factor, offset = self.state(each)
                if isinstance(future.exception(), NotRunYet):
                    assert each.needs_gpu and each.on_gpu != self.state(each)
                    continue
                *trip, line = future.result().stdout.splitlines()
                assert line == f"{each.name} {number * factor + offset}"
                if each.on_gpu == self.state(each):
                    assert future.result().origin.is_gpu and trip == [f"trip {each.trip}"]


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
@pytest.mark.parametrize("examples", [4, pytest.param(16, marks=pytest.mark.thorough)])
def test_no_sequence_of_edits_and_recordings_misleads_or_loses(examples, card):
    quick = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=int(os.environ.get("STATEFUL_EXAMPLES", examples)),
        stateful_step_count=20,
        suppress_health_check=list(HealthCheck),
    )
    run_machine(lambda: Editing(card), settings=quick)
