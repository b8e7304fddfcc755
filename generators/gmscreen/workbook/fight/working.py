"""The Row working sheet: the whole working of one row of the log, as on a calculator.

The log keeps no cell for most steps. So this sheet works out again what the picked row gave to each
calculator, and runs the calculator's own program on that, with the row's roll number.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from gmscreen.formula import Name, Type
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import Calculator, Fight, LogCall, LogField, OutputSpec, TrackedField
from gmscreen.model.program import (
    PROBLEM,
    ROSTER,
    FighterState,
    Input,
    PreviousRow,
    Program,
    Roll,
    Step,
    reads,
)
from gmscreen.model.slicing import dependencies, dependents
from gmscreen.workbook.calculator_emitter import CalculatorEmitter
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.emitter import Emitter
from gmscreen.workbook.fight.log import LogSheet
from gmscreen.workbook.fight.state_lookup import value_after
from gmscreen.workbook.fight.working_list import Line, add_list, in_words
from gmscreen.workbook.helper_cells import HelperCells, HelperStack
from gmscreen.workbook.input_checks import CheckedInput, cell_of
from gmscreen.workbook.input_list import EDGE
from gmscreen.workbook.inputs import as_shown, make_input
from gmscreen.workbook.rolls import RollCells
from gmscreen.xlsx import Binding, Formula, Range, Sheet, formula

_WIDTHS = (EDGE, 27, 17, 2, 30, 15, 72)
_TOP = 7
_IN_LOG = "log:"


def add_working(context: BuildContext, fight: Fight, log: LogSheet) -> Sheet:
    """Add the sheet for the rows of `log`, and return it."""
    sheet = context.sheet("Row working", "The whole working of any row of the log.")
    sheet.hide_headings()
    sheet.widths(*_WIDTHS)
    helpers = HelperStack(sheet.cell(1, len(_WIDTHS) + 2))
    row = _PickedRow(context, helpers, fight, log, _add_picker(context, sheet, helpers, log))
    _add_summary(context, sheet, log, row)
    _add_insert_links(context, sheet, log, row.number, fight.inserted)
    inputs: list[Line] = []
    steps = list(_own_rolls(row))
    for call in fight.calls:
        run = _CalculatorRun(context, row, call, _heading(context, fight, call))
        inputs += run.inputs()
        steps += run.steps()
    steps += _changes(context, fight, log, row)
    hidden = len(_WIDTHS) + 5
    add_list(context, sheet.cell(_TOP, 2), "What went in", inputs, hidden, notes=False)
    add_list(context, sheet.cell(_TOP, 5), "Working", steps, hidden + 7, notes=True)
    sheet.freeze(sheet.cell(_TOP, 1))
    area = sheet.block(1, 1, rows=_TOP + max(len(inputs), len(steps)), columns=len(_WIDTHS))
    sheet.set_up_print(area=area, one_page=True)
    return sheet


def _add_picker(context: BuildContext, sheet: Sheet, helpers: HelperCells, log: LogSheet) -> Binding:
    """Add the title and the cell to type in. Returns a cell with the number of the row to show."""
    theme = context.theme
    sheet.set_height(1, 28)
    sheet.cell(1, 2).put("Working of row", theme.title.but(shrink=True))
    typed = sheet.cell(1, 3).define("gm_working_row")
    entry = InputSpec(
        "row",
        "Row",
        InputKind.WHOLE,
        low=1,
        high=log.height,
        empty="the last row",
        help="Its number on Fight.",
    )
    make_input(context, typed, entry, theme.input.but(size=14, bold=True))
    sheet.select(typed)
    text = "IFERROR(MEDIAN(1, rows, IF(ISNUMBER(it), INT(it), last)), 1)"
    return helpers.put("Row", formula(text, it=_typed_row(sheet), last=log.used, rows=log.height))


class _PickedRow(Emitter):
    """`Fight.call_inputs` in single cells, for the row `number`. It reads what the log has columns for."""

    def __init__(
        self, context: BuildContext, helpers: HelperCells, fight: Fight, log: LogSheet, number: Binding
    ) -> None:
        self._log, self.number, self._rows_above = log.cells, number, formula("it - 1", it=number)
        fields = [
            Step(field.name, Name(_IN_LOG + field.name), field.type)
            if field.name in log.cells.places and not isinstance(field, Input)
            else field
            for field in fight.call_inputs.fields
        ]
        in_calls = {roll for call in fight.calls for roll in call.rolls.values()}
        # The row's own rolls, such as that of dice in Amount, by their labels.
        self.own_rolls = {
            die.label: roll
            for die in fight.dice
            if die.roll not in in_calls and isinstance(roll := fight.call_inputs.by_name[die.roll], Roll)
        }
        wanted = [name for roll in self.own_rolls.values() for name in (roll.name, *reads(roll))]
        wanted += [name for call in fight.calls for name in (call.when, *call.needed.values())]
        for call in fight.calls:
            wanted += [name for passed in (*call.inputs, *call.dice) for name in (passed.value, passed.given)]
        super().__init__(context, helpers, Program(tuple(dependencies(fields, wanted))))
        checked = {
            entry.name: CheckedInput(entry, self.cell_in(log.cells.checked[entry.name]))
            for entry in fight.log_columns
        }
        self.reads = checked | {it.dice.entry.name: it.dice for it in checked.values() if it.entry.takes_dice}
        self.roll_number = helpers.put("Roll number", self.cell_in(log.cells.roll_numbers))
        self.bound[PROBLEM] = ""
        self.counts = helpers.put("Counts", self.bind(_IN_LOG + LogField.COUNTS))
        self.waits = helpers.put(
            "Waits", formula("it = word", it=self.cell_in(log.outcomes), word=LogField.WAITING)
        )
        self.emit()

    def cell_in(self, column: Range) -> Formula:
        """The picked row's cell in one of the log's columns."""
        return formula("INDEX(column, row)", column=column, row=self.number)

    def bind(self, name: str) -> Binding:
        if name.startswith(_IN_LOG):
            return self.cell_in(self._log.places[name.removeprefix(_IN_LOG)])
        return super().bind(name)

    def earlier(self, field: FighterState | PreviousRow) -> Binding:
        if isinstance(field, FighterState):
            return self._log.states.after(self, field, self._rows_above)
        return value_after(self._log.places[field.of], self._rows_above)


@dataclass(frozen=True)
class _Passed(CheckedInput):
    """A calculator's input that comes from the log. `cell` is already the value that programs hold."""

    given: Binding

    @property
    def typed(self) -> Formula:
        return formula("it", it=self.given)

    def value(self, context: BuildContext, fallback: Binding) -> Formula:
        return formula("IF(given, it, fallback)", given=self.given, it=self.cell, fallback=fallback)


