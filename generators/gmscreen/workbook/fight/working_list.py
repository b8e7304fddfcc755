"""A list on a sheet that shows only those of its lines that apply, with no gaps between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gmscreen.formula import Type
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.helper_cells import HelperColumns
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.xlsx import Binding, Cell, Style, formula

_NUMBER_FORMATS = {
    "percent": 'ROUND(it * 100, 1) & "%"',
    "signed": 'IF(it > 0, "+", "") & it',
    "decimal": "ROUND(it, 2)",
}
_ROW_HEIGHT = 15


@dataclass(frozen=True)
class Line:
    """A labelled value with a note, which is listed while `shown` holds. With no value it is a heading."""

    label: Binding
    shown: Binding
    value: Binding | None = None
    note: Binding = ""


def in_words(value: Binding, type: Type, format: str = "") -> Binding:
    """A value as the GM reads it. The list's cells hold any type, so a number format cannot do this."""
    if type is Type.YES_NO:
        return formula('IFERROR(IF(it, "Yes", "No"), it)', it=value)
    if format in _NUMBER_FORMATS:
        return formula(f"IF(ISNUMBER(it), {_NUMBER_FORMATS[format]}, it)", it=value)
    return value


def add_list(
    context: BuildContext, top: Cell, title: str, lines: Sequence[Line], hidden: int, *, notes: bool
) -> None:
    """Add a list with a column of labels, one of values, and one of notes if `notes`.

    Args:
        context: The workbook.
        top: The cell for the first label. The title goes above it.
        title: The list's title.
        lines: Every line that may be shown.
        hidden: The first of six free columns, for helper cells.
        notes: Whether to show the lines' notes.
    """
    theme, sheet = context.theme, top.sheet
    top.up().put(title, theme.section, across=2 + notes)
    if not lines:
        return
    helpers = HelperColumns(sheet, top.row, hidden, len(lines))
    counts = helpers.slot("Lines shown so far")
    counts.put_each(
        [
            formula("above + IF(shown, 1, 0)", above=counts[n - 1] if n else 0, shown=line.shown)
            for n, line in enumerate(lines)
        ]
    )
    text = "IF(ROW() - top > count, 0, MATCH(ROW() - top, counts, 0))"
    which = helpers.put("Line to show", formula(text, top=top.row - 1, count=counts[-1], counts=counts))
    style = theme.text.but(size=10, indent=1, shrink=True)
    columns = [
        ("Label", [line.label for line in lines], style),
        (
            "Value",
            ["" if line.value is None else line.value for line in lines],
            style.but(bold=True, indent=0, align="center"),
        ),
        ("Note", [line.note for line in lines], style.but(color=theme.working.color)),
    ]
    block = top.rows(len(lines)).columns(2 + notes)
    for place, (label, contents, its) in enumerate(columns[: block.width]):
        source = helpers.slot(label).put_each(contents)
        shown = single_threaded(formula("INDEX(all, it)", it=which, all=source))
        block.column_at(place).fill(formula('IF(it = 0, "", shown)', it=which, shown=shown), its)
    headings = helpers.slot("Is a heading").put_each([int(line.value is None) for line in lines])
    is_heading = formula("IF(it = 0, FALSE, INDEX(all, it) = 1)", it=which, all=headings)
    block.highlight(is_heading, Style(bold=True, fill=theme.tint(0.16)))
    block.highlight(formula("AND(it > 0, MOD(ROW(), 2) = 0)", it=which), Style(fill=theme.tint(0.04)))
    sheet.set_height(block, _ROW_HEIGHT)
