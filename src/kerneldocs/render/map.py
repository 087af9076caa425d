"""A trace as a picture of which thread touched which element. assets/map/ draws it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from math import prod
from typing import Any

from kerneldocs.model.emulation import Access, Trace
from kerneldocs.model.errors import UserError
from kerneldocs.system.javascript import call_javascript


def render_map(trace: Trace, shape: tuple[int, ...] | None) -> str:
    """One HTML figure. A shape is (rows, columns) or (slices, rows, columns)."""
    launch = replace(trace, accesses=())
    plan = call_javascript("map/draw.js", "planMap", launch, shape, returns=dict[str, Any])
    if "problem" in plan:
        raise UserError(plan["problem"])
    tally = tally_accesses(trace, **plan)
    return call_javascript("map/draw.js", "drawMap", launch, shape, tally, returns=str)


def tally_accesses(trace: Trace, width: int, down: int, across: int, listed: int) -> dict[str, Any]:
    """Count the accesses of each cell. assets/map/tally.js says why this is written twice."""
    per_block, columns = prod(trace.block), -(-width // across)
    cells: dict[int, list[Access]] = defaultdict(list)
    before: dict[int, list[Access]] = defaultdict(list)
    after: dict[int, list[Access]] = defaultdict(list)
    for access in trace.accesses:
        if (element := access.element) < 0:
            before[element].append(access)
        elif element >= trace.elements:
            after[element].append(access)
        else:
            cells[element // width // down * columns + element % width // across].append(access)

    def threads(numbers: Iterable[int]) -> dict[str, Any]:
        ordered = sorted(numbers)
        last = max(ordered, default=None)
        return {"count": len(ordered), "first": ordered[:listed], "last": last}

    def visits(accesses: list[Access]) -> dict[str, Any]:
        numbered = [(a.element, a.block * per_block + a.thread, a.write) for a in accesses]
        writers = {thread for _, thread, write in numbered if write}
        readers = {thread for _, thread, write in numbered if not write}
        visitor = {element: thread for element, thread, _ in numbered}
        return {
            "writers": threads(writers),
            "readers": threads(readers),
            "everyone": threads(writers | readers),
            "touched": len(visitor),
            "shared": any(visitor[element] != thread for element, thread, _ in numbered),
        }

    def out_of_bounds(places: dict[int, list[Access]]) -> dict[str, Any]:
        nearest = sorted(places, key=abs)[:listed]
        return {"count": len(places), "nearest": [[at, visits(places[at])] for at in nearest]}

    busy = {access.block * per_block + access.thread for access in trace.accesses}
    starts = range(0, prod(trace.grid) * per_block, per_block)
    spare = (set(range(start, start + per_block)) - busy for start in starts)
    return {
        "cells": {str(place): visits(accesses) for place, accesses in cells.items()},
        "before": out_of_bounds(before),
        "after": out_of_bounds(after),
        "accesses": len(trace.accesses),
        "busy": len(busy),
        "idle": [threads(each) for each in islice(filter(None, spare), listed)],
    }