def _heading(context: BuildContext, fight: Fight, call: LogCall) -> str:
    """The heading for the working of `call`, which is its calculator's title.

    If `fight` calls that calculator more than once, the call's name follows, to tell them apart.
    """
    title = context.pack.calculators[call.calculator].title
    calls = [it for it in fight.calls if it.calculator == call.calculator]
    return title if len(calls) == 1 else f"{title}: {call.name.replace('_', ' ')}"


class _CalculatorRun:
    """One call's calculator, run on what the picked row passed to it. Its lines go under `heading`."""

    def __init__(self, context: BuildContext, row: _PickedRow, call: LogCall, heading: str) -> None:
        self._row, self._call, self._heading = row, call, heading
        self._calculator = calculator = context.pack.calculators[call.calculator]
        self._cells = cells = CalculatorEmitter(context, row.helpers, calculator)
        made = formula(
            "AND(it, OR(counts, waits))", it=row.bound[call.when], counts=row.counts, waits=row.waits
        )
        self._made = row.helpers.put(f"{heading}: used", made)
        self._rolled = row.helpers.put(
            "And rolled", formula("AND(it, counts)", it=self._made, counts=row.counts)
        )
        cells.problems.append(row.helpers.put("Problem", formula('IF(it, "", "not used")', it=self._made)))
        entries = {
            entry.name: entry for entry in (*calculator.inputs, *(die.entry for die in calculator.dice))
        }
        cells.reads = {name: _Passed(entry, 0, False) for name, entry in entries.items()} | {
            it.name: _Passed(entries[it.name], row.bound[it.value], row.bound[it.given])
            for it in (*call.inputs, *call.dice)
        }
        cells.roll_number = row.roll_number
        cells.program = _shown_part(calculator)
        cells.emit()

    def inputs(self) -> Iterator[Line]:
        """A heading, and a line for each input that the row passes."""
        entries = {entry.name: entry for entry in self._calculator.inputs}
        labels = [entry.label for entry in entries.values()]
        yield Line(self._heading, self._made)
        for entry in (entries[passed.name] for passed in self._call.inputs):
            label = (
                f"{entry.group}, {entry.label}"
                if entry.group and labels.count(entry.label) > 1
                else entry.label
            )
            value = as_shown(self._cells.bound[entry.name], entry.shown_as)
            yield Line(label, self._made, in_words(value, entry.kind.type))

    def steps(self) -> list[Line]:
        """A heading, the dice with their faces, and the steps. A waiting row stops at its dice."""
        lines = [*self._dice_and_steps()]
        any_before_dice = any(line.shown is self._made for line in lines)
        return [Line(self._heading, self._made if any_before_dice else self._rolled), *lines]

    def _dice_and_steps(self) -> Iterator[Line]:
        calculator, cells = self._calculator, self._cells
        for die in calculator.dice:
            # The log may not need a roll that the calculator's own sheet would.
            in_log = self._call.needed.get(die.entry.name)
            needed = self._row.bound[in_log] if in_log else cells.bound[die.needed]
            shown: Binding = formula("IF(rolled, it, FALSE)", rolled=self._rolled, it=needed)
            yield Line(die.entry.label, shown, cells.bound[die.entry.name], cells.faces(die))
        dice = [name for die in calculator.dice for name in (die.entry.name, die.roll)]
        after_dice = {field.name for field in dependents(calculator.program.fields, dice)}
        for line in _lines(calculator):
            shown = self._rolled if {line.field, line.how} & after_dice else self._made
            value = in_words(cells.bound[line.field], line.type, line.format)
            label = line.label + " (R)" * line.ours
            if line.type is Type.TEXT and not line.how:
                yield Line(label, shown, "", value)
            else:
                yield Line(label, shown, value, cells.bound[line.how] if line.how else "")


