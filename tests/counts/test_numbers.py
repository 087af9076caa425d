"""The counts of cases.cu, against NVIDIA's published figures and against arithmetic.

Each row is (requests, transactions, ideal, active lanes in all).
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from kerneldocs.emulator.build import build_program
from kerneldocs.emulator.report import environment, read_report
from kerneldocs.model.emulation import Mode
from support.tools import require

CASES = Path(__file__).with_name("cases.cu")
SOURCE = CASES.read_text().split("\n")


def full(requests, transactions, ideal):
    """Requests of all 32 lanes, with what each of them takes."""
    return requests, requests * transactions, requests * ideal, requests * 32


def copy(*cost):
    return {"global load in": full(*cost), "global store out": full(*cost)}


def transpose(read_wavefronts):
    tile = {"shared store tile": full(128, 1, 1), "shared load tile": full(128, read_wavefronts, 1)}
    return copy(128, 4, 4) | tile


def shared(wavefronts, ideal):
    return dict.fromkeys(("shared store memory", "shared load memory"), full(1, wavefronts, ideal))


def reduction(warps_by_step):
    """Two blocks, which each make 255 additions and use no bank twice in a warp."""
    requests, lanes = 2 * sum(warps_by_step), 2 * 255
    stores = 16 + requests
    return {
        "shared load sums": (2 * requests, 2 * requests, 2 * requests, 2 * lanes),
        "shared store sums": (stores, stores, stores, 512 + lanes),
    }


ONE_LANE = (1, 1, 1, 1)

# Best Practices Guide, "Coalesced Access to Global Memory": adjacent words take four 32-byte
# transactions, also if permuted or offset by a multiple of 8, and else five. A stride of 2 has 50%
# efficiency, and larger ones come to 32 segments for 32 threads.
# Programming Guide, shared memory: strides of one and three words have no bank conflict, a stride
# of two has a two-way conflict, and one word is broadcast. A column of a 32 x 32 tile has a 32-way
# conflict, and none with 33 columns (NVIDIA's forum, "An Efficient Matrix Transpose").
PUBLISHED = {
    "offset 0": copy(4, 4, 4),
    "offset 1": copy(4, 5, 4),
    "offset 8": copy(4, 4, 4),
    "moved pointer": copy(4, 5, 4),
    "permuted": copy(1, 4, 4),
    "stride 2": copy(4, 8, 4),
    "stride 4": copy(4, 16, 4),
    "stride 8": copy(4, 32, 4),
    "stride 32": copy(4, 32, 4),
    "broadcast": {"global load in": full(1, 1, 1), "global store out": full(1, 4, 4)},
    "naive transpose": {"global load in": full(128, 4, 4), "global store out": full(128, 32, 4)},
    "tiled transpose": transpose(32),
    "padded transpose": transpose(1),
    "shared float 0": shared(1, 1) | {"shared store memory": ONE_LANE},
    "shared float 1": shared(1, 1),
    "shared float 2": shared(2, 1),
    "shared float 3": shared(1, 1),
    "shared float 32": shared(32, 1),
}

WIDTHS = {
    "char": copy(1, 1, 1),
    "double": copy(1, 8, 8),
    "float4": copy(1, 16, 16),
    # Each of the three members is spread over all 384 bytes.
    "float3": copy(3, 12, 4),
    "member": {"global load in": full(1, 16, 4), "global store out": full(1, 4, 4)},
    "shared char 1": shared(1, 1),
    "shared double 0": shared(1, 1) | {"shared store memory": ONE_LANE},
    "shared double 1": shared(2, 2),
    "shared double 2": shared(4, 2),
    "shared float4 1": shared(4, 4),
    "halves": {"shared store words": full(1, 2 + 2, 2)},
    "histogram": {
        "shared store local": full(1, 1, 1),
        "shared atomic local": full(1, 32 // 4, 1),
        "global atomic total": full(1, 1, 1),
    },
}

LANES = {
    "repeated": copy(3, 4, 4),
    # Blocks of 48 have warps of 32 and 16 lanes, and 4 threads of the third block pass the guard.
    "guarded": {"global store out": (5, 4 + 2 + 4 + 2 + 1, 13, 100)},
    # A warp is 8 rows of 4 elements, each in a sector of its own.
    "volume": {"global store out": full(2, 8, 4)},
    "branches": {
        "global store even": (1, 4, 2, 16),
        "global store odd": (1, 4, 2, 16),
        "global store after": full(1, 4, 4),
    },
    # Round k has the lanes from k on, so a sector drops out every 8 rounds.
    "triangle": {
        "global load in": (32, 8 * (4 + 3 + 2 + 1), 80, 32 * 33 // 2),
        "global store out": full(1, 4, 4),
    },
    "one a round": {"global store out": (32, 32, 32, 32)},
    "skipping": {
        "global store top": full(4, 4, 4),
        "global store bottom": (4, 1 + 2 + 3 + 4, 10, 8 + 16 + 24 + 32),
    },
    "nested": {
        "global store inner": (3 * 2, 3 * (4 + 4), 3 * (4 + 2), 3 * (32 + 16)),
        "global store outer": full(3, 4, 4),
    },
    "calls": {"global store twice": (2, 2 + 2, 4, 32), "global store either": (2, 1 + 3, 4, 32)},
    "after atomic": {"global atomic total": (1, 1, 1, 16), "global store out": full(1, 4, 4)},
    "swapping": {
        f"global {how} {name}": full(1, 4, 4) for how in ("load", "store") for name in "ab"
    },
    "interleaved": reduction([8, 8, 8, 8, 8, 4, 2, 1]),
    "sequential": reduction([4, 2, 1, 1, 1, 1, 1, 1]),
    "shuffling": {
        "global load in": full(2, 4, 4),
        "global store out": (2 * 5, 2 * (2 + 1 + 1 + 1 + 1), 12, 2 * 31),
    },
    "uncounted": {"global store out": full(1, 4, 4)},
}
EXPECTED = PUBLISHED | WIDTHS | LANES


@pytest.fixture(scope="module", params=["g++", "clang++"])
def run(request, tmp_path_factory):
    """Gives the counts of each launch by its name."""
    require(shutil.which(request.param), f"{request.param} is not installed")
    folder = tmp_path_factory.mktemp("counts")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KERNELDOCS_CXX", request.param)
        program = build_program(CASES.name, root=CASES.parent, output=folder, counted=True)

    def run(*args, **mode):
        file = tmp_path_factory.mktemp("run") / "report"
        subprocess.run(
            [program, *args], env=os.environ | environment(Mode(**mode), file), check=True
        )
        report = read_report(file)
        assert report.findings == ()
        return {SOURCE[each.line - 1].rpartition("// ")[2]: each for each in report.counts}

    return run


@pytest.fixture(scope="module")
def launches(run):
    return run(counted=True)


def totals(counts):
    found = {}
    for row in counts.rows:
        name, own = (
            f"{row.access} {row.buffer}",
            (row.requests, row.transactions, row.ideal, row.lanes),
        )
        found[name] = tuple(map(sum, zip(found.get(name, (0, 0, 0, 0)), own, strict=True)))
    return found


def test_every_launch_costs_what_it_should(launches):
    assert {name: totals(counts) for name, counts in launches.items()} == EXPECTED


def test_rows_have_their_lines_in_order(launches):
    counts = launches["tiled transpose"]
    assert (counts.kernel, counts.launches, launches["repeated"].launches) == (
        "tiled_transpose",
        1,
        3,
    )
    assert [(row.access, SOURCE[row.line - 1].strip()[:4]) for row in counts.rows] == [
        ("global load", "tile"),
        ("shared store", "tile"),
        ("shared load", "out["),
        ("global store", "out["),
    ]
    # The accesses in std::swap belong to the line that calls it.
    assert all("std::swap" in SOURCE[row.line - 1] for row in launches["swapping"].rows)


def test_the_worst_request_is_kept(launches):
    worst = launches["nested"].rows[0].worst
    assert worst.offsets == tuple(4 * lane if lane % 2 else None for lane in range(32))
    assert (worst.width, worst.transactions, worst.ideal) == (4, 4, 2)


def test_neither_the_batch_of_warps_nor_a_run_that_is_too_long_changes_other_counts(run):
    launches = run("with the long one", counted=True, reordered=True)
    assert [name for name, counts in launches.items() if not counts.complete] == ["too long"]
    del launches["too long"]
    assert {name: totals(counts) for name, counts in launches.items()} == EXPECTED


def test_nothing_is_counted_unless_asked(run):
    assert run() == {}
