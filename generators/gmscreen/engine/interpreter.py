"""Runs a program in Python. The value of each field is stored in one dict, under its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from gmscreen.dice.plain import code_of
from gmscreen.dice.seeded import die_number, face
from gmscreen.engine.rolls import DiceResolver, roll_dice
from gmscreen.errors import DiceError, FormulaError, InputError
from gmscreen.formula import compile_node
from gmscreen.model.inputs import NEUTRAL, InputKind
from gmscreen.model.pack import CompiledPack, LogField
from gmscreen.model.program import (
    Field,
    FighterState,
    Input,
    ParsedDice,
    PreviousRow,
    Program,
    Roll,
    RowLookup,
    Step,
)
from gmscreen.names import quoted, unknown

Values: TypeAlias = dict[str, Any]
Run: TypeAlias = Callable[[Values], Any]

# What a program is run with, kept beside its values.
CELLS = ":cells"  # the typed values, by entry
SEED = ":seed"
ROLL = ":roll"
FIGHTERS = ":fighters"  # each fighter's number, by name
STATES = ":states"  # each fighter's tracked fields and the round of their last row, by number
FIRST_STATES = ":first_states"  # the same before the first row
ABOVE = ":above"  # the values of the row above
_TABLES = ":tables"

_plans: WeakKeyDictionary[Program, list[tuple[Field, Run]]] = WeakKeyDictionary()
_settings: WeakKeyDictionary[CompiledPack, Values] = WeakKeyDictionary()


def settings(pack: CompiledPack) -> Values:
    """What every program of `pack` reads: its tables' columns and its settings. Copy it before a run."""
    if pack not in _settings:
        values: Values = {_TABLES: pack.tables}
        for table in pack.tables.values():
            for entry in table.columns:
                column = values[f"{table.name}:{entry.name}"] = table.column(entry.name)
                if entry.kind is InputKind.DICE:
                    values[f"{table.name}:{entry.name}:code"] = tuple(code_of(str(text)) for text in column)
        values[CELLS] = {name: ruling.value for name, ruling in pack.rulings.items()}
        run(pack.settings, values)
        for field in needed_rows(pack):
            if not values[field.name]:
                table, key = pack.tables[field.table], compile_node(field.key)(values)
                raise InputError(
                    f"{table.title}: the rules need a row, but {unknown(table.item, str(key), table.names)}"
                )
        _settings[pack] = values
    return _settings[pack]


def needed_rows(pack: CompiledPack) -> list[RowLookup]:
    """The table rows that the formulas of `pack` name outright, and so cannot do without."""
    rows = (field for field in pack.settings.fields if isinstance(field, RowLookup))
    return [row for row in rows if not row.is_default and not pack.tables[row.table].banded]


def run(program: Program, values: Values) -> Values:
    """Run `program`, adding its fields to `values`. A Roll also adds its faces, as `<name>:faces`."""
    for field, work in plan(program):
        try:
            values[field.name] = work(values)
        except (FormulaError, DiceError) as error:
            raise FormulaError(f"{label_in_errors(field)}: {error}") from None
    return values


def label_in_errors(field: Field) -> str:
    """What a message calls `field`: its label, or else its name without the compiler's marks."""
    return getattr(field, "label", "") or field.name.lstrip(":").partition(":")[0].partition("~")[0]


def plan(program: Program) -> list[tuple[Field, Run]]:
    """Each field of `program`, with the function that computes it from the values so far."""
    if program not in _plans:
        _plans[program] = [(field, _work(field)) for field in program.fields]
    return _plans[program]


def _work(field: Field) -> Run:
    match field:
        case Step():
            return compile_node(field.formula)
        case Input():
            return _input(field)
        case RowLookup():
            when, key = compile_node(field.when), compile_node(field.key)
            return lambda values: values[_TABLES][field.table].find(key(values)) if when(values) else 0
        case ParsedDice():
            text = compile_node(field.text)
            return lambda values: code_of(str(text(values)))
        case Roll():
            return _roll(field)
        case FighterState():
            return _state(field)
        case PreviousRow():
            return lambda values: values[ABOVE].get(field.of, field.first)


def _state(field: FighterState) -> Run:
    whose, neutral = compile_node(field.fighter), NEUTRAL[field.type]
    round = compile_node(field.round) if field.round else None

    def work(values: Values) -> Any:
        if not (number := whose(values)):
            return neutral
        state = values[STATES][number]
        if round and state.get(LogField.ROUND) != round(values):
            state = values[FIRST_STATES][number]
        return state[field.tracked]

    return work


def _input(field: Input) -> Run:
    entry, fallback, flag = field.entry, compile_node(field.fallback), field.typed

    def work(values: Values) -> Any:
        typed = values[CELLS].get(entry.name)
        values[flag] = typed is not None
        if typed is None:
            if (value := fallback(values)) or entry.kind is not InputKind.ROW or entry.default is None:
                return value
            raise FormulaError(f"this is blank, and there is no longer a {quoted(entry.default)}. Pick one.")
        if entry.kind is InputKind.ROW:
            return values[_TABLES][entry.table].find(typed)
        return values[FIGHTERS][typed] if entry.kind is InputKind.FIGHTER else typed

    return work


def _roll(field: Roll) -> Run:
    when, throw, shown = compile_node(field.when), _roller(field), f"{field.name}:faces"

    def work(values: Values) -> int:
        total, values[shown] = throw(values) if when(values) else (0, ())
        return total

    return work


def _roller(field: Roll) -> Callable[[Values], tuple[int, tuple[int, ...]]]:
    if sides := field.dice.single_die:
        die = die_number(field.block, 1)
        return lambda values: (shown := face(values[SEED], values[ROLL], die, sides), (shown,))
    resolve = DiceResolver(field.dice)
    return lambda values: roll_dice(resolve(values), values[SEED], values[ROLL], field.block)