def _own_rolls(row: _PickedRow) -> Iterator[Line]:
    """A line with the total and the faces of each roll that belongs to no calculator."""
    for label, roll in row.own_rolls.items():
        shown = formula("IF(counts, it, FALSE)", counts=row.counts, it=row.formula(roll.when))
        faces = RollCells(row, roll).faces(label, formula('IF(counts, "", "no")', counts=row.counts))
        words = formula('dice & ": rolled" & faces', dice=row.formula(roll.dice.text), faces=faces)
        yield Line(label, shown, row.bound[roll.name], words)


def _lines(calculator: Calculator) -> list[OutputSpec]:
    return list(dict.fromkeys([*calculator.working, *calculator.outputs]))


def _shown_part(calculator: Calculator) -> Program:
    """The calculator's program without its odds and its sentences."""
    wanted = [entry.name for entry in calculator.inputs]
    wanted += [name for die in calculator.dice for name in (die.entry.name, die.needed)]
    wanted += [name for line in _lines(calculator) for name in (line.field, line.how)]
    return Program(tuple(dependencies(calculator.program.fields, wanted)))


def _changes(context: BuildContext, fight: Fight, log: LogSheet, row: _PickedRow) -> Iterator[Line]:
    """For Who and for Target, a heading and a line for each tracked field that the row changed."""
    # The fields that last a round would be noise here, and the sentence tells of conditions.
    tracked = [field for field in fight.tracked if not field.per_round and not field.for_conditions]
    for side, fighter in (("who", LogField.WHO), ("target", LogField.TARGET)):
        number = row.bound[side + ":number"] = row.helpers.put(side, row.bind(_IN_LOG + fighter))
        name = formula("INDEX(names, it + 1)", names=context.shared[f"{ROSTER}:name"], it=number)
        fields = [it for it in tracked if side == "who" or it.name not in log.cells.states.who_only]
        pairs = [_before_and_after(context, row, side, field) for field in fields]
        text = "IF(AND(counts, number > 0), before <> after, FALSE)"
        changed = [
            row.helpers.slot(f"{field.label} changed").fill(
                formula(text, counts=row.counts, number=number, before=before, after=after)
            )
            for field, (before, after) in zip(fields, pairs, strict=True)
        ]
        if changed:
            heading = formula('it & ", after this row"', it=name)
            yield Line(heading, formula("OR(all)", all=changed[0].to(changed[-1])))
        for field, (before, after), shown in zip(fields, pairs, changed, strict=True):
            was = formula('"was " & it', it=in_words(before, field.type))
            yield Line(field.label, shown, in_words(after, field.type), was)


