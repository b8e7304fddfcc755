"""Checks a calculation's inputs, and fills those that are not given from the fighters that it names."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from gmscreen.engine.interpreter import run
from gmscreen.engine.replay import replay
from gmscreen.errors import InputError
from gmscreen.formula import Value
from gmscreen.model.fighter_inputs import fighter_inputs, pickers
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import Calculator, CompiledPack
from gmscreen.model.program import Program
from gmscreen.model.slicing import dependencies
from gmscreen.names import fold
from gmscreen.validation.calculator_inputs import checked_inputs


@dataclass(frozen=True)
class FightSoFar:
    """Where picked fighters come from. The attributes are as the arguments of `Pack.replay`."""

    roster: Iterable[Mapping[str, object]] | str | Path | None = None
    log: Iterable[Mapping[str, object]] = ()
    seed: int | None = None


@dataclass(frozen=True)
class ResolvedInputs:
    """A calculation's checked inputs."""

    # The pack, with the rulings that were among the inputs.
    pack: CompiledPack
    # The value of each input and die that was given or filled.
    cells: dict[str, Value | None]
    # For each input that was filled: the name of the fighter, or of both, that it came from.
    filled: Mapping[str, str]


def resolve_inputs(
    pack: CompiledPack, calculator: Calculator, inputs: Mapping[str, object], fight: FightSoFar | None = None
) -> ResolvedInputs:
    """Check the `inputs` of `calculator`, one of `pack`'s. `who` and `target` pick fighters from `fight`.

    Without a `fight` they come from the starter cast. An input that is given wins over a fighter's value.
    """
    place, entries = f"{pack.name} {calculator.name}", pickers(pack, calculator)
    side_of = {fold(entry.name): side for side, entry in entries.items()}
    named: dict[str, object] = {}
    for name, typed in inputs.items():
        if (side := side_of.get(fold(name))) is not None:
            if side in named:
                raise InputError(f"{place}, {entries[side].name}: this is given twice. Give it once.")
            named[side] = typed
    others = {name: typed for name, typed in inputs.items() if fold(name) not in side_of}
    pack, cells = checked_inputs(pack, calculator, others)
    if not named or (filling := fighter_inputs(pack, calculator)) is None:
        return ResolvedInputs(pack, cells, {})

    fight = fight or FightSoFar()
    played = replay(pack, fight.log, fight.roster, fight.seed)
    fighters: dict[str, tuple[int, str]] = {}
    for side, entry in entries.items():
        try:
            if (found := played.fighter(entry, named.get(side))) is not None:
                fighters[side] = found
        except InputError as error:
            raise InputError(f"{place}, {entry.name}: {error}") from None
    active = [each for each in filling.inputs if fighters and each.sides <= fighters.keys()]
    active = [each for each in active if cells.get(each.entry.name) is None]
    wanted = [name for each in active for name in (each.value, each.given)]
    program = Program(tuple(dependencies(filling.program.fields, wanted)))
    numbers = {side: number for side, (number, _) in fighters.items()}
    values = run(program, {**played.values, **numbers})
    filled = {}
    for each in active:
        if values[each.given]:
            cells[each.entry.name] = _as_cell(pack, each.entry, values[each.value])
            names = [name for side, (_, name) in fighters.items() if side in each.sides or not each.sides]
            filled[each.entry.name] = " and ".join(names)
    return ResolvedInputs(pack, cells, filled)


def _as_cell(pack: CompiledPack, entry: InputSpec, held: Value) -> Value | None:
    """What would be typed for `entry` to give the value that a program holds as `held`."""
    match entry.kind:
        case InputKind.ROW:
            table = pack.tables[entry.table]
            no_row = -math.inf if table.banded else ""
            return table.column(table.columns[0].name)[int(held)] if held else no_row
        case InputKind.CHOICE:
            return next((choice for choice in entry.choices if choice.lower() == str(held).lower()), None)
        case InputKind.YES_NO:
            return bool(held)
        case InputKind.DICE:
            return held or "none"
    return None if held == "" else held
