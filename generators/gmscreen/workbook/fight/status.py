"""The Status sheet: every fighter after the last row of the log, in roster order."""

from __future__ import annotations

from functools import partial

from gmscreen.formula import Name, Node, Type, call
from gmscreen.model.inputs import NEUTRAL
from gmscreen.model.pack import Fight, OutputSpec, StatusField
from gmscreen.model.program import FIGHTER, ROLL_NUMBER, Field, FighterState, PreviousRow, Step, reads
from gmscreen.validation.roster import NAME
from gmscreen.workbook.context import BuildContext, ProgramCells
from gmscreen.workbook.emitter import Emitter
from gmscreen.workbook.fight import condition_cells
from gmscreen.workbook.fight.log import LogSheet
from gmscreen.workbook.fight.order_of_play import READ_ONCE, OrderOfPlay
from gmscreen.workbook.fight.roster import TOP, RosterSheet
from gmscreen.workbook.helper_cells import HelperColumns
from gmscreen.workbook.input_list import EDGE, head
from gmscreen.workbook.inputs import as_shown, value_style
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.workbook.optimizer import optimize
from gmscreen.workbook.theme import DASH, width_for
from gmscreen.xlsx import Binding, Range, formula

_TEXT = 18
_SHOWN, _SOUND = ":shown:", ":sound"
# The fields that the dice and the panel read, so each must keep a column.
_READ_ELSEWHERE = (ROLL_NUMBER, StatusField.DUE, StatusField.CONDITIONS, StatusField.HEALTH)


def _at_end(log: LogSheet, cells: ProgramCells, field: FighterState | PreviousRow) -> Binding:
    """The value of `field` after the last row of the log."""
    if isinstance(field, FighterState):
        return log.cells.states.after(cells, field)
    return log.cells.places[field.of][-1]


class _StatusEmitter(Emitter):
    """Writes the status program, a row for each fighter. A row with no name does no work."""

    def __init__(
        self, context: BuildContext, helpers: HelperColumns, fight: Fight, log: LogSheet, named: Binding
    ) -> None:
        super().__init__(context, helpers, fight.status)
        self._log, self._named = log, helpers.put("Named", named)
        number = formula("IF(named, ROW() - top, 0)", named=self._named, top=TOP - 1)
        self.bound[FIGHTER] = helpers.put("Fighter", number)

    def earlier(self, field: FighterState | PreviousRow) -> Binding:
        return _at_end(self._log, self, field)

    def finished(self, field: Field, content: Binding) -> Binding:
        idle = "" if field.name.startswith(_SHOWN) else NEUTRAL[field.type]
        return formula("IF(named, it, idle)", named=self._named, it=single_threaded(content), idle=idle)


class StatusSheet:
    """Lays out the sheet, with each fighter in the same row as on the Roster. `shown` has its columns."""

    def __init__(self, context: BuildContext, fight: Fight, roster: RosterSheet, log: LogSheet) -> None:
        self._context, self._fight = context, fight
        self.sheet = sheet = context.sheet("Status", "Every fighter in full.")
        self.helpers = helpers = HelperColumns(sheet, TOP, len(fight.report) + 3, roster.height)
        self.cells = cells = _StatusEmitter(context, helpers, fight, log, roster.named)
        self.sound = helpers.slot("Sound").fill(roster.sound.here)
        cells.bound[_SOUND] = self.sound.here
        self.shown: dict[str, Range] = {}
        # The columns that come first, so that they are on the screen, and their widths.
        self._leading = {NAME: _TEXT, fight.key_column: 7, StatusField.DUE: _TEXT, "conditions": 26}
        self._show(roster.height)
        self._emit()
        context.at_end = partial(_at_end, log)
        self.order = OrderOfPlay(context, cells, roster)

    def _emit(self) -> None:
        """Every edit of the log recalculates this sheet, so its program is optimized as the log's is."""
        cells, fight = self.cells, self._fight
        fields = condition_cells.reading_one_field([*fight.status.fields, *map(_shown, fight.report)])
        wanted = {*cells.places, *_READ_ELSEWHERE, *(line.field for line in fight.carry)}
        cells.program, inlined = optimize(fields, {*wanted, *READ_ONCE}, partial(cells.length_of, self.sound))
        # The last row of the log is the same for every fighter.
        inlined |= {it.name for it in fields if isinstance(it, PreviousRow)}
        inlined |= set(READ_ONCE).difference(*map(reads, cells.program.fields))
        cells.inlined = inlined - wanted
        cells.emit()

    def _place(self, line: OutputSpec) -> int:
        leading = [*self._leading]
        return leading.index(line.name) if line.name in leading else len(leading)

    def _show(self, height: int) -> None:
        context, sheet, theme = self._context, self.sheet, self._context.theme
        sheet.set_width(1, EDGE)
        for number, line in enumerate(sorted(self._fight.report, key=self._place), 2):
            column, wordy = sheet.block(TOP, number, rows=height), line.type is Type.TEXT
            words = [width_for(word, theme.header) for word in line.label.split()]
            sheet.set_width(column, self._leading.get(line.name, _TEXT) if wordy else max([8, *words]))
            head(column, line.label, theme.header_text if wordy else theme.header)
            column.fill(None, value_style(context, line, theme.computed_text if wordy else None))
            self.shown[line.name] = values = column
            if line.shown_as:
                # The defined name gives the choice itself, as Python and the pack's formulas have it.
                values = self.helpers.slot(line.label)
                column.fill(as_shown(values.here, line.shown_as)).define(f"gm_shown_status_{line.name}")
            self.cells.places[_SHOWN + line.name] = values.define(f"status_{line.name}")
        sheet.set_height(1, 30)
        sheet.cell(1, 2).put("Status", theme.title)
        sheet.cell(2, 2).put(
            "Every fighter after the last row of the log, in roster order.", theme.subtitle.but(size=10)
        )
        sheet.set_height(3, 4)
        sheet.freeze(sheet.cell(TOP, 3))
        area = sheet.cell(1, 1).to(sheet.cell(TOP + height - 1, len(self._fight.report) + 1))
        sheet.set_up_print(landscape=True, area=area, titles=sheet.cell(TOP - 1, 1))


def _shown(line: OutputSpec) -> Step:
    """The step for a column of the sheet. It is a dash while the fighter's row of the Roster has a fault."""
    value: Node = Name(line.field)
    if line.type is Type.YES_NO:
        value = call("IF", value, 1, 0)
    if line.name != NAME:
        value = call("IF", Name(_SOUND), value, DASH)
    return Step(_SHOWN + line.name, value, Type.TEXT if line.type is Type.TEXT else Type.NUMBER)
