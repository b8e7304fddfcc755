"""How a row of the log looks up a fighter's state, as the rows above left it.

Each row stores the tracked fields of its Who, and those of its Target that a row can change. It also passes
on one text, the index, which has nine digits for each fighter and says where their state was last stored. So
a lookup costs the same however long the log is.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from gmscreen.formula import Name, Node, call
from gmscreen.model.inputs import NEUTRAL
from gmscreen.model.pack import CompiledPack, Fight, LogField, TrackedField
from gmscreen.model.program import FighterState, Program, Step
from gmscreen.model.slicing import dependents
from gmscreen.workbook.context import ProgramCells
from gmscreen.workbook.fight import condition_cells
from gmscreen.workbook.helper_cells import HelperColumns, with_first
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.xlsx import Binding, Formula, Range, formula, from_node

_ROW_DIGITS = 4
_DIGITS = 1 + 2 * _ROW_DIGITS


def who_only_fields(fight: Fight) -> set[str]:
    """The names of the tracked fields of `fight` that no row changes for its Target."""
    return {
        field.name
        for field in fight.tracked
        if not field.per_round
        and isinstance(after := fight.log.by_name[field.target], FighterState)
        and (after.tracked, after.fighter) == (field.name, Name(LogField.TARGET))
    }


def is_unread(pack: CompiledPack, fight: Fight, tracked: TrackedField) -> bool:
    """Whether the field `tracked` lasts a round, and `pack` reads it only to store it again in its `fight`.

    Such a field needs no column.
    """

    def lookups(program: Program) -> list[str]:
        return [
            it.name for it in program.fields if isinstance(it, FighterState) and it.tracked == tracked.name
        ]

    charts = [chart.program for chart in pack.charts.charts] if pack.charts else []
    # Row working lists every change to a field that lasts longer than a round.
    if not tracked.per_round or any(map(lookups, (fight.status, fight.call_inputs, *charts))):
        return False
    stored = {tracked.who, tracked.target}
    others = {name for it in fight.tracked if it is not tracked for name in (it.who, it.target)}
    sources = [*lookups(fight.log), *stored]
    readers = {field.name for field in dependents(fight.log.fields, sources)}
    return readers <= {*sources} - others


class StateLookup:
    """The log's state columns, and the formulas that read them.

    A fighter's entry in the index is 1 for Who or 2 for Target, then their last row, then their last row as
    Who. Each row is its number plus 1, in four digits. The entry is all zeros until they have a row.

    Args:
        helpers: Where the columns go.
        tracked: The fields to store.
        starting: For each field, a column of its first values from fighter 0, or one value for everybody.
        last_fighter: The highest number that a fighter has. The index has an entry for each up to that.
        who_only: The names of the fields that need no column for the Target.
    """

    def __init__(
        self,
        helpers: HelperColumns,
        tracked: Sequence[TrackedField],
        starting: Mapping[str, Binding],
        last_fighter: Binding,
        who_only: Collection[str] = (),
    ) -> None:
        self.who_only, self._starting = who_only, starting
        # The column for each of the log's fields that holds a state after the row.
        self.columns: dict[str, Range] = {}
        # Steps to add to the log's program, where one field would otherwise need two columns.
        self.copies: list[Step] = []
        self._stored: dict[str, Range] = {}
        for field in tracked:
            who = self._column(helpers, "who", field)
            self._stored[field.name] = (
                who if field.name in who_only else who.to(self._column(helpers, "target", field))
            )
        self._several_per_round = sum(field.per_round for field in tracked) > 1
        self._rounds = self.columns[LogField.ROUND] = helpers.slot("round")
        self._index = helpers.slot("Index of each fighter's last row")
        with_first(self._index, formula('REPT("0", digits * last)', digits=_DIGITS, last=last_fighter))
        self._found: dict[tuple[ProgramCells, Node], tuple[Binding, Binding]] = {}
        self._as_who: dict[tuple[ProgramCells, Node], Binding] = {}
        self._this_round: dict[tuple[ProgramCells, Node, Node], Binding] = {}

    def _column(self, helpers: HelperColumns, side: str, field: TrackedField) -> Range:
        name, label = getattr(field, side), f"{side}.after.{field.name.lstrip(':')}"
        if name in self.columns:
            copy = call("IF", Name(LogField.COUNTS), Name(name), NEUTRAL[field.type])
            name = f":{label}"
            self.copies.append(Step(name, copy, field.type))
        self.columns[name] = helpers.slot(label)
        return self.columns[name]

    def record(self, counts: Binding, who: Binding, target: Binding) -> None:
        """Fill the index: a row that `counts` becomes the last row of the fighters `who` and `target`."""
        above, row = self._index.above, formula("ROW() - top", top=self._index.top - 2)
        shift = 10**_ROW_DIGITS
        # An entry never starts with 0, so it needs no TEXT, which is slow.
        as_who = formula("row * twice + side", row=row, twice=shift + 1, side=shift * shift)
        one = _written(above, who, _DIGITS, as_who)
        both = _written(one, target, 1 + _ROW_DIGITS, formula("row + side", row=row, side=2 * shift))
        known = {"counts": counts, "target": target, "both": both, "one": one}
        self._index.fill(
            single_threaded(formula("IF(counts, IF(target, both, one), above)", above=above, **known))
        )

    def above(self, cells: ProgramCells, field: FighterState) -> Formula:
        """The value of `field` before the formula's own row of the log. `cells` is the log's emitter."""
        return self._state(cells, field, self._index.above, lambda column: column.earlier)

    def after(self, cells: ProgramCells, field: FighterState, rows: Binding | None = None) -> Formula:
        """The value of `field` after the log's first `rows` rows, for a formula outside the log.

        Without `rows`, it is the value after the whole log. `cells` is the program that `field` belongs to.
        """
        if field.tracked in condition_cells.PARTS:
            text = self.after(cells, replace(field, tracked=condition_cells.CONDITIONS), rows)
            return from_node(condition_cells.unpacked(field.tracked, Name("text")), lambda _: text)
        return self._state(cells, field, value_after(self._index, rows), lambda it: it.up().to(it))

    def _state(
        self, cells: ProgramCells, field: FighterState, index: Binding, span: Callable[[Range], Binding]
    ) -> Formula:
        """`span` gives the part of a column that the formula may read, from the cell over its first row."""
        side: Binding
        if field.tracked in self.who_only:
            row, side = self._last_row_as_who(cells, field, index), 1
        else:
            row, side = self._entry(cells, field, index)
        found = self._in_this_round(cells, field, row, span) if field.round else row
        if isinstance(starting := self._starting[field.tracked], Range):
            starting = formula("INDEX(all, fighter + 1)", all=starting, fighter=cells.formula(field.fighter))
        return formula(
            "IF(found, INDEX(stored, row, side), starting)",
            found=found,
            stored=span(self._stored[field.tracked]),
            starting=single_threaded(starting),
            row=row,
            side=side,
        )

    def _in_this_round(
        self, cells: ProgramCells, field: FighterState, row: Binding, span: Callable[[Range], Binding]
    ) -> Binding:
        """Whether the fighter's last `row` is in the round of `field`. It has a cell if several ask."""
        assert field.round
        if (key := (cells, field.fighter, field.round)) not in self._this_round:
            text, round = "IF(row, INDEX(rounds, row) = round, FALSE)", cells.formula(field.round)
            same: Binding = formula(text, row=row, rounds=span(self._rounds), round=round)
            label = f"{field.name.rpartition('.')[0]}: last row is in this round"
            self._this_round[key] = cells.helpers.put(label, same) if self._several_per_round else same
        return self._this_round[key]

    def _entry(self, cells: ProgramCells, field: FighterState, index: Binding) -> tuple[Binding, Binding]:
        """The row and the side in a fighter's entry. The side has a cell only if several lookups read it."""
        if (key := (cells, field.fighter)) not in self._found:
            n, whose = cells.formula(field.fighter), field.name.rpartition(".")[0]
            found = cells.helpers.put(f"{whose}: last row", _row_in(index, n, 2))
            text = 'IF(row, IF(MID(index, at, 1) = "1", 1, 2), 0)'
            side: Binding = formula(text, row=found, index=index, at=_digit(n, 1))
            if not _is_only_lookup(cells, field):
                side = cells.helpers.put(f"{whose}: Who or Target there", side)
            self._found[key] = found, side
        return self._found[key]

    def _last_row_as_who(self, cells: ProgramCells, field: FighterState, index: Binding) -> Binding:
        """A helper cell with the last row in which a fighter was Who."""
        if (key := (cells, field.fighter)) not in self._as_who:
            row = _row_in(index, cells.formula(field.fighter), 2 + _ROW_DIGITS)
            self._as_who[key] = cells.helpers.put(f"{field.name.rpartition('.')[0]}: last row as Who", row)
        return self._as_who[key]


