"""The hidden sheet on which odds are worked out: single cells and small tables, one under another."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any
from weakref import WeakKeyDictionary

from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.helper_cells import HelperCells, RowHelpers
from gmscreen.workbook.odds.methods import MOST_TOTALS
from gmscreen.xlsx import Binding, Cell, Content, Range, Sheet, formula

_of_book: WeakKeyDictionary[BuildContext, OddsWorksheet] = WeakKeyDictionary()


class OddsWorksheet(HelperCells):
    """The sheet `gm_odds`, of which a workbook has one."""

    def __init__(self, sheet: Sheet) -> None:
        self._next = sheet.cell(1, 1)
        # The cells written so far, keyed by what they read. A chart's points share most of their cells.
        self.made: dict[Hashable, Any] = {}
        # For `ProgramRun.key`: by the id of each field, its key and the field.
        self.keys: dict[int, tuple[Hashable, object]] = {}
        sheet.set_width(1, 36)
        sheet.protect()
        # The whole numbers from 0, down a column and along a row.
        self._counting = (
            OutcomeTable(self, "Counting", [MOST_TOTALS]).slot("From 0").put_each(range(MOST_TOTALS)),
            self.across("Counting, sideways", range(MOST_TOTALS)),
        )

    @staticmethod
    def of(context: BuildContext) -> OddsWorksheet:
        """The odds sheet of the workbook that `context` is building. The first call adds it."""
        if context not in _of_book:
            _of_book[context] = OddsWorksheet(context.book.sheet("gm_odds", hidden=True, gridlines=True))
        return _of_book[context]

    def counting(self, *, sideways: bool) -> Range:
        """Cells that count from 0, for as many totals as a sum of dice has room for.

        They run across a row if `sideways`, and otherwise down a column.
        """
        return self._counting[sideways]

    def slot(self, label: str, rows: int = 1) -> Cell:
        """The next free cell, labelled `label`. It reserves `rows` rows, counting its own."""
        cell, self._next = self._next, self._next.down(rows)
        return cell.put(label).right()

    def ref(self, place: Range) -> Binding:
        return place

    def across(self, label: str, contents: Sequence[Content]) -> Range:
        return self.slot(label).columns(len(contents)).put_each(contents)


class OutcomeTable(RowHelpers):
    """A row for each way that some dice can fall. `sizes` says how many values each of them has."""

    def __init__(self, worksheet: OddsWorksheet, label: str, sizes: Sequence[int]) -> None:
        self._sizes, self.height = sizes, prod(sizes)
        self._next = worksheet.slot(label, 1 + self.height).down().rows(self.height)
        self._places: dict[tuple[int, ...], Range] = {}
        self._reads: dict[tuple[tuple[int, ...], Range], Binding] = {}

    def slot(self, label: str) -> Range:
        column, self._next = self._next, self._next.right()
        column[0].up().put(label)
        return column

    @cached_property
    def counting(self) -> Range:
        """A column that numbers the rows from 0."""
        return self.slot("Place").put_each(range(self.height))

    def read(self, dice: tuple[int, ...], column: Range) -> Binding:
        """Read `column` of a smaller table, which has only these of this table's `dice`, counted from 0."""
        if len(dice) == len(self._sizes):
            return column.here
        if dice not in self._places:
            rows = {way: row for row, way in enumerate(product(*(range(self._sizes[n]) for n in dice)), 1)}
            ways = product(*map(range, self._sizes))
            self._places[dice] = self.slot("Row there").put_each(
                [rows[tuple(way[n] for n in dice)] for way in ways]
            )
        if (dice, column) not in self._reads:
            self._reads[dice, column] = formula("INDEX(it, row)", it=column, row=self._places[dice].here)
        return self._reads[dice, column]
