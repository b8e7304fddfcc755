"""The left side of a calculator: its input cells in two lanes, and the formulas that check them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gmscreen.dice.seeded import MAX_ROLL
from gmscreen.model.fighter_inputs import FighterInputs, fighter_inputs
from gmscreen.model.inputs import NEUTRAL, InputKind, InputSpec
from gmscreen.model.pack import Calculator
from gmscreen.workbook.calculator_emitter import CalculatorEmitter
from gmscreen.workbook.calculator_pickers import LEGEND, FighterPickers, typed_cell
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.input_checks import problem, read_all, reading
from gmscreen.workbook.input_list import ARROW
from gmscreen.workbook.inputs import as_typed, input_style, make_input
from gmscreen.workbook.theme import MUTED, YES_NO, SheetTheme, width_for, write
from gmscreen.xlsx import Binding, Cell, Formula, Sheet, formula

ROLL_NUMBER = InputSpec(
    "roll_number",
    "Roll number",
    InputKind.WHOLE,
    default=1,
    high=MAX_ROLL,
    help="Add 1 for a new roll of the dice that are left blank.",
    group="Dice",
)
# The widths in a lane: the label, the cell, a locked edge, and the value that a blank stands for.
LANE = (20.5, 14, ARROW, 8.5)
# The first column of each lane.
LANES = (2, 2 + len(LANE))
_LONGEST_LANE = 4
_MOST_SHRINKING = 1.4

_Group = tuple[str, list[InputSpec]]


class InputPanel:
    """Lays out the inputs of `calculator` on `sheet`, from the row `top` down to `bottom`."""

    def __init__(self, context: BuildContext, sheet: Sheet, calculator: Calculator, top: int) -> None:
        self._context, self._sheet, self._calculator = context, sheet, calculator
        self._fighters = fighter_inputs(context.pack, calculator)
        self._pickers: FighterPickers | None = None
        self._typed: dict[str, Cell] = {}
        self._entries = [
            *calculator.inputs,
            *(die.entry for die in calculator.dice),
            *[ROLL_NUMBER] * bool(calculator.dice),
        ]
        self.bottom = self._place(top) - 1

    @property
    def first(self) -> Cell | None:
        """The first cell to type in, if there is any."""
        return next(iter(self._typed.values()), None)

    def connect(self, cells: CalculatorEmitter) -> None:
        """Write the formulas that check the inputs, and give `cells` their values and the first problem."""
        context, helpers, entries = self._context, cells.helpers, self._entries
        if self._fighters is not None:
            self._pickers = FighterPickers(context, cells, self._fighters, self._typed)
        message: Binding = ""
        if entries:
            formulas = [self._checked(cells, entry) for entry in entries]
            cells.reads, places = read_all(context, helpers, entries, formulas)
            labels = [entry.label for entry in entries]
            labels = [
                f"{e.group}, {e.label}" if e.group and labels.count(e.label) > 1 else e.label for e in entries
            ]
            message = helpers.put("Problem in an input", problem(context, helpers, entries, places, labels))
            for name, read in cells.reads.items():
                self._typed[name].highlight(read.bad, context.theme.alarm, stop=True)
        if self._pickers is not None:
            self._pickers.highlight()
            message = cells.unless(self._pickers.problem, message, self._pickers.problem)
        message = cells.unless(context.problem, message, context.problem)
        cells.problems.append(helpers.put("First problem so far", message))
        if self._calculator.dice:
            cells.roll_number = cells.reads[ROLL_NUMBER.name].cell

    def show_values_in_play(self, cells: CalculatorEmitter) -> None:
        """Name each input's value in `cells`, and show it beside the input while that is blank."""
        theme = self._context.theme
        dice = {die.entry.name: die for die in self._calculator.dice}
        for entry in self._entries:
            beside = self._typed[entry.name].right(2)
            if entry is ROLL_NUMBER:
                continue
            cells.places[entry.name].define(f"{self._calculator.name}_{entry.name}_in_play")
            hide: Binding = cells.reads[entry.name].typed
            if entry.name in dice:
                hide = formula(
                    "OR(typed, NOT(needed))", typed=hide, needed=cells.bound[dice[entry.name].needed]
                )
            elif self._pickers is not None and self._pickers.fills(entry.name):
                hide = formula('TRIM(raw) <> ""', raw=typed_cell(self._typed[entry.name]))
            elif entry.default is None and not entry.empty and entry.kind is not InputKind.WHOLE:
                continue
            value = formula('IF(hide, "", value)', hide=hide, value=cells.bound[entry.name])
            style = theme.text.but(size=10, italic=True, color=MUTED, align="left", shrink=True)
            beside.put(
                cells.unless(cells.problems[-1], value, ""),
                style.but(number_format=YES_NO) if entry.kind is InputKind.YES_NO else style,
            )

    def _checked(self, cells: CalculatorEmitter, entry: InputSpec) -> Formula:
        required = entry.default not in (None, NEUTRAL[entry.kind.type]) or entry is ROLL_NUMBER
        raw = typed_cell(self._typed[entry.name])
        checked = reading(self._context, cells.helpers, entry, raw, required=required)
        if self._pickers is not None and self._pickers.fills(entry.name):
            return self._pickers.fill(entry.name, checked)
        return checked

    def _place(self, row: int) -> int:
        if self._fighters is not None:
            row = self._place_pickers(row, self._fighters)
        dice = {die.entry.name for die in self._calculator.dice} | {ROLL_NUMBER.name}
        everyday = [entry for entry in self._entries if not entry.rare]
        tiers = [
            _groups((entry for entry in everyday if entry.name not in dice), "{}", "Inputs"),
            _groups(
                (entry for entry in everyday if entry.name in dice), "", "Dice: type them, or leave blank"
            ),
            _groups((entry for entry in self._entries if entry.rare), "{}: less common", "Less common"),
        ]
        if (
            len(tiers[0]) == len(tiers[1]) == 1
            and max(len(tiers[0][0][1]), len(tiers[1][0][1])) <= 2 * _LONGEST_LANE
        ):
            tiers[:2] = [tiers[0] + tiers[1]]
        for tier in tiers:
            rows = [row, row]
            for heading, entries in _halved(tier):
                lane = rows.index(min(rows))
                rows[lane] = self._place_group(self._sheet.cell(rows[lane], LANES[lane]), heading, entries)
            row = max(rows)
        return row

    def _place_group(self, cell: Cell, heading: str, entries: Sequence[InputSpec]) -> int:
        theme = self._context.theme
        cell.put(heading, theme.header_text.but(wrap=False) if entries[0].rare else theme.section, across=2)
        for entry in entries:
            cell = self._place_input(cell.down(), entry)
        return cell.row + 1

    def _place_pickers(self, row: int, fighters: FighterInputs) -> int:
        theme = self._context.theme
        legend = theme.section.but(size=10, shrink=True)
        self._sheet.cell(row, LANES[0]).put(LEGEND, legend, across=len(LANE) + 2)
        used = frozenset().union(*(filled.sides for filled in fighters.inputs))
        for lane, (side, entry) in zip(LANES, fighters.pickers.items(), strict=True):
            label = self._place_input(self._sheet.cell(row + 1, lane), entry)
            if side not in used:
                label.right(3).put("unused", theme.text.but(size=10, italic=True, color=MUTED))
        return row + 2

    def _place_input(self, label: Cell, entry: InputSpec) -> Cell:
        context = self._context
        typed = self._typed[entry.name] = put_label(context.theme, label, entry.label, 1).right()
        typed.put(as_typed(entry.default)).define(f"{self._calculator.name}_{entry.name}")
        make_input(context, typed, entry, input_style(context, entry).but(align="center", indent=0))
        return label


def put_label(theme: SheetTheme, cell: Cell, text: str, across: int) -> Cell:
    """Put the label `text` in `cell`, merged `across` columns. A long one shrinks, and a longer one wraps.

    `theme` supplies the label's style.
    """
    style = theme.label
    if width_for(text, style) > _MOST_SHRINKING * cell.sheet.width_of(cell.columns(across)):
        return write(cell, text, style.but(wrap=True), across=across)
    return cell.put(text, style.but(shrink=True), across=across)


def _groups(entries: Iterable[InputSpec], heading: str, unnamed: str) -> list[_Group]:
    groups: dict[str, list[InputSpec]] = {}
    for entry in entries:
        groups.setdefault(heading.format(entry.group) if heading and entry.group else unnamed, []).append(
            entry
        )
    return list(groups.items())


def _halved(tier: list[_Group]) -> list[_Group]:
    """A group that stands alone takes both lanes."""
    if len(tier) != 1 or len(tier[0][1]) < 3:
        return tier
    heading, entries = tier[0]
    half = (len(entries) + 1) // 2
    return [(heading, entries[:half]), (f"{heading.partition(':')[0]}, continued", entries[half:])]
