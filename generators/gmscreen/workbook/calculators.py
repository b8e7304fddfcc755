"""A sheet for each calculator: the result on top, the inputs at the left and the working at the right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from gmscreen.formula import Type
from gmscreen.model.pack import Calculator, OutputSpec
from gmscreen.workbook.calculator_emitter import CalculatorEmitter
from gmscreen.workbook.calculator_inputs import LANE, LANES, InputPanel, put_label
from gmscreen.workbook.context import BuildContext, ButtonAnchor
from gmscreen.workbook.input_list import EDGE
from gmscreen.workbook.inputs import value_style
from gmscreen.workbook.odds import odds_formulas
from gmscreen.workbook.working_list import WorkingList
from gmscreen.workbook.zoom import zoom_to_fit
from gmscreen.xlsx import Binding, Cell, Sheet, formula

_RIGHT, _RIGHT_COLUMNS = LANES[1] + len(LANE), 7
_LAST = _RIGHT + _RIGHT_COLUMNS - 1
_RIGHT_WIDTH = 12
_ROW_HEIGHT = 16
# The list of all the working starts no higher than this, so that it is out of sight until it is wanted.
_SCREEN_ROWS = 50
_LINKED_ROWS = 20


def add_calculators(context: BuildContext) -> dict[str, CalculatorEmitter]:
    """Add a sheet for each calculator to the workbook in `context`. Returns each one's cells, by its name."""
    sheets: dict[str, list[Calculator]] = {}
    for calculator in context.pack.calculators.values():
        sheets.setdefault(calculator.sheet or calculator.title, []).append(calculator)
    found: dict[str, CalculatorEmitter] = {}
    for title, calculators in sheets.items():
        found |= _add_sheet(context, title, calculators)
    return found


def name_calculator_cells(context: BuildContext, calculators: Iterable[CalculatorEmitter]) -> None:
    """Give the cells of `calculators` the pack's names. Call it once the workbook-wide names are defined.

    Where calculators on one sheet share a name, each has its own name in front: `hold.modifier`.

    `context` is the workbook being built.
    """
    for working, group in groupby(calculators, lambda cells: cells.helpers):
        assert isinstance(working, WorkingList)
        wanted = [(cells.calculator.name, *pair) for cells in group for pair in cells.local_names()]
        meanings = Counter(name for name, _ in {(name, cell) for _, name, cell in wanted})
        context.book.define_local(
            working.sheet,
            [(f"{owner}.{name}" if meanings[name] > 1 else name, cell) for owner, name, cell in wanted],
        )
        working.show_names(working.sheet.local_names)


def _add_sheet(
    context: BuildContext, title: str, calculators: Sequence[Calculator]
) -> dict[str, CalculatorEmitter]:
    purpose = calculators[0].about if len(calculators) == 1 else ", ".join(c.title for c in calculators) + "."
    sheet = context.titled_sheet(title, purpose or "A calculator.", tab=context.theme.tint(0.5))
    sheet.widths(EDGE, *LANE, *LANE, *[_RIGHT_WIDTH] * _RIGHT_COLUMNS)
    sheet.worksheet.sheet_format.defaultRowHeight = _ROW_HEIGHT
    blocks, top = [], 1
    for calculator in calculators:
        blocks.append(_CalculatorBlock(context, sheet, calculator, top))
        top = blocks[-1].bottom + 2
    if len(calculators) == 1:
        sheet.freeze(sheet.cell(5, 1))
    area = sheet.cell(1, 1).to(sheet.cell(top - 2, _LAST))
    zoom_to_fit(area)
    sheet.set_up_print(landscape=top < 50, area=area, one_page=top < 100)
    row = max(top + 2, _SCREEN_ROWS)
    working = WorkingList(context.theme, sheet.cell(row, 2).to(sheet.cell(row, _LAST)), LANES[1], _RIGHT)
    return {
        calculator.name: block.fill(working) for calculator, block in zip(calculators, blocks, strict=True)
    }


