"""Finds inputs, each within its range, for which a calculator's dice pass a limit.

It searches by running the rules, changing one input at a time toward larger dice. So whatever it reports
can really happen, though it can miss a case that needs two inputs to change at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from gmscreen import limits
from gmscreen.engine.calculation import shown
from gmscreen.engine.distributions import TooManyOutcomes, distribution
from gmscreen.engine.interpreter import CELLS, ROLL, SEED, Values, plan, settings
from gmscreen.engine.rolls import DiceResolver, TooManyDice
from gmscreen.errors import DiceError, GmscreenError
from gmscreen.formula import Value
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import Calculator, CompiledPack, DieSpec
from gmscreen.model.program import Field, Input, Program, Roll, reads
from gmscreen.model.slicing import dependencies

_PASSES = 2
# Every whole number is tried in a range this narrow. In a wider one, only the two ends are.
_NARROW = 12


class Witness(NamedTuple):
    """The `inputs` that differ from their defaults, and the `size` that they give or the `error`."""

    inputs: dict[str, Value]
    size: float
    error: str = ""

    @property
    def in_words(self) -> str:
        """The inputs as `gmscreen calc` takes them."""
        given = [f"{name}={shown(value)}" for name, value in self.inputs.items()]
        return f"with {' '.join(given)}" if given else "with the default inputs"


def dice_warnings(pack: CompiledPack) -> Iterator[str]:
    """A warning for each roll of `pack` that some inputs make too large for the workbook, or impossible."""
    for calculator in pack.calculators.values():
        yield from calculator_dice_warnings(pack, calculator)


def calculator_dice_warnings(pack: CompiledPack, calculator: Calculator) -> Iterator[str]:
    """As `dice_warnings`, for one `calculator` of `pack`."""
    # Several counts of one pool share a Roll.
    seen = set()
    for die in calculator.dice:
        if die.roll not in seen and (warning := _warning(pack, calculator, die)):
            yield f"{die.place}: {warning}"
        seen.add(die.roll)


def _warning(pack: CompiledPack, calculator: Calculator, die: DieSpec) -> str:
    roll = calculator.program.by_name[die.roll]
    assert isinstance(roll, Roll)
    resolve, most = DiceResolver(roll.dice), limits.POOL if die.may_exceed else limits.WORKBOOK_POOL

    def count(values: Values) -> float:
        try:
            return sum(pool.count for pool in resolve(values).pools)
        except TooManyDice as error:
            return error.count

    if not resolve.arguments or not (
        found := search(pack, calculator, calculator.program.fields, [roll], count, most)
    ):
        return ""
    if found.error:
        return f"{found.in_words}, {found.error}"
    cause = f"{found.in_words}, this is {found.size:.0f} dice."
    cure = "Narrow the inputs' ranges, or cap the dice with MIN."
    if die.may_exceed:
        return f"{cause} A roll has at most {most}. {cure}"
    return (
        f"{cause} The workbook rolls at most {most}, and then asks for a typed roll. {cure} "
        "To accept that, add `may_exceed_40: yes`."
    )


def search(
    pack: CompiledPack,
    calculator: Calculator,
    fields: Sequence[Field],
    rolls: Sequence[Roll],
    size: Callable[[Values], float],
    limit: float,
) -> Witness | None:
    """Inputs of `calculator` for which the dice of `rolls` have a `size` over `limit`, or cannot be rolled.

    `pack` supplies the tables and rulings. `fields` must include all that the rolls read. `size` is given
    their values.
    """
    program = Program(tuple(dependencies(fields, (name for roll in rolls for name in reads(roll)))))

    def attempt(inputs: dict[str, Value]) -> Witness:
        values = {**settings(pack), CELLS: inputs, SEED: 1, ROLL: 1}
        try:
            for field, work in plan(program):
                values[field.name] = work(values)
            return Witness(inputs, size(values))
        except DiceError as error:
            return Witness(inputs, inf, str(error))
        except GmscreenError:
            # The rules have no answer here, which is no fault of the dice.
            return Witness(inputs, -inf)

    entries = [field.entry for field in program.fields if isinstance(field, Input)]
    # The rolls that these dice depend on are typed in, so that a report does not rest on a seed.
    earlier = [die.entry for die in calculator.dice if die.entry in entries]
    typed = {it.name: values[0] for it in earlier if (values := _candidates(pack, calculator, it))}
    best = attempt(typed)
    for entry in entries * _PASSES:
        if best.size > limit:
            break
        tried = (attempt({**best.inputs, entry.name: it}) for it in _candidates(pack, calculator, entry))
        best = max((best, *tried), key=lambda witness: witness.size)
    if best.size <= limit:
        return None
    for name in [name for name in best.inputs if name not in typed]:
        if (fewer := attempt({key: it for key, it in best.inputs.items() if key != name})).size > limit:
            best = fewer
    return best


def _candidates(pack: CompiledPack, calculator: Calculator, entry: InputSpec) -> Sequence[Value]:
    """The values to try for an input. Dice text that the GM types is checked in its own cell."""
    for die in calculator.dice:
        if die.entry.name == entry.name and isinstance(roll := calculator.program.by_name[die.roll], Roll):
            with suppress(GmscreenError, TooManyOutcomes):
                if not (resolver := DiceResolver(roll.dice)).arguments:
                    totals = distribution(resolver({})).totals
                    return totals[0], totals[-1]
            # Only a range that the pack states is known to be within the dice's reach.
            return (entry.low, entry.high) if entry.high - entry.low < limits.POOL else ()
    match entry.kind:
        case InputKind.WHOLE if entry.high - entry.low <= _NARROW:
            return range(int(entry.low), int(entry.high) + 1)
        case InputKind.WHOLE | InputKind.NUMBER:
            return entry.low, entry.high
        case InputKind.YES_NO:
            return False, True
        case InputKind.ROW:
            return pack.tables[entry.table].column(pack.tables[entry.table].columns[0].name)[1:]
    return entry.choices
