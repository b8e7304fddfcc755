"""The worked cases of the Check sheet.

Each case is written into cells by the same code as a game's rolls, odds and log, and its expected value is
worked out in Python. The cases have their own seed and fighters, so nothing that the GM types changes them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

from gmscreen import dice
from gmscreen.engine.interpreter import ROLL, SEED, run
from gmscreen.formula import Literal, Name, Type, Value, call
from gmscreen.model.pack import FIRST_ROLL_IN_LOG, LogField, TrackedField
from gmscreen.model.program import Field, FighterState, ParsedDice, PreviousRow, Program, Roll, Step
from gmscreen.model.rolls import FACE, Dice, Explosion, Pool, Selection, dice_of_text, one_die
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.emitter import Emitter
from gmscreen.workbook.fight.state_lookup import StateLookup
from gmscreen.workbook.helper_cells import HelperColumns, HelperStack, with_first
from gmscreen.workbook.odds.expected_values import mean
from gmscreen.workbook.odds.plans import plans
from gmscreen.workbook.odds.random_program import RandomProgram
from gmscreen.workbook.odds.run import ProgramRun
from gmscreen.workbook.seeded import SeededDice
from gmscreen.xlsx import Binding, Cell

# A large seed and roll number give the largest intermediate values, where programs are likeliest to differ.
_SEED, _ROLL = 999_983, FIRST_ROLL_IN_LOG
_ALWAYS = Literal(True)
# The Who and the Target of each row of a short log, among three fighters.
_LOG = ((1, 2), (2, 1), (3, 2), (1, 3), (2, 3), (3, 2))


@dataclass(frozen=True)
class CheckCase:
    """`actual` is a formula that should give `expected`. `kind` is the kind of formula that it tries."""

    kind: str
    about: str
    expected: Value
    actual: Binding


def check_cases(context: BuildContext) -> list[CheckCase]:
    """Write the working of every case on a hidden sheet of the workbook in `context`."""
    sheet = context.book.sheet("gm_check", hidden=True)
    sheet.protect()
    helpers = HelperStack(sheet.cell(len(_LOG) + 5, 1), hide=False)
    seed = helpers.slot("Seed").put(_SEED)
    log = HelperColumns(sheet, 3, 4, len(_LOG))
    return [*_dice(context, helpers, seed), *_odds(context, helpers), *_log(context, helpers, log, seed)]


class _CaseEmitter(Emitter):
    """Rolls with the cases' own seed, and reads fighters from the cases' own log."""

    seed: Cell
    states: StateLookup

    @property
    def dice(self) -> SeededDice:
        return SeededDice(self.seed, self.roll_number, self.context.counting)

    def earlier(self, field: FighterState | PreviousRow) -> Binding:
        assert isinstance(field, FighterState)
        return (self.states.above if isinstance(self.helpers, HelperColumns) else self.states.after)(
            self, field
        )


def _pool(count: int, sides: int) -> partial[Pool]:
    return partial(Pool, Literal(count), Literal(sides), most=count)


def _dice(context: BuildContext, helpers: HelperStack, seed: Cell) -> Iterator[CheckCase]:
    rolls = {
        "1d100": one_die(100),
        "2d8+1d4-1": dice_of_text(Name("code"), Name("text")),
        "9d10>=8": Dice((_pool(9, 10)(score=call(">=", Name(FACE), 8)),)),
        "4d6kh3": Dice((_pool(4, 6)(select=Selection(keeps=True, highest=True, number=Literal(3))),)),
        "3d4!": Dice((_pool(3, 4)(explode=Explosion(call("=", Name(FACE), 4), compounds=False)),)),
    }
    fields: list[Field] = [Step("text", Literal("2d8+1d4-1"), Type.TEXT), ParsedDice("code", Name("text"))]
    fields += [Roll(text, its, 0, _ALWAYS) for text, its in rolls.items()]
    cells = _CaseEmitter(context, helpers, Program(tuple(fields)))
    cells.seed, cells.roll_number = seed, _ROLL
    cells.emit()
    expected = run(cells.program, {SEED: _SEED, ROLL: _ROLL})
    for text in rolls:
        yield CheckCase("seeded dice", f"A roll of {text}", expected[text], cells.bound[text])


def _odds(context: BuildContext, helpers: HelperStack) -> Iterator[CheckCase]:
    count = Step("count", Literal(3), Type.NUMBER)
    fields: list[Field] = [
        Roll("die", one_die(20), 0, _ALWAYS),
        Roll("sum", Dice((Pool(Name(count.name), Literal(6)),)), 1, _ALWAYS),
        Roll(
            "pool", Dice((Pool(Name(count.name), Literal(6), score=call(">=", Name(FACE), 5)),)), 2, _ALWAYS
        ),
        Step("beats", call("IF", call(">", Name("die"), Name("sum")), 1, 0), Type.NUMBER),
        Step("margin", call("MAX", 0, call("-", call("*", Name("pool"), 6), Name("die"))), Type.NUMBER),
    ]
    program = RandomProgram(fields, context.pack, {count.name: count})
    odds = ProgramRun(context, program, helpers.put("Problem", ""), {count.name: helpers.put("Dice", 3)})
    ways = [(die, faces) for die in range(1, 21) for faces in product(range(1, 7), repeat=3)]
    beats = sum(die > sum(faces) for die, faces in ways)
    margin = sum(max(0, 6 * sum(face >= 5 for face in faces) - die) for die, faces in ways)
    for name, about, total in (
        ("beats", "The chance that 1d20 beats 3d6", beats),
        ("margin", "The mean of 6 for each 5 or 6 on 3d6, less 1d20, but at least 0", margin),
    ):
        actual = helpers.put(about, odds.or_failure(partial(mean, odds, plans(program, name))))
        yield CheckCase("array odds", about, total / len(ways), actual)


def _log(
    context: BuildContext, helpers: HelperStack, columns: HelperColumns, seed: Cell
) -> Iterator[CheckCase]:
    """In each row the Target takes 1d6 plus Who's own wounds, so every row depends on rows above."""
    wounds = TrackedField("wounds", "Wounds", Type.NUMBER, "", "who.after", "target.after", per_round=False)
    starting = with_first(helpers.slot("Wounds at the start").right().rows(3).put_each([0, 1, 2]), 0)
    states = StateLookup(columns, [wounds], {wounds.name: starting}, starting.height - 1)
    row = (
        FighterState("who.after", Name(LogField.WHO), wounds.name, Type.NUMBER),
        FighterState("target.wounds", Name(LogField.TARGET), wounds.name, Type.NUMBER),
        Roll("roll", one_die(6), 0, _ALWAYS),
        Step("damage", call("+", Name("roll"), Name("who.after")), Type.NUMBER),
        Step("target.after", call("+", Name("target.wounds"), Name("damage")), Type.NUMBER),
        Step("sentence", call("&", call("&", "Hit for ", Name("damage")), "."), Type.TEXT),
    )
    cells = _CaseEmitter(context, columns, Program(row))
    cells.seed, cells.states, cells.places = seed, states, dict(states.columns)
    cells.roll_number = columns.slot("Roll number").put_each(range(_ROLL, _ROLL + len(_LOG))).here
    for name, fighters in zip((LogField.WHO, LogField.TARGET), zip(*_LOG, strict=True), strict=True):
        cells.bound[name] = columns.slot(name).put_each(fighters).here
    cells.emit()
    states.record(True, cells.bound[LogField.WHO], cells.bound[LogField.TARGET])

    expected, damage = {1: 0, 2: 1, 3: 2}, 0
    for number, (who, target) in enumerate(_LOG):
        damage = dice.roll("1d6", seed=_SEED, roll=_ROLL + number).total + expected[who]
        expected[target] += damage
    status = tuple(FighterState(f"{n}.wounds", Literal(n), wounds.name, Type.NUMBER) for n in expected)
    after = _CaseEmitter(context, helpers, Program(status))
    after.states = states
    after.emit()
    for field, (fighter, total) in zip(status, expected.items(), strict=True):
        about = f"The wounds of fighter {fighter} after {len(_LOG)} rows"
        yield CheckCase("the log", about, total, after.bound[field.name])
    yield CheckCase("the log", "The last row's sentence", f"Hit for {damage}.", cells.places["sentence"][-1])
