"""The sheets of a fight: the roster, the log with its panel, the status, the carry-over and the cards."""

from __future__ import annotations

from gmscreen.packs.model import Fight
from gmscreen.workbook.binder import Binder
from gmscreen.workbook.fight.banner import add_banner
from gmscreen.workbook.fight.cards import add_cards
from gmscreen.workbook.fight.carry import add_carry
from gmscreen.workbook.fight.log import LogSheet
from gmscreen.workbook.fight.panel import add_panel
from gmscreen.workbook.fight.roster import RosterSheet
from gmscreen.workbook.fight.status import StatusSheet
from gmscreen.workbook.grid import Sheet


def add_fight(binder: Binder, fight: Fight) -> list[Sheet]:
    """Gives the sheets, with the two that are used most at the front."""
    roster = RosterSheet(binder, fight)
    log = LogSheet(binder, fight, roster.bench)
    status = StatusSheet(binder, fight, roster, log)
    add_panel(binder, fight, log, status)
    carry, stale = add_carry(binder, fight, roster, log, status)
    add_banner(binder, roster, log, status, stale)
    return [log.sheet, roster.sheet, status.sheet, *carry, add_cards(binder, fight, roster, status)]
