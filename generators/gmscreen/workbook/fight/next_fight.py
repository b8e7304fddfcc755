"""The Next fight sheet: the values that outlast this fight, laid out to be pasted over the Roster's
columns.

A stamp is pasted with them, made of the log's checksum and the seed. It lets the workbook warn the GM while
the log still has the rows that were carried over, which would count twice.
"""

from __future__ import annotations

from dataclasses import dataclass

from gmscreen.formula import Type
from gmscreen.model.inputs import InputKind
from gmscreen.model.pack import Fight, LogField
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.fight.log import LogSheet
from gmscreen.workbook.fight.roster import STAMP, RosterSheet
from gmscreen.workbook.fight.status import StatusSheet
from gmscreen.workbook.helper_cells import with_first
from gmscreen.workbook.input_list import EDGE, head
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.workbook.names import CARRY
from gmscreen.workbook.theme import DASH, MUTED
from gmscreen.xlsx import Binding, Cell, Range, Sheet, formula

_STEPS = (
    ("Save a copy", "of this file, if you want to keep the log."),
    ("Select the boxed cells", "and copy them."),
    ("Go to the Roster", "and paste them as values: Paste Special, Values."),
    ("Select the log", "and press Delete."),
    ("Go to the seed", "and type a new one."),
)
_IF_SOUND = 'IF(named, IF(faulty = "", value, dash), "")'
_PRIME = 999_983
# With a new seed, a log this short may well be a new fight that opens as the last one did.
_TELLING_ROWS = 3
_TWICE = "The roster already has this fight's results, so the log's rows count twice. Clear them."
_SAME_SEED = "This is the last fight's seed. Type a new one on Start."


@dataclass(frozen=True)
class StaleWarnings:
    """Warnings that the log, or the seed, is still that of the fight that was carried over. Each may be
    empty.
    """

    twice: Binding = ""
    same_seed: Binding = ""

    @property
    def words(self) -> Binding:
        """Whichever of the two applies."""
        return formula("twice & same_seed", twice=self.twice, same_seed=self.same_seed)


def add_carry(
    context: BuildContext, fight: Fight, roster: RosterSheet, log: LogSheet, status: StatusSheet
) -> tuple[list[Sheet], StaleWarnings]:
    """Add the sheet, from the cells of `roster`, `log` and `status`.

    Returns a list with the sheet, which is empty if nothing outlasts a fight in this game, and the warnings.
    """
    if not fight.carry:
        return [], StaleWarnings()
    theme, sums = context.theme, _checksums(log)
    sheet = context.sheet("Next fight", "Wounds and wear, to carry over to the roster.")
    top = len(_STEPS) + 4
    sheet.widths(EDGE, 24, *[13] * (len(fight.carry) + 1), max(EDGE, 70 - 13 * len(fight.carry)))
    sheet.set_height(1, 30)
    sheet.cell(1, 2).put("Next fight", theme.title)
    text = 'IF(rules & roster = "", "", "Mend this first. " & IF(rules = "", "Roster, " & roster, rules))'
    faulty = context.helpers.put("No carrying", formula(text, rules=context.problem, roster=roster.problem))
    column = sheet.block(top, 2, rows=roster.height)
    head(
        column.fill(roster.names.in_step, theme.computed_text.but(shrink=True)), "Fighter", theme.header_text
    )
    named, boxed = (
        formula('name <> ""', name=column.here),
        theme.computed.but(border="box", border_color=theme.accent),
    )
    for line in fight.carry:
        value: Binding = status.cells.places[line.field].in_step
        spelt = formula('IF(it, "Yes", "No")', it=value) if line.type is Type.YES_NO else value
        if (fresh := roster.when_blank(line.name)) is not None:
            # Unworn gear stays blank, so that it still follows the item that the roster names.
            spelt = formula('IF(value = fresh, "", spelt)', value=value, fresh=fresh.in_step, spelt=spelt)
        column = column.right().fill(
            formula(_IF_SOUND, named=named, value=spelt, faulty=faulty, dash=DASH), boxed.but(shrink=True)
        )
        head(column.define(CARRY + line.name), line.label, theme.header)
    stamp = formula(
        'IF(named, "log " & sum & " seed " & seed, "")', named=named, sum=sums[-1], seed=context.seed
    )
    column = column.right().fill(stamp, boxed.but(size=8, color=MUTED, shrink=True))
    head(column, STAMP.label, theme.header)
    block = sheet.cell(top, 3).to(column).define("gm_carry")
    target = roster.form.columns[fight.carry[0].name][0]
    _steps(context, sheet, block, target, log.form.block)
    stale = _stale(context, roster, log, sums)
    words = formula('IF(faulty = "", stale, faulty)', faulty=faulty, stale=stale.words)
    sheet.cell(top - 2, 2).put(words, theme.warning.but(wrap=False, indent=0))
    # The Roster's own warning is out of sight by the time that these columns are in it.
    roster.sheet.cell(1, target.column).put(stale.words, theme.warning.but(wrap=False, indent=0))
    sheet.select(block[0])
    sheet.worksheet.sheet_view.selection[-1].sqref = block.a1
    sheet.set_up_print(
        area=sheet.cell(1, 1).to(column.right()), titles=sheet.cell(top - 1, 1), one_page=column.height <= 60
    )
    return [sheet], stale