class _CalculatorBlock:
    """One calculator, from the row `top` down to `bottom`. It is laid out at once, and filled later."""

    cells: CalculatorEmitter

    def __init__(self, context: BuildContext, sheet: Sheet, calculator: Calculator, top: int) -> None:
        self._context, self._sheet, self._calculator, self._top = context, sheet, calculator, top
        self._inputs = InputPanel(context, sheet, calculator, top + 4)
        self._lines, self._dice, below_working = self._place_working(top + 4)
        self.bottom = max(self._inputs.bottom, below_working - 1)

    def fill(self, working: WorkingList) -> CalculatorEmitter:
        """Write the formulas. The values that the calculator does not show go in `working`."""
        calculator = self._calculator
        self.cells = cells = CalculatorEmitter(self._context, working, calculator)
        cells.places |= {
            line.field: self._lines[line.name] for line in (*calculator.working, *calculator.outputs)
        }
        first = working.section(f"{calculator.title}: inputs in play, lookups and further steps")
        for field in cells.program.fields:
            if field.name not in cells.places and ":" not in field.name:
                cells.places[field.name] = working.slot(cells.heading(field))
        working.section(f"{calculator.title}: checks, dice and wording")
        self._inputs.connect(cells)
        cells.emit()
        self._inputs.show_values_in_play(cells)
        self._band(self._fill_working(self._lines, self._dice))
        self._link_to(first)
        if self._top == 1 and self._inputs.first is not None:
            self._sheet.select(self._inputs.first)
        if calculator.dice and self._context.has_macros:
            self._context.anchors.append(
                ButtonAnchor("Roll again", "roll_again", self._sheet.cell(self._top, _LAST))
            )
        return cells

    def _link_to(self, section: Cell) -> None:
        """Link the working to the rest of it, which starts at the heading `section`, and link that back."""
        theme, link = self._context.theme, self._sheet.cell(self._top + 4, _LAST - 1)
        style = theme.link.but(size=10, fill=theme.tint(0.16), align="center")
        # Going to a tall range scrolls all of it into view.
        link.put("Show all the working ↓", style, across=2).link(section.rows(_LINKED_ROWS))
        back = self._sheet.cell(section.row, _RIGHT).replace("Back to the calculator ↑")
        back.fill(None, theme.header_text.but(wrap=False, bold=False, underline=True))
        back.link(self._sheet.cell(self._top + 4, 2))

    def _place_working(self, row: int) -> tuple[dict[str, Cell], dict[str, Cell], int]:
        """The cell for each line and for each die, and the first free row."""
        calculator, theme = self._calculator, self._context.theme
        unseen = [line for line in calculator.outputs if line not in calculator.working]
        odds = [line for line in calculator.odds if line.name not in calculator.headline]
        dice = [
            OutputSpec(die.entry.name, die.entry.label, die.entry.name, Type.NUMBER)
            for die in calculator.dice
        ]
        sections = [("Dice", dice)] if dice else []
        sections += [
            (group, [*lines])
            for group, lines in groupby([*calculator.working, *unseen], lambda line: line.group)
        ]
        sections += [
            (group or "Odds, before the roll", [*lines])
            for group, lines in groupby(odds, lambda line: line.group)
        ]
        places: dict[str, Cell] = {}
        self._sheet.cell(row, _RIGHT).put("Working", theme.section, across=_RIGHT_COLUMNS - 2)
        for heading, lines in sections:
            if heading and len(sections) > 2 and lines is not dice:
                row += 1
                self._sheet.cell(row, _RIGHT).put(
                    heading, theme.header_text.but(wrap=False), across=_RIGHT_COLUMNS
                )
            for line in lines:
                row += 1
                label = self._sheet.cell(row, _RIGHT)
                put_label(theme, label, line.label + " (R)" * line.ours, 2)
                style = value_style(self._context, line).but(bold=True)
                if line.type is Type.TEXT and not line.how:
                    style = style.but(align="left", indent=1)
                    places[line.name] = label.right(2).put(None, style, across=_RIGHT_COLUMNS - 2)
                    continue
                places[line.name] = label.right(2).put(None, style)
                how = theme.working.but(align="left", indent=1, shrink=True)
                label.right(3).put(None, how, across=_RIGHT_COLUMNS - 3)
        return places, {line.name: places[line.name] for line in dice}, row + 1

    def _fill_working(self, places: Mapping[str, Cell], dice: Mapping[str, Cell]) -> dict[str, Binding]:
        """Gives the value of each output and of the odds."""
        context, cells, calculator = self._context, self.cells, self._calculator
        for die in calculator.dice:
            cell, known = (
                dice[die.entry.name],
                {"needed": cells.bound[die.needed], "it": cells.bound[die.entry.name]},
            )
            cell.put(
                cells.unless(cells.problems[-1], formula('IF(needed, it, "")', **known)),
                context.theme.seeded_die,
            )
            cell.highlight(cells.reads[die.entry.name].typed, context.theme.typed_die.but(fill="FFF9E3"))
            cell.right().put(cells.faces(die))
        for line in calculator.working:
            if line.how:
                places[line.name].right().put(cells.unless(cells.problems[-1], cells.bound[line.how], ""))
        values: dict[str, Binding] = {}
        for line in calculator.outputs:
            values[line.name] = places[line.name].define(f"{calculator.name}_{line.name}")
        odds = odds_formulas(context, cells) if calculator.odds else {}
        for line in calculator.odds:
            place = places.get(line.name) or cells.helpers.slot(line.label)
            values[line.name] = place.fill(cells.unless(cells.problem_before_dice, odds[line.name]))
            place.define(f"{calculator.name}_{line.name}")
        return values

    def _band(self, values: Mapping[str, Binding]) -> None:
        """The title, the result in words, and the large numbers."""
        context, sheet, cells, top = self._context, self._sheet, self.cells, self._top
        calculator, theme, across = self._calculator, self._context.theme, _RIGHT - LANES[0]
        for row, height in enumerate((28, 36, 27, 5), top):
            sheet.set_height(row, height)
        sheet.cell(top, 2).put(calculator.title, theme.title.but(shrink=True), across=2)
        about = theme.note.but(indent=0)
        sheet.cell(top, 5).put(calculator.about or None, about, across=_LAST - 4 - context.has_macros)
        words = cells.problems[-1]
        sentence = sheet.cell(top + 1, 2).put(
            cells.unless(words, cells.bound["result"], words), theme.sentence, across=across
        )
        sentence.define(f"gm_{calculator.name}_result").highlight(formula('it <> ""', it=words), theme.alarm)
        notes = sentence.down().put(
            cells.unless(words, cells.bound["notes"], ""),
            theme.sentence.but(size=10, bold=False, valign="top"),
            across=across,
        )
        notes.define(f"gm_{calculator.name}_notes")
        lines = {line.name: line for line in (*calculator.outputs, *calculator.odds)}
        headline = calculator.headline[:_RIGHT_COLUMNS]
        for place, name in enumerate(headline):
            left, right = (round(n * _RIGHT_COLUMNS / len(headline)) for n in (place, place + 1))
            big = theme.big.but(size=16) if lines[name].type is Type.TEXT else theme.big.but(size=24)
            cell = sheet.cell(top + 1, _RIGHT + left).put(
                values[name], value_style(context, lines[name], big), across=right - left
            )
            cell.down().put(lines[name].label, theme.big_label.but(size=9, valign="top"), across=right - left)
