"""Dummy branches and cells that control how LibreOffice recalculates and autocompletes.

They serve the log, the Roster, Status, the tables and Row working. They change no value.
"""

from __future__ import annotations

from collections.abc import Sequence

from gmscreen import limits
from gmscreen.workbook.helper_cells import HelperCells, HelperColumns
from gmscreen.xlsx import Binding, Content, Formula, Range, formula


def single_threaded(content: Binding) -> Formula:
    """Wrap `content`, the formula of a column, so that LibreOffice calculates it on one thread.

    LibreOffice calculates a column on several threads, unless its formula contains one of a few functions,
    such as TEXT or MATCH. So this adds a dummy branch that calls TEXT.

    Threads cause two problems. Where rows depend on each other, LibreOffice reports false circular references
    (Err:522) or leaves a cell at 0. In other columns, starting the threads takes longer than recalculating
    the few cells that an edit affects.
    """
    return formula('IF(1, it, TEXT(0, "0"))', it=content)


def broadcast_in_bulk(helpers: HelperCells, typed: Range) -> None:
    """Keep an edit in `typed`, a list's input cells, from taking time quadratic in the log's rows.

    After an edit, LibreOffice tells every dependent cell that it needs recalculating. If only columns of
    formulas read the edited cell, and only through ranges, it tells all the later rows again for each cell
    that has changed.

    So this puts one standalone formula in `helpers` that refers to all of `typed`. That makes LibreOffice
    collect the changes first, which LibreOffice's source code calls a bulk broadcast.
    """
    # Its corners are locked cells, so that no cut can move them.
    around = typed.up().right(-1).to(typed.down().right())
    helpers.put("Speeds up edits in LibreOffice", formula("IF(1, 0, COUNTA(cells))", cells=around))


def stop_completing_numbers(column: Range) -> None:
    """Keep AutoInput from finishing a typed `2` as `2d6+1`, in a `column` that takes a number or dice.

    It offers no ending if the column already holds the typed text. So hidden rows below have each count of
    dice as text.
    """
    counts = column[-1].down(2).rows(limits.WORKBOOK_POOL)
    column.sheet.hide_rows(counts.put_each([str(count) for count in range(1, counts.height + 1)]))


class LogColumns(HelperColumns):
    """The log's helper columns, each calculated on one thread."""

    def put(self, label: str, content: Content) -> Binding:
        return super().put(label, content if content is None else single_threaded(content))

    def across(self, label: str, contents: Sequence[Content]) -> Binding:
        return super().across(label, [it if it is None else single_threaded(it) for it in contents])
