"""Shares the cards among programs, also among those of different builds.

Each card has a readers-writer lock made of two files. A program holds `use` while it runs: shared,
or exclusively to be alone. It must pass `gate` first, and one that waits to be alone keeps the
gate shut, so that a stream of others cannot starve it.
"""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event

from kerneldocs.model.errors import Unavailable
from kerneldocs.system.nvidia import Card, cards
from kerneldocs.system.process import Cancelled, Limits, child_environment, run_process
from kerneldocs.system.storage import locked, user_cache
from kerneldocs.system.terminal import notify

# Defaults for a program that has company.
SHARING_VARIABLES = {
    # This halves the time that a context takes to make, but streams no longer overlap.
    "CUDA_DEVICE_MAX_CONNECTIONS": "1",
    # JAX and TensorFlow would take most of the card's memory at once.
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
}
# A snippet may itself run kerneldocs, which must not wait for the place that the snippet has.
_HELD_VARIABLE = "KERNELDOCS_HAS_CARD"
_RETRY_SECONDS = 0.005
_QUIET_SECONDS = 3
# It exits with the driver's error code.
_MAKE_CONTEXT = """\
import ctypes, sys
driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
sys.exit(driver.cuInit(0) or driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0))
"""
# CUDA_ERROR_DEVICE_UNAVAILABLE, and what older drivers answer in its place.
_TAKEN = (46, 101)

# An entry for each program of this process that is on a card.
_ours: list[Card] = []


@contextmanager
def reserved(preferred: Card, cancel: Event, *, alone: bool) -> Iterator[dict[str, str]]:
    """Wait for a place on this card or one like it. Raises Unavailable if others own them all.

    Gives the variables that make it a program's device 0. The other cards follow it, so that a
    program written for several still finds them.
    """
    if os.environ.get(_HELD_VARIABLE):
        yield {}
        return
    alike = [each for each in _beginning_with(preferred) if each.name == preferred.name]
    while alike:
        with ExitStack() as held:
            card = _first_free(alike, held, cancel, alone=alone)
            _ours.append(card)
            held.callback(_ours.remove, card)
            visible = {"CUDA_VISIBLE_DEVICES": ",".join(c.selector for c in _beginning_with(card))}
            if not (card.is_exclusive and _is_taken(visible, cancel)):
                yield visible | {_HELD_VARIABLE: "1"}
                return
        alike.remove(card)
    raise Unavailable(
        f"the {preferred.name} is in the compute mode Exclusive Process, and another process has "
        "it; `nvidia-smi` shows which"
    )


def _beginning_with(first: Card) -> list[Card]:
    return sorted(cards(), key=lambda card: card != first)


def _first_free(alike: Sequence[Card], held: ExitStack, cancel: Event, *, alone: bool) -> Card:
    """Its lock goes on `held`."""
    shut: set[Card] = set()
    quiet_until = time.monotonic() + _QUIET_SECONDS
    with ExitStack() as gates:
        while True:
            for card in alike:
                shares = not (alone or card.is_exclusive)
                with suppress(BlockingIOError), ExitStack() as passing:
                    if card not in shut:
                        gate = locked(_lock(card, "gate"), wait=False)
                        (passing if shares else gates).enter_context(gate)
                        shut.update([] if shares else [card])
                    held.enter_context(locked(_lock(card, "use"), wait=False, shared=shares))
                    return card
            if cancel.wait(_RETRY_SECONDS):
                raise Cancelled
            if _ours:
                quiet_until = time.monotonic() + _QUIET_SECONDS
            elif time.monotonic() > quiet_until:
                notify(f"waiting for the {alike[0].name}, which another run of kerneldocs has")


def _lock(card: Card, name: str) -> Path:
    return user_cache() / "cards" / f"{os.uname().nodename}-{card.uuid}.{name}"


def _is_taken(visible: dict[str, str], cancel: Event) -> bool:
    """A child asks, since a context of ours would itself keep snippets out."""
    command = [sys.executable, "-I", "-S", "-c", _MAKE_CONTEXT]
    asked = run_process(command, Path("/"), Limits(), child_environment() | visible, cancel=cancel)
    return asked.exit_code in _TAKEN
