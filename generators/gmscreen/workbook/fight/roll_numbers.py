"""Which roll number each row of the log uses for its seeded dice.

Rows take the numbers in `fight_roll_number` in turn. A row with a number under Inserted is skipped, and has
a roll number of its own. So when rows are moved down to make room for it, they keep their dice.
"""

from __future__ import annotations

from gmscreen.model.build_record import ROLL_NUMBERS
from gmscreen.model.pack import FIRST_ROLL_IN_LOG, INSERTED_ROLLS, INSERTED_TWICE
from gmscreen.workbook.helper_cells import HelperColumns, with_first
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.xlsx import Formula, Range, formula


def add_roll_numbers(helpers: HelperColumns, inserted: Range) -> Range:
    """Add hidden columns to `helpers`, and return the one with each row's roll number.

    `inserted` is the helper column that holds the checked value of each row's Inserted cell.
    """
    listed = helpers.slot("Roll numbers, in turn").define(ROLL_NUMBERS)
    listed.put_each(range(FIRST_ROLL_IN_LOG, FIRST_ROLL_IN_LOG + listed.height))
    taken = helpers.slot("Rows so far that are not inserted")
    taken.fill(single_threaded(formula('above + IF(it = "", 1, 0)', above=taken.above, it=inserted.here)))
    with_first(taken, 0)
    number = formula(
        'IF(it = "", INDEX(listed, taken), base + N(it))',
        it=inserted.here,
        listed=listed,
        taken=taken.here,
        base=INSERTED_ROLLS,
    )
    return helpers.slot("Roll number").fill(single_threaded(number)).define(f"{ROLL_NUMBERS}_in_play")


def inserted_twice(inserted: Range) -> Formula:
    """The message for a row whose Inserted number is also in a row above, or empty text."""
    before, after = INSERTED_TWICE.split("{row}")
    return formula(
        'IF(ISNUMBER(it), IFERROR(before & (MATCH(it, above, 0) - 1) & after, ""), "")',
        it=inserted.here,
        above=inserted.earlier,
        before=before,
        after=after,
    )
