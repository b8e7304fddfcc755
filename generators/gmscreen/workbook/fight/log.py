"""The log on the Fight sheet: what happened at the left, in frozen columns, and the typed cells beside it."""

from __future__ import annotations

from dataclasses import replace

from openpyxl.workbook.defined_name import DefinedName

from gmscreen.formula import Type
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import Fight, LogField
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.fight import display_steps
from gmscreen.workbook.fight.log_cells import LogEmitter
from gmscreen.workbook.fight.roster import RosterSheet
from gmscreen.workbook.input_list import EDGE, InputList, head
from gmscreen.workbook.inputs import column_width, input_style, is_wordy, make_input
from gmscreen.workbook.libreoffice_workaround import LogColumns, stop_completing_numbers
from gmscreen.workbook.names import DICE_SHOWN, OUTCOMES
from gmscreen.workbook.theme import BLANK_ZERO, MUTED, SHADE
from gmscreen.workbook.zoom import zoom_to_fit
from gmscreen.xlsx import Range, formula

PANEL_ROWS = 8
_ROW_HEIGHT = 27
# Widths, in characters. The sentence is merged over the columns of the panel's left half: key, name, side
# and health, and then the pack's own values.
_ROW_NUMBER, _SENTENCE, _DICE, _DAMAGE = 4.5, 63, 22, 7.5
_PANEL = (4, 12, 7.5, 7.5)
_PANEL_NUMBER, _PANEL_TEXT = 6, 15
_NAME, _NOTE = 10, 18
_LARGEST_ZOOM = 90


