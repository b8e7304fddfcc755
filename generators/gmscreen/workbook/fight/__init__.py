"""The sheets of a fight: the roster, the log with its panel, a row's working, Status, Next fight, Cards.

Throughout this package, `context` is the workbook being built, and `fight` is the pack's compiled fight.
"""

from __future__ import annotations

from gmscreen.model.pack import Fight
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.fight.banner import add_banner
from gmscreen.workbook.fight.cards import add_cards
from gmscreen.workbook.fight.log import LogSheet
from gmscreen.workbook.fight.next_fight import add_carry
from gmscreen.workbook.fight.panel import add_panel
from gmscreen.workbook.fight.roster import RosterSheet
from gmscreen.workbook.fight.status import StatusSheet
from gmscreen.workbook.fight.working import add_working
from gmscreen.xlsx import Sheet


def add_fight(context: BuildContext, fight: Fight) -> list[Sheet]:
    """Add the sheets of `fight` to the workbook, and return them with the three most used first."""
    roster = RosterSheet(context, fight)
    log = LogSheet(context, fight, roster)
    status = StatusSheet(context, fight, roster, log)
    add_panel(context, fight, roster, log, status)
    carry, stale = add_carry(context, fight, roster, log, status)
    add_banner(context, roster, log, status, stale)
    return [
        log.sheet,
        roster.sheet,
        add_working(context, fight, log),
        status.sheet,
        *carry,
        add_cards(context, fight, roster, status),
    ]
