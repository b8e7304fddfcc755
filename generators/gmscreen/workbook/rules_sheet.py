"""The Rules sheet, which lists every calculator's steps with their formulas as the pack has them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gmscreen.model.written_rules import RuleText
from gmscreen.workbook.calculator_emitter import CalculatorEmitter
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.input_list import EDGE
from gmscreen.workbook.theme import write
from gmscreen.xlsx import Cell, Range, Sheet, shorten

# A row cannot be taller than 409 points, which holds about this much of a formula.
_LONGEST_FORMULA, _MOST_LINES = 1_500, 12


def add_rules_sheet(context: BuildContext, calculators: Mapping[str, CalculatorEmitter]) -> list[Sheet]:
    """Add and return the sheet, unless the pack has no steps. Steps link to their cells in `calculators`.

    `context` is the workbook being built.
    """
    pack, theme = context.pack, context.theme
    if not (pack.shared_rules or any(c.written.texts for c in pack.calculators.values())):
        return []
    sheet = context.sheet("Rules", "Every step of the calculators, with its formula.", tab="7B8590")
    sheet.widths(EDGE, 28, 36, 108)
    sheet.set_height(1, 30)
    sheet.cell(1, 2).put("Rules", theme.title)
    advice = (
        "Click a step to go to its cell. A name like weapon.damage is a column of a table, for that weapon."
    )
    sheet.cell(2, 2).put(advice, theme.subtitle.but(size=10))
    for column, label in enumerate(("Step", "Name in formulas", "Formula"), 2):
        sheet.cell(3, column).put(label, theme.header_text)
    cell = sheet.cell(4, 2)
    for cells in calculators.values():
        cell = _add_section(
            context, cell, cells.calculator.title, cells.calculator.written.texts, cells.places
        )
    _add_section(context, cell, "Shared steps and functions", pack.shared_rules, {})
    sheet.freeze(sheet.cell(4, 1))
    sheet.set_up_print(landscape=True, titles=sheet.cell(3, 1))
    return [sheet]


def _add_section(
    context: BuildContext, cell: Cell, title: str, rules: Sequence[RuleText], places: Mapping[str, Range]
) -> Cell:
    """List `rules` from `cell` down, and return the cell below them."""
    if not rules:
        return cell
    theme = context.theme
    style = theme.label.but(size=10, wrap=True, valign="top")
    cell.put(title, theme.section, across=3)
    for rule in rules:
        place, name = places.get(rule.name), rule.name
        cell = write(
            cell.down(), rule.label, style.but(color=theme.link.color, underline=True) if place else style
        )
        if place:
            cell.link(place)
            name = place.sheet.local_names.get(place, name)
        write(cell.right(), name, style)
        lines = rule.formula.split("\n")
        for start in range(0, len(lines), _MOST_LINES):
            cell = cell.down(bool(start))
            write(
                cell.right(2), shorten("\n".join(lines[start : start + _MOST_LINES]), _LONGEST_FORMULA), style
            )
    return cell.down()
