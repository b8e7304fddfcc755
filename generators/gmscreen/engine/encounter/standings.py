"""Each fighter's status in every lane, kept up to date, and what follows from it: turns and targets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import or_

import numpy as np

from gmscreen.engine.encounter.lineup import RANDOM, WEAKEST
from gmscreen.engine.encounter.programs import HAS_STEP_WHILE_OUT
from gmscreen.engine.encounter.setup import Setup
from gmscreen.engine.vector.arrays import WHOLE, Array, Vector, pick, where_true
from gmscreen.engine.vector.rolls import random_numbers
from gmscreen.engine.vector.state import LaneState, PerFighter
from gmscreen.model.pack import StatusField
from gmscreen.model.program import FIGHTER

_OUT, _JOINED, _HEALTH = StatusField.OUT, StatusField.JOINED, StatusField.HEALTH
_ORDER = (StatusField.ORDER, StatusField.TIE)
# The number of the seeded die that picks a random target. A pack's dice are numbered from 1.
_TARGET_DIE = 0


class Standings:
    """The status of the fighters of `setup`, in the lanes of `state`.

    The fields that every turn reads are cached, and updated only where a row may have changed them.
    """

    def __init__(self, setup: Setup, state: LaneState) -> None:
        self._setup, self._state = setup, state
        self._members = [np.array(side.fighters, WHOLE) for side in setup.sides]
        self._enemies = [np.setdiff1d(setup.fighters, members) for members in self._members]
        names = [_OUT] if setup.is_duel else [_OUT, _JOINED, *_ORDER]
        names += [HAS_STEP_WHILE_OUT] if any(it.step.while_out for it in setup.steps) else []
        names += [_HEALTH] if any(side.tactic != RANDOM for side in setup.sides) else []
        self._kept = {name: self.of_all(name) for name in names}
        if _JOINED in names and self._kept[_JOINED].grid(setup.fighters, np.arange(len(state.seed))).all():
            del self._kept[_JOINED]
        self._listed_order = setup.fighters
        if not setup.is_duel:
            order, tie = (self._kept[name].grid(setup.fighters, np.zeros(1, WHOLE))[:, 0] for name in _ORDER)
            # The sort is stable, so ties go by the roster.
            self._listed_order = setup.fighters[np.lexsort((tie, -order.astype(float)))]

    def of(self, name: str, fighter: Vector, lanes: Array) -> Vector:
        """The status field `name` of `fighter` in `lanes`, worked out afresh."""
        setup, state = self._setup, self._state
        if name in _ORDER and setup.keeps_order:
            is_rolled_again = setup.rerolls_order & (state.round > setup.start.round)
            state = replace(state, seed=np.where(is_rolled_again, state.seed, setup.start.seed))
        return setup.status[name].program.run(state, lanes, {FIGHTER: fighter})[name]

    def of_all(self, name: str) -> PerFighter:
        """The status field `name` of everyone, in every lane."""
        setup, every = self._setup, np.arange(len(self._state.seed))
        first = [False] * (setup.roster_size + 1)
        in_first_lane = setup.texts.scalar(self.of(name, setup.fighters, np.zeros_like(setup.fighters)))
        values = setup.texts.values(np.broadcast_to(in_first_lane, setup.fighters.shape))
        for number, value in zip(setup.fighters.tolist(), values, strict=True):
            first[number] = value
        self._update(name, found := PerFighter(first, len(every), setup.texts), every)
        return found

    def is_out(self, fighter: Vector, lanes: Array) -> Vector:
        """Whether `fighter` is out, in each of `lanes`."""
        return self._kept[_OUT].read(fighter, lanes)

    def out(self, fighters: Array, lanes: Array) -> Array:
        """Who is out: a row for each of `fighters`, and a column for each of `lanes`."""
        return self._kept[_OUT].grid(fighters, lanes)

    def sides_left(self, lanes: Array) -> Array:
        """Whether a side has anyone who is not out: a row for each side, and a column for each of `lanes`."""
        return ~np.array([self.out(members, lanes).all(axis=0) for members in self._members])

    def after_new_round(self, lanes: Array) -> bool:
        """Bring `lanes` up to date for their new round. Returns whether anyone may have gone out by that."""
        for name, values in self._kept.items():
            if self._setup.status[name].by_round:
                self._update(name, values, lanes)
        return self._setup.status[_OUT].by_round

    def after_row(self, fighter: Vector, lanes: Array, changed: Mapping[str, Array]) -> Array | None:
        """Update the status of `fighter` after a row has been played in `lanes`.

        `changed` says, for each tracked field, whether the row changed it in each of those lanes. Returns the
        lanes in which the fighter went out or came back, if any.
        """
        moved = None
        for name, values in self._kept.items():
            status = self._setup.status[name]
            tests = [test for field, test in changed.items() if field in status.tracked]
            if tests and not status.by_others:
                places = reduce(or_, tests).nonzero()[0]
                whose, where = pick(fighter, places), lanes.take(places)
                differs = values.write(whose, where, self.of(name, whose, where))
                if differs is not None and name == _OUT:
                    moved = where[differs]
        return moved

    def after_any_row(self, lanes: Array) -> bool:
        """Update, in `lanes`, the status that one fighter's row can change in another.

        Returns whether that includes who is out.
        """
        for name, values in self._kept.items():
            if self._setup.status[name].by_others:
                self._update(name, values, lanes)
        return self._setup.status[_OUT].by_others

    def next_fighter(self, has_had_turn: PerFighter, lanes: Array) -> Array:
        """Whose turn it is in each of `lanes`, or 0 where the round is over.

        `has_had_turn` marks the fighters who have already had their turn in this round.
        """
        is_as_listed = all(self._kept[name].is_shared for name in _ORDER if name in self._kept)
        fighters = self._listed_order if is_as_listed else self._setup.fighters
        can_act = ~self.out(fighters, lanes)
        if HAS_STEP_WHILE_OUT in self._kept:
            can_act |= self._kept[HAS_STEP_WHILE_OUT].grid(fighters, lanes)
        if _JOINED in self._kept:
            can_act &= self._kept[_JOINED].grid(fighters, lanes)
        can_act &= ~has_had_turn.grid(fighters, lanes)
        if not is_as_listed:
            order, tie = (self._kept[name].grid(fighters, lanes).astype(float) for name in _ORDER)
            can_act = _lowest(tie, _lowest(-order, can_act))
        return _first(fighters, can_act)

    def enemy(self, fighter: Array, lanes: Array) -> Array:
        """The enemy whom the tactic of `fighter` picks in each of `lanes`, or 0 if there is none."""
        sides, found = self._setup.side_of.take(fighter), np.zeros(len(lanes), WHOLE)
        for side in range(len(self._members)):
            if len(places := where_true(sides == side, len(lanes))):
                found[places] = self._enemy_of(side, lanes.take(places))
        return found

    def _enemy_of(self, side: int, lanes: Array) -> Array:
        enemies, tactic = self._enemies[side], self._setup.sides[side].tactic
        can_be_hit = ~self.out(enemies, lanes)
        if _JOINED in self._kept:
            can_be_hit &= self._kept[_JOINED].grid(enemies, lanes)
        if tactic != RANDOM:
            health = self._kept[_HEALTH].grid(enemies, lanes).astype(float)
            return _first(enemies, _lowest(health if tactic == WEAKEST else -health, can_be_hit))
        so_far = can_be_hit.astype(np.int16)
        # np.cumsum is ten times slower down the columns of a wide array.
        for above, row in pairwise(so_far):
            row += above
        luck = random_numbers(self._state.seed.take(lanes), self._state.roll.take(lanes), _TARGET_DIE)
        return _first(enemies, so_far > (luck % np.maximum(so_far[-1], 1)).astype(np.int16))

    def _update(self, name: str, values: PerFighter, lanes: Array) -> None:
        """Work a field out for everyone in `lanes`, in one run that has a lane for each fighter in each."""
        fighters = self._setup.fighters
        whose, where = fighters.repeat(len(lanes)), np.tile(lanes, len(fighters))
        values.write(whose, where, self.of(name, whose, where))


def _lowest(numbers: Array, among: Array) -> Array:
    """Those of `among` that have the lowest of `numbers` in their column."""
    return among & (numbers == np.where(among, numbers, np.inf).min(axis=0))  # type: ignore[no-any-return]


def _first(fighters: Array, among: Array) -> Array:
    """For each column of `among`, the first of `fighters` whose row has a yes, or else 0."""
    from_the_end = np.arange(len(fighters), 0, -1, dtype=np.int16)[:, None]
    places: Array = np.maximum.reduce(among * from_the_end)
    return np.append(0, fighters[::-1]).take(places)
