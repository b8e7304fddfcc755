"""Estimates a duel that has too many states to solve, with the engine that simulates encounters."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gmscreen.engine.encounter.lineup import Side
from gmscreen.engine.encounter.setup import Setup
from gmscreen.engine.encounter.simulation import Tally, simulate
from gmscreen.engine.replay import Replay
from gmscreen.model.pack import Cells, CompiledPack

DUELS = 10_000
MOST_ROUNDS = 1_000
# The first so many duels show how long one is. No more are fought than fit the budget of rounds.
_FEWEST, _BUDGET = 1_000, 1_000_000


def simulate_duel(
    pack: CompiledPack, pair: Sequence[Cells], seed: int, progress: Callable[[float], None]
) -> Tally:
    """Fight the duel under the rules of `pack` DUELS times, or fewer if it is very long.

    In the result, side 0 is the first of the `pair` and side 1 the second. `seed` decides the dice, and
    `progress` is told how much is done, from 0 to 1.
    """
    sides = [Side("first", (1,)), Side("second", (2,))]
    setup = Setup(pack, Replay(pack, pair, seed), sides, MOST_ROUNDS, is_duel=True)
    tally = simulate(setup, _FEWEST, seed, lambda done: progress(done / 2))
    affordable = int(_BUDGET / max(1, tally.mean_rounds)) // _FEWEST * _FEWEST
    more = max(0, min(DUELS, affordable) - _FEWEST)
    return simulate(setup, more, seed, lambda done: progress((1 + done) / 2), tally)
