"""A list that the GM types in, with a row for each item: a table, the roster or the log."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gmscreen.engine.calculation import shown
from gmscreen.formula import Value
from gmscreen.model.inputs import NEUTRAL, InputSpec
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.input_checks import cell_of
from gmscreen.workbook.inputs import as_typed, column_width, is_wordy
from gmscreen.workbook.libreoffice_workaround import broadcast_in_bulk
from gmscreen.workbook.theme import fit
from gmscreen.xlsx import Cell, Formula, Range, Style, formula

EDGE = 0.6
# LibreOffice draws the arrow of a dropdown inside the next column.
ARROW = 2.6


class InputList:
    """The typed columns of a list: one for each of `entries`, `height` rows long, starting at `corner`.

    The column on each side of them must hold no formula, since `raw` refers to it.
    """

    def __init__(
        self, context: BuildContext, corner: Cell, entries: Sequence[InputSpec], height: int
    ) -> None:
        self._context, self.entries = context, entries
        self.block = corner.columns(len(entries)).rows(height)
        self.columns: dict[str, Range] = {e.name: self.block.column_at(n) for n, e in enumerate(entries)}
        # The first column that is free after it.
        self.beyond = self.block.last + 2
        corner.sheet.set_width(self.block.last + 1, ARROW)
        broadcast_in_bulk(context.helpers, self.block)

    def raw(self, name: str) -> Formula:
        """What is typed in the column `name`, in the formula's own row."""
        row = self.block.right(-1).columns(self.block.width + 2)
        return cell_of(row.here, self.columns[name].left - self.block.left)

    def alone(self, name: str) -> Formula:
        """The same as `raw`, but depending on the whole column `name` and on no other cell of the row."""
        column = self.columns[name]
        whole = column.up().to(column.down())
        return formula("INDEX(whole, ROW() - top)", whole=whole, top=whole.top - 1)

    @property
    def begun(self) -> Formula:
        """Whether anything is typed in the formula's own row."""
        return formula("COUNTA(row) > 0", row=self.block.right(-1).columns(self.block.width + 2).here)

    def size(self, rows: Sequence[Mapping[str, Value | None]]) -> None:
        """Make each column as wide as it needs to be for these rows."""
        for entry in self.entries:
            width = column_width(self._context, entry, (row.get(entry.name) for row in rows))
            self.block.sheet.set_width(self.columns[entry.name], width)

    def head(self) -> None:
        """Put each column's label above it, with its default in brackets."""
        theme = self._context.theme
        for entry in self.entries:
            label = entry.label
            if entry.default is not None and entry.default != NEUTRAL[entry.kind.type]:
                label += f"\n({shown(entry.default)})"
            head(self.columns[entry.name], label, theme.header_text if is_wordy(entry) else theme.header)

    def type_in(self, rows: Sequence[Mapping[str, Value | None]]) -> None:
        """Fill the first rows with `rows`, each keyed by column."""
        for number, row in enumerate(rows):
            for name, value in row.items():
                self.columns[name][number].fill(as_typed(value))


def head(column: Range, label: str, style: Style) -> None:
    """Put `label` in `style` above `column`, merged if that is several columns wide. Set the widths first."""
    cell = column[0].up()
    fit(cell, label, style, across=column.width)
    cell.put(label, style, across=column.width)
