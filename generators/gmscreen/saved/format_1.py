"""Works out which cells are ours in a workbook of format 1, whose record has no fingerprints.

That record has the places of our formulas, and the checksums of our values without their places. The rest
comes from what is known of format 1's layout:

- a list (the log, the roster, a table, the status) has nothing below it, and each of its columns is one
  formula filled down, one value repeated, or a count;
- for the packs that came with gmscreen, `templates/format-1.json` has the fingerprints of the sheets whose
  layout is the same in every build. `scripts/format_1.py` made it.

Any other formula is taken as it is found, so the report says that it was not checked.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from gmscreen.model import fingerprints
from gmscreen.model.build_record import LAST_BUILT_ROW, BuildRecord
from gmscreen.model.fingerprints import SheetFingerprints
from gmscreen.resources import TEMPLATES

_LISTS = ("fight_", "roster_", "status_", "gm_table_", "gm_carry")
# The fingerprint of a formula that is no longer there.
_SOME_FORMULA = "="
_TRUE_OR_FALSE = (fingerprints.of_value(True), fingerprints.of_value(False))


def layout_key(record: BuildRecord, sheet: str) -> str:
    """A key that two builds share if they have the same pack, and formulas in the same places on `sheet`.

    `record` is the build record of one of them.
    """
    runs = json.dumps(record.sheets[sheet].formulas)
    return f"{record.pack}/{sheet}/{fingerprints.of_value(runs)}"


@cache
def _fixed_sheets() -> Any:
    return json.loads((TEMPLATES / "format-1.json").read_text("utf-8"))


def built_cells(
    record: BuildRecord, sheet: str, names: Iterable[str], found: SheetFingerprints, *, moved: bool
) -> SheetFingerprints:
    """Our cells on a sheet as they were built, as far as that can be known.

    `sheet` is its name in the `record`, `names` are our defined names on it, and `found` is what it holds
    now outside its input cells. `moved` says that cells were moved, so that the record's places do not hold.
    """
    values = {f"{checksum:06x}" for checksum in record.sheets[sheet].constants}
    built: SheetFingerprints = {
        number: {row: cell for row, cell in column.items() if cell in values or (moved and cell[0] == "=")}
        for number, column in found.items()
    }
    if moved:
        return built
    lists = (record.places[name] for name in names if name.startswith(_LISTS))
    rows = next((range(top, bottom + 1) for top, _, bottom, _ in lists if bottom > top), range(0))
    for number, column in built.items() if rows else ():
        built[number] = {row: cell for row, cell in column.items() if row < rows.start}
        built[number] |= _list_values({row: column[row] for row in rows if row in column}, rows)
    fixed = None if record.pack_path else _fixed_sheets().get(layout_key(record, sheet))
    known = fingerprints.decoded(fixed or {}, LAST_BUILT_ROW)
    for number, column in built.items() if fixed else ():
        built[number] = {row: cell for row, cell in column.items() if row in known.get(number, ())}
    for number, first, last in record.sheets[sheet].formulas:
        now, column = found.get(number, {}), built.setdefault(number, {})
        run = range(first, min(last, LAST_BUILT_ROW) + 1)
        usual = Counter(now.get(row, _SOME_FORMULA) for row in run if row in rows).most_common(1)
        for row in run:
            cell = usual[0][0] if row in rows else now.get(row, _SOME_FORMULA)
            shape = known.get(number, {}).get(row, _SOME_FORMULA)
            column[row] = cell if cell.startswith(shape) or cell in _TRUE_OR_FALSE else shape
    return built


def _list_values(found: dict[int, str], rows: range) -> dict[int, str]:
    """The values that we wrote down a column of a list: a count, one value repeated, or none."""
    usual = Counter(found.values()).most_common(1)
    patterns = [{row: fingerprints.of_value(number) for number, row in enumerate(rows, 1)}]
    patterns += [dict.fromkeys(rows, cell) for cell, _ in usual]
    return next((each for each in patterns if 2 * len(each.items() & found.items()) > len(rows)), {})
