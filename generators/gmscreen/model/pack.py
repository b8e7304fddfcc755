"""The data classes of a compiled pack: its rulings, calculators and fight.

The compiler makes these from YAML. The engine, the workbook and the cards read them. The rules themselves
are in `Program`s (see `model.program`), and most classes here only say which field of a program holds what.
So an attribute that is described as "the field with ..." is a string: the name of that field.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from gmscreen.errors import InputError
from gmscreen.formula.tree import Type, Value
from gmscreen.model.charts import Charts
from gmscreen.model.inputs import InputSpec
from gmscreen.model.printing import PrintSpec
from gmscreen.model.program import Program
from gmscreen.model.table import Table
from gmscreen.model.usual_turn import UsualTurn
from gmscreen.model.written_rules import RuleText, WrittenSteps
from gmscreen.names import fold, unknown

# The newest format of pack that this version reads.
FORMAT = 1
# The seeded dice of the log's first row have this roll number, and each later row has the next.
FIRST_ROLL_IN_LOG = 100_001
# Fighter n rolls initiative for round r with the number FIRST_INITIATIVE_ROLL + 500 × (r − 1) + (n − 1).
FIRST_INITIATIVE_ROLL = 200_001
# The `block` of seeded dice for initiative and for dice typed in Amount. A pack's own rolls cannot use it.
FIGHT_BLOCK = 99
# A row with the number n under Inserted has the roll number INSERTED_ROLLS + n.
INSERTED_ROLLS = 150_000
INSERTED_TWICE = "Inserted: row {row} has this number too. Give the newer row one that no other row has."

_NO_FIELDS = Program(())
_NO_TURN = UsualTurn()

# One row of a roster or a log, by column: checked values, with the blanks left out.
Cells: TypeAlias = Mapping[str, Value]


@dataclass(frozen=True)
class Ruling:
    """A setting that the GM can change. `value` is its current value, and `entry.default` is the pack's."""

    entry: InputSpec
    reason: str
    value: Value | None


@dataclass(frozen=True)
class Interpretation:
    """One of a pack's `readings`: a note on how an unclear rule was understood. It has no value to set."""

    name: str
    title: str
    text: str
    source: str


@dataclass(frozen=True)
class OutputSpec:
    """A value to show, such as a calculator's output, a line of its working, or a column of Status."""

    name: str
    label: str
    # The field with the value.
    field: str
    type: Type
    # "", "percent", "signed" or "decimal".
    format: str = ""
    # The field with a sentence that explains the value, or "" if there is none.
    how: str = ""
    # The heading to show it under.
    group: str = ""
    # Whether it depends on a ruling of the pack's author, and so is marked (R).
    ours: bool = False
    # For odds: the file and line of their definition, for messages.
    place: str = ""
    # The choices that the GM reads under another name, as (choice, name).
    shown_as: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class DieSpec:
    """One of a calculator's rolls. The field called `entry.name` has its total, whether typed or rolled."""

    # The cell in which a player's roll can be typed.
    entry: InputSpec
    # The `Roll` field, whose seeded total is used when that cell is blank.
    roll: str
    # The yes-or-no field that says whether the roll matters, as damage does only on a hit.
    needed: str
    # The field with what to tell a player, such as "roll 6 dice, count evens".
    ask: str
    # The file and line of its definition, for messages.
    place: str
    # The pack's `may_exceed_40`: do not warn that this can have more dice than the workbook rolls.
    may_exceed: bool


@dataclass(frozen=True)
class Calculator:
    """A compiled calculator, such as an attack.

    `program` has a field for each input, die and step, under the same name, and the text fields `result` and
    `notes`.
    """

    name: str
    title: str
    about: str
    # Small calculators that name the same sheet share it.
    sheet: str
    program: Program
    inputs: tuple[InputSpec, ...]
    dice: tuple[DieSpec, ...]
    # The steps that are shown to the GM, and the steps that are answers.
    working: tuple[OutputSpec, ...]
    outputs: tuple[OutputSpec, ...]
    # The names of the outputs and odds to show large.
    headline: tuple[str, ...]
    # Each is the mean of its field over every way that the dice can fall, typed dice ignored.
    odds: tuple[OutputSpec, ...]
    # The steps as the pack spells them, for formulas that the GM can read.
    written: WrittenSteps


