"""How two picked fighters fill a calculator's inputs: as they would in the next row of the log.

A pack writes nothing for this. We take the log's own call of the calculator, and partially evaluate it for a
row in which only the fighters and the action are typed.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from gmscreen.formula import Literal, Name, Node
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import Calculator, CompiledPack, Fight, LogCall, LogField
from gmscreen.model.program import PROBLEM, Field, Input, Program, Roll, Step, reads
from gmscreen.model.slicing import dependencies, fold_constants
from gmscreen.names import fold

# The names under which `FighterInputs.program` reads the picked fighters' numbers.
WHO, TARGET = ":picked who", ":picked target"

_YES, _NO = Literal(True), Literal(False)
_PICKERS = {WHO: ("who", "Who", "The fighter who acts."), TARGET: ("target", "Target", "Their target.")}
# What `pickers` has returned, by pack and calculator name. Every run of a calculator calls it.
_cache: WeakKeyDictionary[CompiledPack, dict[str, Mapping[str, InputSpec]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class FilledInput:
    """An input that the fighters fill."""

    entry: InputSpec
    # The field with its value, as programs hold it, and the yes-or-no field that says whether there is one.
    value: str
    given: str
    # Which of WHO and TARGET must be picked. If that is neither, picking any one of them fills it.
    sides: frozenset[str]


@dataclass(frozen=True)
class FighterInputs:
    """A calculator's pickers, by WHO and TARGET, and the inputs that they fill."""

    pickers: Mapping[str, InputSpec]
    # Computes the inputs. Like the status program, it sees the fighters after the last row of the log.
    program: Program
    inputs: tuple[FilledInput, ...]
    # For each field of the program, which of WHO and TARGET it depends on.
    sides: Mapping[str, frozenset[str]]


def pickers(pack: CompiledPack, calculator: Calculator) -> Mapping[str, InputSpec]:
    """The inputs that pick fighters for `calculator`, by WHO and TARGET. Empty unless `pack`'s log uses it.

    They are called `who` and `target`. Where the pack has such a name already, `_fighter` is added.
    """
    known = _cache.setdefault(pack, {})
    if calculator.name not in known:
        known[calculator.name] = _make_pickers(pack, calculator)
    return known[calculator.name]


def _make_pickers(pack: CompiledPack, calculator: Calculator) -> dict[str, InputSpec]:
    if _call_of(pack, calculator) is None:
        return {}
    typed = (*calculator.inputs, *(die.entry for die in calculator.dice))
    taken = {fold(name) for name in (*pack.rulings, *(entry.name for entry in typed))}
    defined = {name for each in pack.calculators.values() for name in _defined_names(each)}
    found = {}
    for side, (name, label, purpose) in _PICKERS.items():
        while fold(name) in taken or f"{calculator.name}_{name}" in defined:
            name += "_fighter"
        advice = f"Optional. {purpose} A name or a key fills the inputs from the fighter as they are now."
        found[side] = InputSpec(name, label, InputKind.FIGHTER, help=advice)
    return found


def fighter_inputs(pack: CompiledPack, calculator: Calculator) -> FighterInputs | None:
    """How fighters fill `calculator`, by the first call of it in `pack`'s log. None if there is no call."""
    if (call := _call_of(pack, calculator)) is None:
        return None
    fight = pack.needs_fight()
    fields = {field.name: field for field in _next_row(fight, _action_for(fight, call), {call.when: _YES})}
    sides = {WHO: frozenset({WHO}), TARGET: frozenset({TARGET})}
    rolled: set[str] = set()
    for name, field in fields.items():
        sides[name] = frozenset().union(*(sides.get(read, ()) for read in reads(field)))
        if isinstance(field, Roll) or not rolled.isdisjoint(reads(field)):
            rolled.add(name)
    inputs = []
    for passed in call.inputs:
        own = calculator.program.inputs[passed.name]
        needs = sides[passed.value] | sides[passed.given]
        is_default = (
            _formula_of(fields[passed.value]) == own.fallback or _formula_of(fields[passed.given]) == _NO
        )
        # What depends on another calculator's dice cannot be known before the row is played.
        if rolled.isdisjoint((passed.value, passed.given)) and (needs or not is_default):
            inputs.append(FilledInput(own.entry, passed.value, passed.given, needs))
    wanted = [name for filled in inputs for name in (filled.value, filled.given)]
    program = Program(tuple(dependencies([*fields.values()], wanted)))
    return FighterInputs(pickers(pack, calculator), program, tuple(inputs), sides)


def _call_of(pack: CompiledPack, calculator: Calculator) -> LogCall | None:
    calls = pack.fight.calls if pack.fight else ()
    return next((call for call in calls if call.calculator == calculator.name), None)


def _defined_names(calculator: Calculator) -> list[str]:
    typed = (*calculator.inputs, *(die.entry for die in calculator.dice))
    names = [entry.name for entry in typed] + [line.name for line in (*calculator.outputs, *calculator.odds)]
    return [f"{calculator.name}_{name}" for name in names]


def _action_for(fight: Fight, call: LogCall) -> str:
    """The first action that always makes the call, or else the first that may, or else the default one."""
    possible = []
    for action in fight.actions:
        made = next(_formula_of(it) for it in _next_row(fight, action.name, {}) if it.name == call.when)
        if made == _YES:
            return action.name
        if made != _NO:
            possible.append(action.name)
    return possible[0] if possible else fight.actions[0].name


def _next_row(fight: Fight, action: str, assumed: Mapping[str, Node]) -> list[Field]:
    """The fields that give the calls' inputs, in a valid row with `action` and the picked fighters."""
    typed: dict[str, Node] = {"who": Name(WHO), "target": Name(TARGET), "action": Literal(action)}
    known: dict[str, Node] = {
        LogField.WHO: Name(WHO),
        LogField.TARGET: Name(TARGET),
        LogField.BEGUN: _YES,
        LogField.LIVE: _YES,
        PROBLEM: Literal(""),
        **assumed,
    }
    fields = []
    for field in fight.call_inputs.fields:
        if isinstance(field, Input):
            known[field.typed] = Literal(field.entry.name in typed)
            value = typed.get(field.entry.name, field.fallback)
            if field.entry.name in typed or isinstance(value, Literal):
                known[field.name] = value
            field = Step(field.name, value, field.type, field.entry.label)
        fields.append(field)
    return fold_constants(fields, known)


def _formula_of(field: Field) -> Node | None:
    return field.formula if isinstance(field, Step) else None