class LogSheet:
    """Lays out the Fight sheet below the panel. `form` has its typed columns, and `cells` its hidden ones."""

    def __init__(self, context: BuildContext, fight: Fight, roster: RosterSheet) -> None:
        self._context, self._fight, self.height = context, fight, context.options.rows
        self.sheet = sheet = context.sheet(
            "Fight", "The log, and how each fighter stands.", tab=context.theme.accent
        )
        # Above the log: the top line, any buttons, the panel under its header, a gap and the log's header.
        self.panel_top = 3 + context.has_macros
        self.top = self.panel_top + PANEL_ROWS + 2
        # Row by row, or LibreOffice shrinks them when the log is cleared.
        sheet.set_height(sheet.block(self.top, 1, rows=self.height), _ROW_HEIGHT)
        sheet.set_height(self.top - 2, 4)
        sheet.hide_headings()
        self._lay_out_results()
        self.form = InputList(
            context, sheet.cell(self.top, self.damage.last + 2), fight.log_columns, self.height
        )
        # The typed columns that are not rare. The panel ends with them, and they all fit on the screen.
        self.everyday = self.form.block.columns(sum(not entry.rare for entry in self.form.entries))
        self._lay_out_typed()
        # The panel of a pack with many values may need some columns beyond the typed ones.
        self.helpers = LogColumns(sheet, self.top, self.form.beyond + len(fight.panel) + 4, self.height)
        visible = {
            LogField.RESULT: self.results,
            display_steps.DICE: self.dice,
            display_steps.DAMAGE: self.damage,
        }
        self.cells = LogEmitter(context, fight, roster, self.form, self.helpers, visible)
        self.outcomes: Range = self.cells.places[LogField.OUTCOME].define(OUTCOMES)
        used = formula('SUMPRODUCT(MAX((all <> "") * ROW(all)))', all=self.outcomes)
        # How many rows there are, down to the last one that is not empty.
        self.used = context.helpers.slot("Rows of the log in use")
        self.used.put(formula("MAX(0, used - top)", top=self.top - 1, used=used))
        self._style_results()
        self._highlight()
        self._set_up_window()
        self._set_up_print()

    def _lay_out_results(self) -> None:
        sheet, report = self.sheet, {line.name: line for line in self._fight.report}
        own = [_PANEL_TEXT if report[name].type is Type.TEXT else _PANEL_NUMBER for name in self._fight.panel]
        widths = [*_PANEL, *own]
        stretch = max(1, _SENTENCE / sum(widths))
        sheet.widths(_ROW_NUMBER, *(width * stretch for width in widths), _DICE, _DAMAGE, EDGE)
        self._numbers = sheet.block(self.top, 1, rows=self.height)
        self._sentence = self._numbers.right().columns(len(widths))
        self.results = self._sentence.column_at(0).define("fight_result")
        self.dice = self._numbers.right(1 + len(widths)).define(DICE_SHOWN)
        self.damage = self.dice.right().define("fight_damage")

    def _lay_out_typed(self) -> None:
        context, form, theme = self._context, self.form, self._context.theme
        form.block.define("gm_log")
        for entry in form.entries:
            column = form.columns[entry.name].define(f"fight_{entry.name}")
            style = input_style(context, entry).but(indent=0)
            if entry.kind is InputKind.TEXT and not entry.suggests:
                width, style = float(_NOTE), style.but(size=8, shrink=False, wrap=True)
            else:
                width = _NAME if is_wordy(entry) else max(7, column_width(context, entry) + 2.5 * entry.rare)
            self.sheet.set_width(column, width)
            make_input(context, column, _with_hint(entry), style)
            if entry.takes_dice:
                stop_completing_numbers(column)
            header = theme.header.but(size=9, align="left" if is_wordy(entry) else "center")
            head(column, entry.label, header.but(fill=SHADE, color=MUTED) if entry.rare else header)
        form.type_in(context.options.log)

    def _style_results(self) -> None:
        theme = self._context.theme
        header, line = theme.header.but(size=9), theme.computed.but(size=10)
        head(self._numbers, "Row", header)
        head(self._sentence, "What happened", header.but(align="left"))
        head(self.dice, "Dice\n[ ] = rolled by the sheet", header.but(align="left"))
        head(self.damage, "Damage", header)
        self.sheet.set_height(self.top - 1, _ROW_HEIGHT)
        self._numbers.put_each(range(1, self.height + 1), line.but(size=8, color=MUTED))
        self._sentence.fill(None, line.but(align="left", wrap=True))
        for row in range(self.height):
            self._sentence.row_at(row).merge()
        self.dice.fill(None, line.but(size=9, align="left", wrap=True, color=MUTED))
        self.damage.fill(None, line.but(size=12, bold=True, number_format=BLANK_ZERO))

    def _highlight(self) -> None:
        theme, cells, form = self._context.theme, self.cells, self.form
        before, awaited = form.block.left - 1, cells.formula(display_steps.AWAITED)
        form.block.highlight(formula("COLUMN() - before = it", before=before, it=awaited), theme.awaited)
        results = self._sentence.to(self.damage)
        for word, style in (
            (LogField.REFUSED, theme.alarm),
            (LogField.WAITING, theme.caution),
            (LogField.VOID, theme.faded),
        ):
            results.highlight(formula("it = word", it=self.outcomes.here, word=word), style)
        results.highlight(
            formula("it", it=cells.bound[LogField.WARNS]), theme.caution.but(bold=True, italic=False)
        )
        for entry in form.entries:
            if entry.kind is not InputKind.TEXT or entry.suggests:
                form.columns[entry.name].highlight(cells.reads[entry.name].bad, theme.alarm)
        # A void row's Round and Inserted still hold.
        ignored = form.columns["who"].to(form.columns[self._fight.inserted].right(-1))
        ignored.highlight(formula("it = word", it=self.outcomes.here, word=LogField.VOID), theme.struck)

    def _set_up_window(self) -> None:
        """Zoom so that the everyday columns fit on a laptop: tabbing to the last then scrolls nothing."""
        sheet = self.sheet
        zoom_to_fit(self._numbers.to(self.everyday), _LARGEST_ZOOM)
        sheet.freeze(self.form.block[0])
        sheet.select(self.form.columns["who"][min(len(self._context.options.log), self.height - 1)])

    def _set_up_print(self) -> None:
        """Make the print area a formula, which ends with the last row in use."""
        sheet, name = self.sheet, self.sheet.name
        sheet.set_up_print(landscape=True, titles=sheet.cell(self.top - 1, 1))
        whole = sheet.cell(1, 1).to(self.everyday)
        bottom = self._context.helpers.slot("Last row to print")
        bottom.put(formula("top + MAX(1, used)", top=self.top - 1, used=self.used))
        # openpyxl reads a print area by a pattern, and fails on a formula in most other spellings.
        area = f"INDEX({name}!{whole.fixed},{bottom.sheet.name}!{bottom.fixed},{whole.width}):{name}!$A$1"
        sheet.worksheet.defined_names["_xlnm.Print_Area"] = DefinedName("_xlnm.Print_Area", attr_text=area)


def _with_hint(entry: InputSpec) -> InputSpec:
    """The column, with a prompt that also says how to type less."""
    if entry.name == "action":
        return replace(entry, help=f"{entry.help} Its first letters will do. Start lists what each does.")
    if entry.kind is InputKind.FIGHTER:
        return replace(entry, help=f"{entry.help} Type their key or their name.".strip())
    return entry
