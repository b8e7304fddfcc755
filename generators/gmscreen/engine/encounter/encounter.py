"""Runs an encounter: for its odds, for several numbers of one fighter, or to show one of its fights."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from gmscreen import limits
from gmscreen.dice.seeded import checked_seed, random_seed, whole_number
from gmscreen.engine.encounter.battle import DRAW
from gmscreen.engine.encounter.lineup import RANDOM, Lineup, Tactics, sides_of
from gmscreen.engine.encounter.results import (
    Encounter,
    FighterOdds,
    ShownFight,
    VariedEncounter,
    widest_margin,
)
from gmscreen.engine.encounter.setup import Setup
from gmscreen.engine.encounter.simulation import Tally, fight, simulate
from gmscreen.engine.encounter.transcript import as_log, rows_of_lane
from gmscreen.engine.replay import DICE_SEED
from gmscreen.errors import InputError
from gmscreen.model.pack import LogField, StatusField
from gmscreen.model.program import ROSTER
from gmscreen.names import quoted
from gmscreen.validation.roster import NAME, with_likes_filled

Progress: TypeAlias = Callable[[float], None]
# The highest round that a log can hold.
_LAST_ROUND = 9_999


def run_encounter(
    lineup: Lineup,
    fights: object = limits.DEFAULT_FIGHTS,
    seed: object = None,
    tactic: Tactics = RANDOM,
    progress: Progress = lambda done: None,
) -> Encounter:
    """Fight `lineup` many times. The other arguments are as for `gmscreen.odds.encounter`."""
    setup = setup_for(lineup, tactic)
    start, sides = setup.start, setup.sides
    count = _checked_fights(fights, sum(len(side.fighters) for side in sides))
    seed = random_seed() if seed is None else checked_seed(seed)
    tally = simulate(setup, count, seed, progress)
    names, players = (start.values[f"{ROSTER}:{column}"] for column in (NAME, "rolls_own"))
    fighters = {
        names[number]: FighterOdds(
            side.name,
            bool(players[number]),
            *(it[number] / count for it in (tally.out, tally.dead, tally.health)),
        )
        for side in sides
        for number in side.fighters
    }
    return Encounter(
        fights=count,
        seed=seed,
        margin=widest_margin(count),
        wins={side.name: tally.winners[place] / count for place, side in enumerate(sides)},
        draw=tally.winners[DRAW] / count,
        rounds=tally.mean_rounds,
        histogram={round: ended / count for round, ended in sorted(tally.rounds.items())},
        fighters=fighters,
        player_down=tally.player_fell / count if any(it.is_player for it in fighters.values()) else None,
        tactics={side.name: side.tactic for side in sides},
        log_rows=len(start.rows),
        first_round=start.round,
        notes=tuple(_notes(setup, tally)),
    )


def vary_encounter(
    lineup: Lineup,
    fighter: str,
    counts: Iterable[int],
    fights: object = limits.DEFAULT_FIGHTS,
    seed: object = None,
    tactic: Tactics = RANDOM,
    progress: Progress = lambda done: None,
) -> VariedEncounter:
    """Run the encounter of `lineup` with each of `counts` of one `fighter`, from the same `seed`.

    `fights` is the number of fights for each count. `tactic` and `progress` are as for `run_encounter`.
    """
    model = lineup.fighter(fighter)
    lineups: dict[int, Lineup] = {}
    for count in counts:
        if count < 0 or len(lineups) == limits.VARIED_COUNTS:
            raise InputError(f"vary: give up to {limits.VARIED_COUNTS} numbers, from 0 up.")
        lineups[count] = lineup.with_count(fighter, count)
    if not lineups:
        raise InputError("vary: this range has no numbers. Put the smaller one first, as in 2..10.")
    sizes = []
    for count, varied in lineups.items():
        try:
            sizes.append(sum(len(side.fighters) for side in sides_of(varied.replay(), tactic)))
        except InputError as error:
            raise InputError(
                f"with {count} of {quoted(model[NAME])}, {error}" if not count else str(error)
            ) from None
    _checked_fights(fights, sum(sizes))
    seed = random_seed() if seed is None else seed

    def report(place: int, done: float) -> None:
        progress((sum(sizes[:place]) + done * sizes[place]) / sum(sizes))

    found = {
        count: run_encounter(varied, fights, seed, tactic, partial(report, place))
        for place, (count, varied) in enumerate(lineups.items())
    }
    cells = with_likes_filled(lineup.pack.needs_fight().roster_columns, lineup.fighters)[
        [*lineup.fighters].index(model)
    ]
    its = found[max(found)].fighters.get(str(model[NAME]))
    return VariedEncounter(str(model[NAME]), its.side if its else str(cells.get("side", "")), found)


def show_fight(
    lineup: Lineup,
    number: object,
    fights: object = limits.DEFAULT_FIGHTS,
    seed: object = None,
    tactic: Tactics = RANDOM,
) -> ShownFight:
    """The fight of this `number`, counted from 1, among those of `run_encounter` with the same arguments."""
    setup = setup_for(lineup, tactic)
    start, sides = setup.start, setup.sides
    count = _checked_fights(fights, 1)
    if (place := whole_number(number)) is None or not 1 <= place <= count:
        raise InputError(
            f"show: there is no fight {quoted(number)}. Give a whole number from 1 to {count:,}."
        )
    seed = random_seed() if seed is None else checked_seed(seed)
    battle = fight(setup, seed, np.array([place]), records=True)
    if len(lineup.log) + len(battle.rows or ()) > limits.LOG_ROWS:
        raise InputError(
            f"show: fight {place:,} has more than a log's {limits.LOG_ROWS:,} rows. Pick another."
        )
    rows, played = as_log(lineup, rows_of_lane(battle, 0), int(battle.state.seed[0]))
    names, standings = start.values[f"{ROSTER}:{NAME}"], played.standings()
    shown = {"out": StatusField.OUT, "dead": StatusField.DEAD, "health": StatusField.HEALTH}
    return ShownFight(
        fight=place,
        encounter_seed=seed,
        seed=played.seed,
        rows=tuple(rows),
        sentences=tuple((row.round, row.result) for row in played.rows),
        log_rows=len(lineup.log),
        winner=None if battle.winner[0] == DRAW else sides[battle.winner[0]].name,
        rounds=int(battle.ended_in[0]),
        fighters={
            names[it]: {key: standings[names[it]][field] for key, field in shown.items()}
            for side in sides
            for it in side.fighters
        },
    )


def _checked_fights(fights: object, fighters: int) -> int:
    if (count := whole_number(fights)) is None or not 1 <= count <= limits.FIGHTS:
        raise InputError(
            f"fights: {quoted(fights)} will not do. Give a whole number from 1 to {limits.FIGHTS:,}."
        )
    if count * fighters > (most := limits.FIGHTERS_TIMES_FIGHTS):
        raise InputError(
            f"fights: {fighters:,} fighters times {count:,} fights is over the limit of "
            f"{most:,}. Ask for at most {most // fighters:,} fights."
        )
    return count


def setup_for(lineup: Lineup, tactic: Tactics = RANDOM) -> Setup:
    """Return `lineup`, compiled for fights in which targets are picked by `tactic`."""
    start = lineup.replay()
    sides = sides_of(start, tactic)
    standings = [*start.standings().values()]
    absent = [it for side in sides for it in side.fighters if not standings[it - 1][StatusField.JOINED]]
    joins = [start.values[f"{ROSTER}:joins"][number] for number in absent]
    last_round = min(_LAST_ROUND, max([start.round, *joins]) - 1 + limits.ENCOUNTER_ROUNDS)
    return Setup(lineup.pack, start, sides, last_round)


def _notes(setup: Setup, tally: Tally) -> Iterator[str]:
    start = setup.start
    names, standings = start.values[f"{ROSTER}:{NAME}"], start.standings()
    for number, row in enumerate(start.rows, 1):
        if row.outcome in (LogField.WAITING, LogField.REFUSED):
            why = "waits for a roll" if row.outcome == LogField.WAITING else "is refused"
            yield f"Row {number} of the log {why}, and does not count."
    standing = [
        [it for it in side.fighters if not standings[names[it]][StatusField.OUT]] for side in setup.sides
    ]
    if sum(map(bool, standing)) < 2:
        yield "The fight is already over."
        return
    for place, numbers in enumerate(standing):
        enemy = next(theirs[0] for other, theirs in enumerate(standing) if theirs and other != place)
        for number in (it for it in numbers if it not in tally.fought):
            row = start.copy().play(
                {"round": start.round, "who": names[number], "target": names[enemy], DICE_SEED: 0}
            )
            if row.outcome == LogField.REFUSED:
                yield f"{names[number]} never attacks. {row.result}"
    if tally.stopped:
        yield f"{tally.stopped:,} fights had no end by round {setup.last_round:,}, and count as draws."
