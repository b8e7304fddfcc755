"""Fights one line-up many times, in batches, and adds up how the fights end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from gmscreen.dice.seeded import MAX_SEED
from gmscreen.engine.encounter.battle import Battle
from gmscreen.engine.encounter.setup import Setup
from gmscreen.engine.encounter.stalemate import QUIET_ROUNDS, stalemates
from gmscreen.engine.vector.arrays import Array
from gmscreen.engine.vector.program import LaneError
from gmscreen.errors import FormulaError
from gmscreen.model.pack import StatusField

# Spreads the seeds of simulations apart, so that those of 1 and 2 share no fights.
_STRIDE = 618_033
# If no fight ends in this many rounds, only `_SCOUTS` of them go on, until one of those ends.
_PATIENCE, _SCOUTS = 30, 500


@dataclass
class Tally:
    """Sums over the fights so far. Sides are counted by their place, and fighters by their number."""

    fights: int = 0
    # By side, or `battle.DRAW`.
    winners: Counter[int] = field(default_factory=Counter)
    # By the round in which the fight ended.
    rounds: Counter[int] = field(default_factory=Counter)
    out: Counter[int] = field(default_factory=Counter)
    dead: Counter[int] = field(default_factory=Counter)
    health: dict[int, float] = field(default_factory=dict)
    player_fell: int = 0
    # The draws that were still going after the last round.
    stopped: int = 0
    # The fighters who did something other than pass, in any fight.
    fought: set[int] = field(default_factory=set)

    @property
    def mean_rounds(self) -> float:
        """The mean round in which a fight ended."""
        return sum(round * ended for round, ended in self.rounds.items()) / self.fights


def fight_seeds(seed: int, numbers: Array) -> Array:
    """The seed of each fight of the simulation that has `seed`. `numbers` count its fights from 1."""
    return np.array((seed * _STRIDE + numbers) % (MAX_SEED + 1))


def simulate(
    setup: Setup, fights: int, seed: int, progress: Callable[[float], None], so_far: Tally | None = None
) -> Tally:
    """Fight `setup` so many times, from `seed`. `progress` is told how much is done, from 0 to 1.

    Given the tally `so_far`, it adds the fights that come after those.
    """
    tally = so_far or Tally()
    before = tally.fights

    def report(done: int, ended: float) -> None:
        progress((done + ended) / fights)

    progress(0)
    for first in range(0, fights, setup.batch):
        numbers = np.arange(first, min(fights, first + setup.batch)) + before + 1
        _add(tally, fight(setup, seed, numbers, partial(report, first)))
    progress(1)
    return tally


def fight(
    setup: Setup,
    seed: int,
    numbers: Array,
    progress: Callable[[float], None] = lambda ended: None,
    *,
    records: bool = False,
) -> Battle:
    """Play the fights that have these `numbers`, of the simulation that has `seed`, to their ends.

    `setup` holds the rules, the sides and the state that every fight starts from. After each turn, `progress`
    is told how many have ended. `records` is as for `Battle`.
    """
    try:
        battle = Battle(setup, setup.state(fight_seeds(seed, numbers)), records=records)
        _play_on(battle, np.arange(len(numbers)), setup.start.round - 1, progress)
    except LaneError as error:
        raise FormulaError(f"{setup.pack.name}, in a simulated fight, {error}") from None
    return battle


def _play_on(battle: Battle, lanes: Array, round: int, progress: Callable[[float], None]) -> None:
    """Play `lanes`, which have finished `round`, to their ends. Now and then, look for stalemates."""
    setup, has_scouted = battle.setup, False
    while round < setup.last_round and len(lanes := lanes[battle.going[lanes]]):
        since_an_end = round - max(setup.start.round - 1, battle.ended_in.max())
        if not has_scouted and len(lanes) > 2 * _SCOUTS and since_an_end >= _PATIENCE:
            has_scouted, scouts, lanes = True, lanes[:_SCOUTS], lanes[_SCOUTS:]
            _play_on(battle, scouts, round, progress)
            if battle.stopped[scouts].all():
                break
        round = min(round + QUIET_ROUNDS, setup.last_round)
        battle.play(lanes, round, lambda: progress(_done(battle)))
        if round < setup.last_round:
            stuck = stalemates(battle, lanes[battle.going[lanes]])
            battle.end_as_draws(stuck, battle.changed_in[stuck])
    lanes = lanes[battle.going[lanes]]
    battle.end_as_draws(lanes, setup.last_round)
    battle.stopped[lanes] = True


def _done(battle: Battle) -> float:
    """How many fights have ended. One that goes on counts as the part of its rounds that it has used."""
    setup = battle.setup
    left = (setup.last_round + 1 - battle.state.round[battle.going]).sum()
    return len(battle.going) - int(left) / (setup.last_round + 1 - setup.start.round)


def _add(tally: Tally, battle: Battle) -> None:
    fighters, count = battle.setup.fighters, len(battle.going)
    tally.fights += count
    tally.winners.update(battle.winner.tolist())
    tally.rounds.update(battle.ended_in.tolist())
    tally.player_fell += int(battle.player_fell.sum())
    tally.stopped += int(battle.stopped.sum())
    tally.fought.update(battle.has_fought.nonzero()[0].tolist())
    if battle.setup.is_duel:
        return
    out = battle.standings.out(fighters, every := np.arange(count))
    try:
        dead, health = (
            battle.standings.of_all(name).grid(fighters, every)
            for name in (StatusField.DEAD, StatusField.HEALTH)
        )
    except LaneError as error:
        raise FormulaError(f"{battle.setup.pack.name}, at the end of a simulated fight, {error}") from None
    for place, number in enumerate(fighters.tolist()):
        tally.out[number] += int(out[place].sum())
        tally.dead[number] += int(dead[place].sum())
        tally.health[number] = tally.health.get(number, 0.0) + float(health[place].clip(0, 1).sum())