@dataclass(frozen=True)
class Action:
    """A choice in the log's Action column. What it does is compiled into `Fight.log`."""

    name: str
    help: str
    needs_target: bool
    # Whether the rows above may decide its fighters, or what it does, as for `also` and a riposte.
    looks_back: bool = False


@dataclass(frozen=True)
class TrackedField:
    """A value that each fighter has and that actions can change, such as hit points."""

    name: str
    label: str
    type: Type
    # The roster program's field with its value at the start of the fight.
    first: str
    # The log program's fields with its new value, for the row's Who and for its Target.
    who: str
    target: str
    # Whether it returns to its first value in each new round. See `FighterState.round`.
    per_round: bool
    # If its value is a row number: the name of that table, or "roster" for a fighter.
    row_of: str = ""
    # Whether the compiler added it to store the fighter's conditions. It then starts as 0 or empty text.
    for_conditions: bool = False
    # As in `OutputSpec`.
    shown_as: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class LogDie:
    """A roll that a row of the log may make."""

    label: str
    # Whose roll it is: "who", "target" or "".
    by: str
    # The log column in which the roll can be typed, or "".
    column: str
    # The yes-or-no fields that say whether the row needs the roll, and whether it was typed.
    used: str
    typed: str
    # The field with the total that is used, and the `Roll` field with the seeded one.
    value: str
    roll: str


@dataclass(frozen=True)
class PassedValue:
    """An argument that a row of the log passes to a calculator."""

    # The name of the calculator's input or die.
    name: str
    # The field with the argument's value.
    value: str
    # The yes-or-no field that says whether it is passed. If not, the calculator uses its default, or rolls.
    given: str


@dataclass(frozen=True)
class LogCall:
    """The log's call of a calculator: one of the fight's `uses`. Its fields are in `Fight.call_inputs`."""

    # Its key under `uses`.
    name: str
    calculator: str
    # The yes-or-no field that says whether the row makes the call.
    when: str
    inputs: tuple[PassedValue, ...]
    dice: tuple[PassedValue, ...]
    # For each die that the row may roll, by its name in the calculator: its `LogDie.roll`.
    rolls: Mapping[str, str]
    # For the same dice: the yes-or-no field that says whether the row needs the roll.
    needed: Mapping[str, str]


class LogField:
    """The names of the fields that every log program has. The colon keeps them apart from a pack's names."""

    # Numbers: the round, and the two fighters' positions on the roster (0 for nobody).
    ROUND = ":round"
    WHO = ":who"
    TARGET = ":target"
    # Yes or no: something is typed in the row.
    BEGUN = ":begun"
    # Yes or no: the row is begun, is not void, and names its fighters, so its rules can be evaluated.
    LIVE = ":live"
    # Yes or no: the row is live, and is neither refused nor waiting for a roll, so it takes effect.
    COUNTS = ":counts"
    # Text: "", or one of the four below.
    OUTCOME = ":outcome"
    DONE, VOID, REFUSED, WAITING = "done", "void", "refused", "waiting"
    # Text: empty unless the row waits for a roll. Then its first WAIT_COLUMN digits are the number of the
    # column to type the roll in (0 for none), and the rest says what to roll.
    WAIT, WAIT_COLUMN = ":wait", 3
    # The row's sentence, and the number in its Damage column.
    RESULT = ":result"
    DAMAGE = ":damage"
    # Yes or no: the row counts, but is probably not what the GM meant. Its result says why.
    WARNS = ":warns"
    # A number: the highest round so far. It is above ROUND when a forgotten action is typed late.
    LATEST_ROUND = ":latest_round"


class StatusField:
    """The names of the fields that every status program has."""

    # Yes or no: not fighting; dead; has used their turn in the latest round; has reached their `joins` round.
    OUT = "out"
    DEAD = ":dead"
    ACTED = "acted"
    JOINED = ":joined"
    # A number from 0 to 1.
    HEALTH = "health"
    # The order of play is by highest ORDER, then by lowest TIE, which keeps a side together, then by roster.
    ORDER = "order"
    TIE = ":tie"
    # Text: the rolls that are due, the fighter's key, and their conditions with the rounds left.
    DUE = "due"
    KEY = ":key"
    CONDITIONS = ":conditions"