def value_after(column: Range, rows: Binding | None = None) -> Binding:
    """What a column of the log holds after its first `rows` rows, or else in its last row.

    After 0 rows that is the starting value over the column.
    """
    if rows is None:
        return column[-1]
    return formula("INDEX(column, rows + 1)", column=column.up().to(column), rows=rows)


def _is_only_lookup(cells: ProgramCells, field: FighterState) -> bool:
    """Whether the program of `cells` looks up nothing but `field` about its fighter."""
    lookups = [it for it in cells.program.fields if isinstance(it, FighterState)]
    return [it for it in lookups if it.fighter == field.fighter] == [field]


def _digit(fighter: Binding, place: int) -> Formula:
    """Where one of a fighter's digits is in the index."""
    return formula("digits * fighter - back", digits=_DIGITS, fighter=fighter, back=_DIGITS - place)


def _row_in(index: Binding, fighter: Binding, place: int) -> Formula:
    """The row that starts at this `place` in a fighter's entry, or 0."""
    text = "IF(fighter, VALUE(MID(index, at, digits)), 0)"
    return formula(text, fighter=fighter, index=index, at=_digit(fighter, place), digits=_ROW_DIGITS)


def _written(index: Binding, fighter: Binding, digits: int, entry: Binding) -> Formula:
    """`index`, with `entry` in place of the first `digits` of a fighter's."""
    return formula(
        "REPLACE(index, at, digits, entry)", index=index, at=_digit(fighter, 1), entry=entry, digits=digits
    )
