"""Program slicing: finds the fields that a result depends on, or that depend on an input."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from gmscreen.formula import Literal, Name, Node, simplify, substitute
from gmscreen.model.inputs import NEUTRAL, InputKind
from gmscreen.model.pack import Calculator, Fight
from gmscreen.model.program import (
    Field,
    FighterState,
    Input,
    ParsedDice,
    Roll,
    RowLookup,
    Step,
    reads,
)


def defines(field: Field) -> tuple[str, ...]:
    """Return the names that `field` defines. An input also defines its "was it typed" flag."""
    return (field.name, field.typed) if isinstance(field, Input) else (field.name,)


def dependencies(fields: Sequence[Field], wanted: Iterable[str]) -> list[Field]:
    """Return those of `fields` that are named in `wanted`, and all that they read, in program order."""
    needed, found = set(wanted), []
    for field in reversed(fields):
        if not needed.isdisjoint(defines(field)):
            needed.update(reads(field))
            found.append(field)
    return found[::-1]


def filled_from_tables(fight: Fight) -> list[Input]:
    """Return the inputs of the roster of `fight` whose blanks a row of a table fills, as in a bestiary."""
    inputs = fight.roster.inputs.values()
    rows = [field.name for field in inputs if field.entry.kind is InputKind.ROW]
    reached = {field.name for field in dependents(fight.roster.fields, rows)}
    return [field for field in inputs if not reached.isdisjoint(reads(field))]


def dependents(fields: Sequence[Field], sources: Iterable[str]) -> list[Field]:
    """Return those of `fields` that are named in `sources`, and all that read them, in program order."""
    reached, found = set(sources), []
    for field in fields:
        if field.name in reached or not reached.isdisjoint(reads(field)):
            reached.add(field.name)
            found.append(field)
    return found


def in_order(fields: Mapping[str, Field]) -> list[Field]:
    """Sort `fields`, a mapping from name to field, so that each comes after the fields that it reads.

    The order is kept, except that a field moves up to come before the first one that needs it.
    """
    ordered: dict[str, Field] = {}

    def place(name: str) -> None:
        if name in fields and name not in ordered:
            for read in reads(fields[name]):
                place(read)
            ordered[name] = fields[name]

    for name in fields:
        place(name)
    return list(ordered.values())


def map_formulas(field: Field, change: Callable[[Node], Node]) -> Field:
    """Return a copy of `field` in which `change` has been applied to each formula."""
    match field:
        case Step():
            return Step(field.name, change(field.formula), field.type, field.label)
        case Input():
            return replace(field, fallback=change(field.fallback))
        case RowLookup():
            return replace(field, key=change(field.key), when=change(field.when))
        case ParsedDice():
            return replace(field, text=change(field.text))
        case FighterState():
            return replace(field, fighter=change(field.fighter), round=field.round and change(field.round))
        case Roll():
            return replace(field, dice=field.dice.changed(change), when=change(field.when))
    return field


def fold_constants(fields: Sequence[Field], known: Mapping[str, Node]) -> list[Field]:
    """Substitute the `known` formulas for their names in `fields`, and simplify.

    A step that reduces to a constant or a name is in turn substituted into the fields that read it.
    """
    known, found = dict(known), []
    for field in fields:
        if field.name in known:
            field = Step(field.name, known[field.name], field.type)
        elif not known.keys().isdisjoint(reads(field)):
            field = map_formulas(field, lambda node: simplify(substitute(node, known)))
            if isinstance(field, Step) and isinstance(field.formula, Literal | Name):
                known[field.name] = field.formula
        found.append(field)
    return found


def untyped_odds(calculator: Calculator) -> list[Field]:
    """Return the fields that lead from the dice of `calculator` to its odds, assuming that no die is
    typed.
    """
    known: dict[str, Node] = {}
    for die in calculator.dice:
        given = calculator.program.inputs[die.entry.name]
        known |= {given.typed: Literal(False), given.name: Literal(NEUTRAL[given.type])}
    fields = calculator.program.fields
    changing = dependents(fields, [*known, *(field.name for field in fields if isinstance(field, Roll))])
    return dependencies(fold_constants(changing, known), [line.field for line in calculator.odds])
