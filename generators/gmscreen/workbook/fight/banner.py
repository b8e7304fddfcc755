"""The top line of the Fight sheet: the round, whose turn it is, and what the GM needs to look at."""

from __future__ import annotations

from gmscreen.model.pack import LogField
from gmscreen.validation.roster import NAME
from gmscreen.workbook.context import BuildContext, ButtonAnchor, first_words
from gmscreen.workbook.fight.log import LogSheet
from gmscreen.workbook.fight.next_fight import StaleWarnings
from gmscreen.workbook.fight.panel import SHOWN
from gmscreen.workbook.fight.roster import RosterSheet
from gmscreen.workbook.fight.status import StatusSheet
from gmscreen.workbook.names import BLOCKED, ROUND, WARNING
from gmscreen.workbook.start import seed_advice
from gmscreen.xlsx import Binding, Formula, formula

_NEARLY_FULL = 20
# The columns that the round and the next fighter take.
_TURN_COLUMNS = 6


def add_banner(
    context: BuildContext, roster: RosterSheet, log: LogSheet, status: StatusSheet, stale: StaleWarnings
) -> None:
    """Fill the first row of `log`, and the warning line of `roster`.

    `status` says whose turn it is. `stale` holds the warnings from the Next fight sheet.
    """
    theme, sheet, typed = context.theme, log.sheet, log.form.block
    sheet.set_height(1, 20)
    round = log.cells.places[LogField.LATEST_ROUND][-1].define(ROUND)
    turn = formula(
        '"Round " & round & IF(next > 0, ". Next: " & INDEX(names, MAX(1, next)),'
        ' IF(count = 0, "", " is over: type " & (round + 1) & " under Round"))',
        round=round,
        next=status.order.next,
        names=status.shown[NAME],
        count=status.order.count,
    )
    across = min(_TURN_COLUMNS, log.dice.left - 1)
    sheet.cell(1, 1).put(turn, theme.title.but(size=13, shrink=True), across=across).define("gm_turn")
    link = theme.link.but(size=10, shrink=True)
    held_up = sheet.cell(1, across + 1).put(_held_up(context, log), link, across=log.damage.left - across)
    held_up.define("gm_banner").highlight(formula('it <> ""', it=held_up), theme.alarm)
    empty_row = formula(
        'IF(used >= rows, "Log is full", HYPERLINK(column & (top + used), "Next empty row: " & (used + 1)))',
        used=log.used,
        rows=log.height,
        top=log.top,
        column=_link_to(log),
    )
    sheet.cell(1, typed.left).put(empty_row, link, across=2).define("gm_next_row")

    blocking = [context.problem, stale.twice, _on_roster(roster.problem)]
    warnings = [*blocking, *_warnings(context, roster, log, status, stale)]
    cells = [context.helpers.slot("Warning").put(warning) for warning in warnings]
    context.helpers.slot("Blocked").put(first_words(cells[0].to(cells[len(blocking) - 1]))).define(BLOCKED)
    sheet.cell(1, typed.left + 2).define(WARNING).put(
        first_words(cells[0].to(cells[-1])),
        theme.warning.but(size=10, wrap=False, shrink=True),
        across=max(1, log.everyday.width - 2),
    )
    text = 'IF(own <> "", own, IF(stale <> "", stale, keys))'
    roster.warning.put(formula(text, own=roster.problem, stale=stale.words, keys=roster.key_warning))
    if context.has_macros:
        _buttons(context, log)


def _warnings(
    context: BuildContext, roster: RosterSheet, log: LogSheet, status: StatusSheet, stale: StaleWarnings
) -> list[Binding]:
    """The warnings that stop nothing, most urgent first. Each is empty text when it does not apply."""
    return [
        formula(
            'IF(last < latest, "The last row is in round " & last & ". Type " & latest & " under Round'
            ' in the next row, to go on from there.", "")',
            last=log.cells.places[LogField.ROUND][-1],
            latest=log.cells.places[LogField.LATEST_ROUND][-1],
        ),
        formula(
            'IF(spare <= few, "The log has " & spare & IF(spare = 1, " row", " rows")'
            ' & " left. Start says what to do.", "")',
            spare=formula("rows - used", rows=log.height, used=log.used),
            few=min(_NEARLY_FULL, log.height // 10),
        ),
        stale.same_seed,
        _on_roster(roster.key_warning),
        formula(
            'IF(more > 0, more & IF(more = 1, " more fighter is", " more fighters are") & " on Status.", "")',
            more=formula("count - shown", count=status.order.count, shown=SHOWN),
        ),
        seed_advice(context),
    ]


def _on_roster(words: Binding) -> Formula:
    return formula('IF(it = "", "", "Roster, " & it)', it=words)


def _link_to(log: LogSheet) -> str:
    """A link to the Who column, without its row number."""
    return "#" + log.form.columns["who"][0].a1.removesuffix(str(log.top))


def _held_up(context: BuildContext, log: LogSheet) -> Formula:
    """How many rows are refused or waiting, as a link to the first of them."""
    counts, firsts = {}, {}
    for word in (LogField.REFUSED, LogField.WAITING):
        counts[word] = context.helpers.put(
            f"Rows {word}", formula("COUNTIF(all, word)", all=log.outcomes, word=word)
        )
        firsts[word] = formula(
            "IFERROR(MATCH(word, all, 0), none)", all=log.outcomes, word=word, none=log.height
        )
    first = context.helpers.put("First of them", formula("MIN(refused, waiting)", **firsts))
    words = formula(
        'IF(refused > 0, refused & " refused", "") & IF(refused * waiting > 0, ", ", "")'
        ' & IF(waiting > 0, waiting & " waiting", "") & ": go to row " & first',
        first=first,
        **counts,
    )
    text = 'IF(refused + waiting = 0, "", HYPERLINK(column & (first + top), words))'
    return formula(text, column=_link_to(log), first=first, top=log.top - 1, words=words, **counts)


def _buttons(context: BuildContext, log: LogSheet) -> None:
    sheet, typed = log.sheet, log.form.block.left
    sheet.set_height(2, 20)
    for caption, macro, column, across in (
        ("Next round", "next_round", 1, 3),
        ("Undo last", "undo_last", 4, 2),
        ("Keep this roll", "keep_roll", log.dice.left, 1),
        ("Insert a row", "insert_row", typed, 2),
        ("Print cards", "print_cards", typed + 2, 1),
        ("New fight", "new_fight", typed + 3, 1),
        ("Who wins?", "who_wins", typed + 4, 2),
    ):
        context.anchors.append(ButtonAnchor(caption, macro, sheet.block(2, column, columns=across)))