def _before_and_after(
    context: BuildContext, row: _PickedRow, side: str, field: TrackedField
) -> list[Binding]:
    """A tracked field of the fighter on `side`, before the row and after it. A table's row is its name."""
    state = FighterState(f"{side}.{field.name}", Name(f"{side}:number"), field.name, field.type)
    values = [row.earlier(state), row.bind(_IN_LOG + getattr(field, side))]
    if not field.row_of:
        return [as_shown(value, field.shown_as) for value in values]
    names = context.indexes[field.row_of].names
    return [formula('IF(it = 0, "none", INDEX(names, it))', it=it, names=names) for it in values]


def _add_summary(context: BuildContext, sheet: Sheet, log: LogSheet, row: _PickedRow) -> None:
    theme = context.theme
    about = formula(
        '"Showing row " & row & ", with roll number " & roll & ". A blank box is the last row."',
        row=row.number,
        roll=row.roll_number,
    )
    sheet.cell(1, 7).put(about, theme.note)
    words = formula(
        'IF(result = "", "This row is empty.", result & IF(dice = "", "", "   (" & dice & ")"))',
        result=row.cell_in(log.results),
        dice=row.cell_in(log.dice),
    )
    sheet.set_height(2, 40)
    sheet.cell(2, 2).put(words, theme.sentence.but(size=12), across=6).define("gm_working_result")


def _add_insert_links(
    context: BuildContext, sheet: Sheet, log: LogSheet, row: Binding, inserted: str
) -> None:
    """Links that select the cells for each step of making room before the picked row."""
    theme, marks = context.theme, log.form.columns[inserted]
    known: dict[str, Binding] = {
        "first": log.form.block[0].a1.removesuffix(str(log.top)),
        "last": marks[0].a1.removesuffix(str(log.top)),
        "gap": formula("top + row", top=log.top - 1, row=row),
        "end": formula("top + MAX(row, used)", top=log.top - 1, row=row, used=log.used),
        "number": formula("MAX(marks) + 1", marks=log.cells.checked[inserted]),
        "label": log.cells.reads[inserted].entry.label,
    }
    steps = {
        'first & gap & ":" & last & end': '"1. Select the later rows. Copy, press ↓ once, and paste."',
        'first & gap & ":" & last & gap': '"2. Select the gap. Press Delete, and type the action."',
        "last & gap": '"3. Go to its last column, " & label & ". Type " & number & "."',
    }
    # With no number in the box, the row would change as soon as the later rows were pasted.
    cannot = formula(
        'IF(used >= rows, "The log is full, so there is no room.",'
        ' IF(ISNUMBER(typed), "", "Type the number of the row in the box, for links that make room."))',
        used=log.used,
        rows=log.height,
        typed=_typed_row(sheet),
    )
    sheet.cell(3, 2).put("Forgot an action before this row?", theme.text.but(size=10, indent=1), across=3)
    for number, (target, words) in enumerate(steps.items()):
        link = formula(f"HYPERLINK(sheet & {target}, {words})", sheet=f"#{log.sheet.name}!", **known)
        shown = formula(
            'IF(cannot = "", link, instead)', cannot=cannot, link=link, instead="" if number else cannot
        )
        sheet.set_height(3 + number, 14)
        sheet.cell(3 + number, 5).put(shown, theme.link.but(size=10, indent=1), across=3)


def _typed_row(sheet: Sheet) -> Formula:
    """What is in the box, read from the cells around it so that no cut can move the reference."""
    return cell_of(sheet.cell(1, 2).columns(3), 0)
