"""Encounters of four against seven, beside `Pack.replay` playing the same kind of fight.

`Pack.replay` is given finished logs, so it does not even have to pick turns or targets. Each game runs in a
process of its own, whose peak memory is then that of its largest simulation. Times are processor times.
"""

from __future__ import annotations

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from timeit import timeit
from typing import Any

from figure import Figure, median_turn

from gmscreen.compiler.discovery import shipped
from gmscreen.engine.encounter.encounter import show_fight
from gmscreen.kit.encounters import find_lineup
from gmscreen.odds import encounter
from gmscreen.packs import load

FIGHTS, REPLAYED = 10_000, 16
ROUNDS, LONG_ROUNDS = 7, 3
SIZES = (4, 7)
MOST_MEGABYTES = 500


def four_against_seven(game: str) -> list[dict[str, Any]]:
    """The two sides of the starter cast of `game`, each repeated up to its size."""
    pack = load(game)
    cast = [{**it, "key": None} for it in pack.needs_fight().cast if it.get("in_fight") is not False]
    roster = []
    for side, size in zip(dict.fromkeys(it["side"] for it in cast), SIZES, strict=True):
        members = [it for it in cast if it["side"] == side]
        roster += members
        roster += [
            {"name": f"{side} {n}", "like": members[-1 - n % len(members)]["name"], "side": side}
            for n in range(size - len(members))
        ]
    return roster


def _seconds(work: Callable[[], object]) -> float:
    return timeit(work, timer=time.process_time, number=1)


def _peak_megabytes() -> float:
    # macOS counts in bytes, and Linux in kilobytes.
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _game(game: str) -> list[Figure]:
    pack, roster = load(game), four_against_seven(game)
    shown = [show_fight(find_lineup(pack, roster), number + 1, seed=1) for number in range(REPLAYED)]

    def replay() -> None:
        for fight in shown:
            pack.replay(fight.rows, roster=roster, seed=fight.seed)

    simulate = partial(encounter, pack, roster, seed=1)
    pairs = [(_seconds(replay), _seconds(partial(simulate, fights=FIGHTS))) for _ in range(ROUNDS)]
    slow, fast = median_turn(*zip(*pairs, strict=True))
    small = _peak_megabytes()
    long_run, short_run = partial(simulate, fights=10 * FIGHTS), partial(simulate, fights=FIGHTS)
    pairs = [(_seconds(long_run), _seconds(short_run)) for _ in range(LONG_ROUNDS)]
    longer, shorter = median_turn(*zip(*pairs, strict=True))
    few, many = f"{FIGHTS:,} fights", f"{10 * FIGHTS:,} fights"
    return [
        Figure(f"`{game}`", "fights/s", FIGHTS / fast, REPLAYED / slow, "`Pack.replay`", (">=", 300)),
        Figure(f"`{game}`: time for {many}", "s", longer, shorter, few, ("<=", 11)),
        Figure(f"`{game}`: memory for {many}", "MB", _peak_megabytes(), small, few, most=MOST_MEGABYTES),
    ]


def figures() -> list[Figure]:
    """Every figure of this benchmark."""
    # On Linux a spawned process would start with this one's peak memory as its own.
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        return [figure for found in pool.map(_game, shipped()) for figure in found]