@dataclass(frozen=True)
class Fight:
    """A pack's compiled `roster` and `fight`. It has three programs:

    - `roster` runs once for each fighter, on their cells with the blanks filled from `like`. It has a field
      for each roster column and step, under the same name.
    - `log` runs once for each row of the log, and has the fields of `LogField`.
    - `status` runs once for each fighter after the last row, and has the fields of `StatusField`.
    """

    roster_columns: tuple[InputSpec, ...]
    roster_steps: tuple[OutputSpec, ...]
    roster: Program
    # The starter roster.
    cast: tuple[Cells, ...]
    log_columns: tuple[InputSpec, ...]
    # The first is what a blank action means.
    actions: tuple[Action, ...]
    tracked: tuple[TrackedField, ...]
    dice: tuple[LogDie, ...]
    log: Program
    status: Program
    # The `status_` columns, `name` first; and the names of those among them that the panel shows.
    report: tuple[OutputSpec, ...]
    panel: tuple[str, ...]
    # The roster's values for the next fight. Each has a roster column's name, and a field of `status`.
    carry: tuple[OutputSpec, ...]
    # The log of the example workbook.
    example: tuple[Cells, ...]
    # The roster column in which a key may be typed, and the table of conditions. Each is "" if the pack
    # has removed it, or uses its name for something else.
    key_column: str = ""
    condition_table: str = ""
    # The name of the log's Inserted column. No program reads it: it only decides the rows' roll numbers.
    inserted: str = "inserted"
    # For Row working and the calculators' pickers: the row's calculator calls, and a program that computes
    # their arguments. Where it and `log` have a field of the same name, the two have the same value.
    calls: tuple[LogCall, ...] = ()
    call_inputs: Program = _NO_FIELDS
    # What a fighter does on their turn in a simulated fight.
    usual_turn: UsualTurn = _NO_TURN
    # Whether the tracked field `acted` means just that the fighter has used a turn in this round.
    acted_is_turn: bool = False
    # As `key_column`, for the round in which a fighter arrives.
    joins_column: str = ""

    @property
    def bookkeeping(self) -> tuple[str, ...]:
        """The roster columns that say how the workbook treats a fighter, and not what they can do."""
        return ("like", "in_fight", "rolls_own", "order", self.key_column, self.joins_column)


@dataclass(frozen=True)
class Example:
    """A worked case that `gmscreen check` runs. Its values are still the text in the pack."""

    name: str
    place: str
    calculator: str
    inputs: Mapping[str, str]
    outputs: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class CompiledPack:
    """A game's rules, checked and compiled. `packs.Pack` adds the methods that run them."""

    name: str
    title: str
    about: str
    # Whose rules these are.
    credit: str
    # Six hex digits: the game's color in the workbook.
    color: str
    tables: Mapping[str, Table]
    rulings: Mapping[str, Ruling]
    readings: tuple[Interpretation, ...]
    # The program that all others can read: the rulings, and the values that depend only on them and tables.
    settings: Program
    calculators: Mapping[str, Calculator]
    fight: Fight | None
    examples: tuple[Example, ...]
    # The packs that this one extends, nearest first.
    extends: tuple[str, ...] = ()
    charts: Charts | None = None
    printing: PrintSpec | None = None
    # The steps and functions at the top of the pack, for the Rules sheet.
    shared_rules: tuple[RuleText, ...] = ()
    # Messages about likely mistakes in its files that are not errors.
    warnings: tuple[str, ...] = ()
    # Its main YAML file.
    path: Path | None = None

    def calculator(self, name: str) -> Calculator:
        """Return the calculator called `name`, in any letter case, or raise InputError."""
        for calculator in self.calculators.values():
            if fold(calculator.name) == fold(str(name)):
                return calculator
        raise InputError(f"{self.name}: {unknown('calculator', str(name), self.calculators)}")

    def with_tables(self, tables: Iterable[Table]) -> Self:
        """Return a copy of this pack in which `tables` replace the tables of the same names."""
        return replace(self, tables={**self.tables, **{table.name: table for table in tables}})

    def needs_fight(self) -> Fight:
        """Return the pack's fight, or raise InputError if it has none."""
        if self.fight is None:
            raise InputError(f"{self.name} has no roster or fight log. Give the pack a `fight:` section.")
        return self.fight
