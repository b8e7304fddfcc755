"""Plays a batch of fights side by side, one in each lane.

Each pass of the loop gives every lane its next turn, whichever fighter and round that is. A run of a program
costs much the same for ten lanes as for a thousand, so lanes never wait for one another within a round.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from gmscreen.compiler.conditions import LAST_TURN
from gmscreen.engine.encounter.programs import TARGET, WHO, typed_name
from gmscreen.engine.encounter.setup import CompiledStep, Setup
from gmscreen.engine.encounter.standings import Standings
from gmscreen.engine.vector.arrays import WHOLE, Array, Vector, pick, where_true
from gmscreen.engine.vector.state import LaneState, PerFighter
from gmscreen.model.inputs import InputKind
from gmscreen.model.pack import LogField, StatusField
from gmscreen.model.program import FIGHTER, ROSTER
from gmscreen.model.usual_turn import ENEMY, MOST_REPEATS

DRAW = -1
_NO_LANES = np.zeros(0, WHOLE)
_TIMES = ":times"


@dataclass(frozen=True)
class PlayedRow:
    """A row that counted in some `lanes`. `cells` has a value for each of them, by column."""

    lanes: Array
    action: str
    cells: Mapping[str, Vector]


class _Chosen(dict[str, Vector]):
    """Some lanes, and values that are narrowed down with them."""

    def __init__(self, lanes: Array, values: Mapping[str, Vector]) -> None:
        super().__init__(values)
        self.lanes = lanes

    def where(self, test: Vector) -> _Chosen:
        if np.count_nonzero(test) == len(self.lanes) if type(test) is np.ndarray else test:
            return self
        places = where_true(test, len(self.lanes))
        return _Chosen(self.lanes.take(places), {name: pick(value, places) for name, value in self.items()})


class Battle:
    """The fights of `setup` in the lanes of `state`. With `records`, `rows` lists every row that counts."""

    def __init__(self, setup: Setup, state: LaneState, *, records: bool = False) -> None:
        self.setup, self.state = setup, state
        self.standings = Standings(setup, state)
        self.rows: list[PlayedRow] | None = [] if records else None
        count = len(state.seed)
        self.going = np.ones(count, bool)
        # The side that won, or DRAW; the round in which that was settled; and whether it was cut short.
        self.winner = np.full(count, DRAW)
        self.ended_in: Array = np.zeros(count, WHOLE)
        self.stopped = np.zeros(count, bool)
        # The last round in which a row changed something that outlasts a round.
        self.changed_in = np.full(count, setup.start.round - 1)
        # How often each fight has been taken for a stalemate, and then cleared.
        self.false_alarms = np.zeros(count, WHOLE)
        self.player_fell = np.zeros(count, bool)
        # The fighters who have made a row of their own, other than a pass, in any lane.
        self.has_fought = np.zeros(setup.roster_size + 1, bool)
        rolls_own = np.array(setup.start.values[f"{ROSTER}:rolls_own"], bool)
        self.players: Array = setup.fighters[rolls_own[setup.fighters]]
        self._lasting = {field.name for field in setup.tracked if not field.per_round} - {LAST_TURN}
        self._columns = {entry.name: entry for entry in setup.pack.needs_fight().log_columns}
        # Whose turn it is, who has had theirs in this round, and how many reactions may still follow.
        self._fighter = np.zeros(count, WHOLE)
        self._nobody = np.zeros(setup.roster_size + 1, bool)
        self._has_had_turn = PerFighter(self._nobody.tolist(), count, setup.texts)
        self._reactions_left = np.zeros(count, WHOLE)
        self._settle(np.arange(count))

    def start_round(self, round: Array, lanes: Array) -> None:
        """Go on to a new `round` in each of `lanes`."""
        self.state.round[lanes] = round
        self._has_had_turn.fill(self._nobody, lanes)
        for name, first in self.setup.per_round.items():
            self.state.tracked[name].fill(first, lanes)
        if self.standings.after_new_round(lanes):
            self._settle(lanes)

    def play(self, lanes: Array, last_round: int, after_turn: Callable[[], None] = lambda: None) -> None:
        """Play on in `lanes`, to the end of their current round or of `last_round`, whichever is later.

        `after_turn` is called each time that the lanes have played a turn.
        """
        while len(lanes := lanes[self.going.take(lanes)]):
            self._react(lanes)
            is_reacting = self._reactions_left.take(lanes) > 0
            acting = self._next_turn(lanes[~is_reacting], last_round)
            self._turn(_Chosen(acting, {FIGHTER: self._fighter.take(acting)}))
            lanes = np.concatenate([acting, lanes[is_reacting]])
            after_turn()

    def end_as_draws(self, lanes: Array, round: Vector) -> None:
        """End the fights in `lanes` with no winner, and count them as ending in `round`."""
        self.going[lanes] = False
        self.ended_in[lanes] = round

    def _next_turn(self, lanes: Array, last_round: int) -> Array:
        """Find whose turn it is in `lanes`, in a new round if need be. Returns the lanes that have a turn."""
        found: list[Array] = [_NO_LANES]
        while len(lanes := lanes[self.going.take(lanes)]):
            fighter = self._fighter[lanes] = self.standings.next_fighter(self._has_had_turn, lanes)
            found.append(lanes[fighter > 0])
            lanes = lanes[(fighter == 0) & (self.state.round.take(lanes) < last_round)]
            if len(lanes):
                self.start_round(self.state.round.take(lanes) + 1, lanes)
        if len(acting := np.sort(np.concatenate(found))):
            self._has_had_turn.write(self._fighter.take(acting), acting, True)
        return acting

    def _turn(self, turn: _Chosen) -> None:
        setup = self.setup
        if not setup.is_duel:
            turn = self._yet_to_act(turn)
        for step in setup.steps:
            self._step(step, turn)
        if setup.passing:
            self._step(setup.passing, self._yet_to_act(self._standing(turn, FIGHTER)))

    def _standing(self, chosen: _Chosen, fighter: str) -> _Chosen:
        return chosen.where(np.logical_not(self.standings.is_out(chosen[fighter], chosen.lanes)))

    def _yet_to_act(self, turn: _Chosen) -> _Chosen:
        if not len(turn.lanes):
            return turn
        return turn.where(np.logical_not(self.standings.of(StatusField.ACTED, turn[FIGHTER], turn.lanes)))

    def _step(self, compiled: CompiledStep, turn: _Chosen) -> Array:
        """Play one step of a fighter's turn. Returns the lanes in which a row of it counted."""
        step, counted = compiled.step, _NO_LANES
        turn = _Chosen(turn.lanes, {FIGHTER: turn[FIGHTER]})
        for repeat in range(1, MOST_REPEATS + 1):
            # Reactions to a turn's last row are left to the main loop, where all lanes share their runs.
            while not step.reaction and self._react(turn.lanes):
                pass
            turn = self._due(compiled, turn)
            if not len(turn.lanes):
                break
            values = compiled.cells.run(self.state, turn.lanes, turn)
            turn.setdefault(_TIMES, values[step.times] if step.times else 1)
            row = self._filled(compiled, turn, values).where(turn[_TIMES] >= repeat)
            if len((row := self._playable(compiled, row)).lanes):
                played = self._play(compiled, row)
                counted = np.union1d(counted, played.lanes) if len(counted) else played.lanes
                if self.setup.reactions and not step.reaction:
                    self._reactions_left[played.lanes] = MOST_REPEATS
            if not len((turn := turn.where(turn[_TIMES] >= repeat + 1)).lanes):
                break
        return counted

    def _due(self, compiled: CompiledStep, turn: _Chosen) -> _Chosen:
        """The lanes of `turn` in which a step's `when` holds."""
        step = compiled.step
        turn = turn.where(self.going.take(turn.lanes))
        if not (step.while_out or step.who):
            turn = self._standing(turn, FIGHTER)
        if not len(turn.lanes):
            return turn
        if compiled.reads_enemy:
            turn[ENEMY] = self.standings.enemy(turn[FIGHTER], turn.lanes)
        return turn.where(compiled.when.run(self.state, turn.lanes, turn)[step.when]) if step.when else turn

    def _filled(self, compiled: CompiledStep, turn: _Chosen, values: Mapping[str, Vector]) -> _Chosen:
        """The cells that a step's formulas give its row."""
        step = compiled.step
        row = _Chosen(turn.lanes, {FIGHTER: turn[FIGHTER], WHO: values[step.who or FIGHTER]})
        if step.target or (compiled.aims and compiled.reads_enemy and not step.who):
            row[TARGET] = values[step.target or ENEMY]
        row.update({column: values[field] for column, field in (step.cells or {}).items()})
        return row

    def _playable(self, compiled: CompiledStep, row: _Chosen) -> _Chosen:
        """The lanes of `row` in which someone can act, on a target, with numbers that the cells take."""
        step = compiled.step
        if step.who:
            row[WHO] = np.broadcast_to(row[WHO], row.lanes.shape)
            row = row.where(self.setup.side_of.take(row[WHO]) >= 0)
            row = row if step.while_out else self._standing(row, WHO)
        for column in step.cells or {}:
            if (entry := self._columns[column]).kind in (InputKind.WHOLE, InputKind.NUMBER):
                number = row[column]
                is_whole = entry.kind is InputKind.NUMBER or number % 1 == 0
                row = row.where((number >= entry.low) & (number <= entry.high) & is_whole)
        if compiled.aims and len(row.lanes):
            if TARGET not in row:
                row[TARGET] = self.standings.enemy(row[WHO], row.lanes)
            row = row.where(row[TARGET])
        return row

    def _react(self, lanes: Array) -> bool:
        """Try each reaction once, in those of `lanes` that are owed a try. Returns whether any was."""
        if not self.setup.reactions or not len(lanes := lanes[self._reactions_left.take(lanes) > 0]):
            return False
        left = self._reactions_left.copy()
        self._reactions_left[lanes] = 0
        for step in self.setup.reactions:
            reacted = self._step(step, _Chosen(lanes, {FIGHTER: self._fighter.take(lanes)}))
            self._reactions_left[reacted] = left.take(reacted) - 1
        return True

    def _play(self, compiled: CompiledStep, row: _Chosen) -> _Chosen:
        """Run the log's program, and store what it changes. Returns the lanes of `row` in which it counts."""
        state = self.state
        row = row.where(compiled.gate.run(state, row.lanes, _typed(row))[LogField.LIVE])
        if not len(row.lanes):
            return row
        values = compiled.row.run(state, row.lanes, _typed(row))
        after = _Chosen(row.lanes, {name: values[name] for name in compiled.stored}).where(
            values[LogField.COUNTS]
        )
        row = row.where(values[LogField.COUNTS])
        if not len(lanes := row.lanes):
            return row
        state.roll[lanes] += 1
        if compiled is not self.setup.passing:
            self.has_fought[row[WHO]] = True
        if self.rows is not None:
            cells = {name: value for name, value in row.items() if name != FIGHTER}
            self.rows.append(
                PlayedRow(lanes, compiled.step.action, {**cells, "round": state.round.take(lanes)})
            )
        for name, above in state.above.items():
            above.write(0, lanes, after[name])
        moved = [self._store(after.where(after[it]), it, fields) for it, fields in compiled.changes.items()]
        moved += [lanes] if self.standings.after_any_row(lanes) else []
        for some in moved:
            if some is not None:
                self._settle(some)
        return row

    def _store(self, after: _Chosen, whose: str, fields: Mapping[str, str]) -> Array | None:
        """Store one fighter of a row. Returns the lanes in which they went out or came back, if any."""
        if not len(lanes := after.lanes):
            return None
        changed = {}
        for name, field in fields.items():
            if (differs := self.state.tracked[name].write(after[whose], lanes, after[field])) is not None:
                changed[name] = differs
        if lasting := [differs for name, differs in changed.items() if name in self._lasting]:
            where = lanes[reduce(or_, lasting)]
            self.changed_in[where] = self.state.round.take(where)
        return self.standings.after_row(after[whose], lanes, changed)

    def _settle(self, lanes: Array) -> None:
        """End each fight in `lanes` that has fewer than two sides left."""
        self.player_fell[lanes] |= self.standings.out(self.players, lanes).any(axis=0)
        left = self.standings.sides_left(lanes)
        sides = left.sum(axis=0)
        if len(over := (sides < 2).nonzero()[0]):
            ended = lanes.take(over)
            self.going[ended] = False
            self.winner[ended] = np.where(sides[over], left[:, over].argmax(axis=0), DRAW)
            self.ended_in[ended] = self.state.round.take(ended)


def _typed(row: Mapping[str, Vector]) -> dict[str, Vector]:
    return {typed_name(column): cell for column, cell in row.items()}