def _steps(context: BuildContext, sheet: Sheet, block: Range, target: Cell, log: Range) -> None:
    """Each link selects the cells that its step is about."""
    cells = [sheet.cell(row, 2) for row in range(2, 2 + len(_STEPS))]
    for number, (cell, (link, rest)) in enumerate(zip(cells, _STEPS, strict=True), 1):
        cell.put(f"{number}. {link}", context.theme.link if number > 1 else context.theme.text)
        cell.right().put(rest, context.theme.text)
    for cell, selected in zip(cells[1:], (block, target, log), strict=False):
        cell.link(selected)
    context.seed_links.append(cells[-1])


def _checksums(log: LogSheet) -> Range:
    """A column with a checksum of all that is typed down to each row. It is 0 before the first row."""
    column = log.helpers.slot("Checksum")
    reads = [
        read for read in log.cells.reads.values() if read.entry.kind not in (InputKind.TEXT, InputKind.DICE)
    ]
    row: Binding = 1
    for weight, read in enumerate(reads[:8]):
        row = formula("row + weight * INT(N(cell))", row=row, weight=7**weight % 997, cell=read.cell)
    begun = log.cells.bound[LogField.BEGUN]
    own = log.helpers.put("Sum of what is typed", formula("IF(begun, row, 0)", begun=begun, row=row))
    text = "IF(begun, MOD(above * 31 + own, prime) + 1, above)"
    column.fill(single_threaded(formula(text, begun=begun, above=column.above, own=own, prime=_PRIME)))
    with_first(column, 0)
    return column


def _stale(context: BuildContext, roster: RosterSheet, log: LogSheet, sums: Range) -> StaleWarnings:
    stamps = roster.helpers.slot("Stamp").fill(
        formula('IFERROR(it & "", "")', it=roster.form.raw(STAMP.name))
    )
    stamp = context.helpers.put(
        "Stamp", formula('IFERROR(INDEX(all, MATCH("log *", all, 0)), "")', all=stamps)
    )
    at = formula('FIND(" seed ", stamp)', stamp=stamp)
    rows = formula("IFERROR(MATCH(VALUE(MID(stamp, 5, at - 5)), sums, 0), 0)", stamp=stamp, at=at, sums=sums)
    empty = formula('LEFT(stamp, 6) = "log 0 "', stamp=stamp)
    same_seed = formula(
        "IFERROR(VALUE(MID(stamp, at + 6, 9)) = seed, FALSE)", stamp=stamp, at=at, seed=context.seed
    )
    known: dict[str, Binding] = {
        "empty": empty,
        "rows": rows,
        "same_seed": same_seed,
        "telling": _TELLING_ROWS,
    }
    text = 'IF(AND(NOT(empty), rows >= IF(same_seed, 1, telling)), words, "")'
    twice = context.helpers.put("Old log", formula(text, words=_TWICE, **known))
    text = 'IF(AND(NOT(empty), same_seed, twice = ""), words, "")'
    return StaleWarnings(
        twice, context.helpers.put("Old seed", formula(text, twice=twice, words=_SAME_SEED, **known))
    )
