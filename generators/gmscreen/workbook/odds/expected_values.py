"""Writes the cells for a mean over the dice, following its plans."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from math import prod
from typing import TypeAlias

from gmscreen.engine.expected_values import TOO_MANY
from gmscreen.formula import Name
from gmscreen.model.program import Field, reads
from gmscreen.workbook.odds import distributions
from gmscreen.workbook.odds.array_forms import weighted_sum
from gmscreen.workbook.odds.distribution_cells import Axis, DistributionCells
from gmscreen.workbook.odds.methods import OddsMethod
from gmscreen.workbook.odds.plans import BAND_ROWS, BANDS, ExpectationPlan
from gmscreen.workbook.odds.run import NO_ANSWER, ProgramRun, joined, shape_of
from gmscreen.workbook.odds.sources import RandomSource, RollSource, StepSource
from gmscreen.workbook.odds.worksheet import OutcomeTable
from gmscreen.xlsx import Binding, Range, formula, from_node

ONLY_IN_PYTHON = "Use gmscreen calc"
# More ways than this would freeze the sheet at each edit.
MOST_WAYS = 1_600_000

# The sources of a table's rows, each with its distribution.
Rows: TypeAlias = Sequence[tuple[RandomSource, DistributionCells]]


def mean(run: ProgramRun, plans: Sequence[tuple[int, ExpectationPlan]]) -> Binding:
    """Write the cells for `plans`, each with its sign, as part of `run`. Returns a formula for their sum."""
    if not plans:
        run.fail_if(True, ONLY_IN_PYTHON)
        return 0
    parts = [(sign, _Mean(run, plan).cell()) for sign, plan in plans]
    return reduce(
        lambda so_far, part: formula("a + b" if part[0] > 0 else "a - b", a=so_far, b=part[1]),
        parts[1:],
        parts[0][1],
    )


class _Mean:
    def __init__(self, run: ProgramRun, plan: ExpectationPlan) -> None:
        self._run, self._plan, self._worksheet = run, plan, run.worksheet
        self._too_many: list[Binding] = []

    def cell(self) -> Binding:
        run, plan = self._run, self._plan
        if not plan.axes and not plan.rows:
            return from_node(plan.formula, run.bind)
        rows = [(source, self._distribution(source, plan.capacity[source.name])) for source in plan.rows]
        axes = [self._distribution(source, plan.capacity[source.name]) for source in plan.axes]
        arrays = [axis.axis(self._worksheet, sideways=bool(n)) for n, axis in enumerate(axes)]
        bound: dict[str, Binding] = {
            it.name: values for it, (values, _) in zip(plan.axes, arrays, strict=True)
        }
        bound |= {name: self._read(rows, name) for name in plan.reads if name not in bound}

        def lay_out() -> Binding:
            self._limit([*axes, *(distribution for _, distribution in rows)])
            return self._summed(rows, self._over_axes(arrays, bound))

        chances = [*(it.chances for it in arrays), *(it.chances for _, it in rows)]
        return run.cached(plan, [*bound.values(), *chances], lay_out)

    def _over_axes(self, arrays: Sequence[Axis], bound: Mapping[str, Binding]) -> Binding:
        """A formula for the mean over the plan's axes, which are `arrays`. `bound` has what it reads."""
        plan = self._plan
        if plan.grid:
            return formula("SUM(it)", it=joined("*", [*(it.chances for it in arrays), self._grid()]))
        labels = {it.name: Name(f"{it.name}::chances") for it in plan.axes}
        chances = {label.name: it.chances for label, it in zip(labels.values(), arrays, strict=True)}
        node = weighted_sum(plan.formula, labels) if arrays else plan.formula
        return from_node(node, {**bound, **chances}.__getitem__)

    def _grid(self) -> Range:
        """The cells for the plan's `grid`."""
        run, grid, (down, along) = self._run, self._plan.grid, self._plan.axes
        shape, read = shape_of(*grid)
        bound = {name: self._read((), name) for name in read}

        def lay_out() -> Range:
            cells = self._worksheet.slot("For each pair of values", down.width).rows(down.width)
            each = (formula('IFERROR(it, "?")', it=from_node(it, bound.__getitem__)) for it in grid)
            return cells.columns(along.width).put_each([*map(run.guarded, each)])

        return run.cached((down.width, shape), bound.values(), lay_out)

    def _summed(self, rows: Rows, each: Binding) -> Binding:
        run, worksheet, array = self._run, self._worksheet, bool(self._plan.axes)
        idle = joined("OR", [formula('problem <> ""', problem=run.problem), *self._too_many])
        if rows:
            idle = worksheet.put("Nothing to work out", idle)
            text = 'IF(idle, 0, IF(chance = 0, 0, IFERROR(chance * each, "?")))'
            shares = self._table(rows).slot("Share of the mean")
            shares.fill(formula(text, idle=idle, chance=self._chance(rows), each=each), array=array)
            total = worksheet.slot("Mean").put(formula('IF(COUNT(it) < ROWS(it), "?", SUM(it))', it=shares))
        else:
            text = 'IF(idle, 0, IFERROR(each, "?"))'
            total = worksheet.slot("Mean").put(formula(text, idle=idle, each=each), array=array)
        run.fail_if(formula("ISTEXT(it)", it=total), NO_ANSWER)
        return formula("N(it)", it=total)

    def _limit(self, every: Sequence[DistributionCells]) -> None:
        if prod(distribution.table.height for distribution in every) > MOST_WAYS:
            counts = [
                formula('COUNTIF(it, ">0")', it=distribution.chances)
                if isinstance(distribution.live, int)
                else distribution.live
                for distribution in every
            ]
            ways = self._worksheet.put("Ways that the dice can fall", joined("*", counts))
            self._refuse(formula("ways > most", ways=ways, most=MOST_WAYS))

    def _refuse(self, test: Binding, words: str = TOO_MANY) -> None:
        self._too_many.append(test)
        self._run.fail_if(test, words)

    # Sources

    def _distribution(self, source: RandomSource, capacity: int) -> DistributionCells:
        run, worksheet = self._run, self._worksheet
        if isinstance(source, RollSource):
            if source.limits:
                return distributions.of_intervals(run, source.roll.dice.single_die, source.limits)
            return self._rolled(source.method, capacity)
        rows = [(it, self._distribution(it, it.width)) for it in source.of]
        which, chances = self._column(rows, source.which, reads(source.which)), self._chances(rows)

        def lay_out() -> DistributionCells:
            values = map(run.cells(worksheet, run.bind).formula, source.values)
            held = [it if isinstance(it, int | str) else run.guarded(it) for it in values]
            return distributions.of_step(worksheet, source.name, chances, which, held)

        shape, read = shape_of(*source.values)
        return run.cached((StepSource, shape), [which, *map(run.bind, read)], lay_out)

    def _rolled(self, method: OddsMethod, capacity: int) -> DistributionCells:
        cells, too_many = distributions.of_roll(self._run, method, capacity)
        if too_many is not False:
            self._refuse(too_many, ONLY_IN_PYTHON if method.table else TOO_MANY)
        return cells

    # Tables. A field gets its column in the table of exactly the sources that it depends on.

    def _table(self, rows: Rows) -> OutcomeTable:
        if len(rows) == 1:
            return rows[0][1].table
        label, sizes = " and ".join(source.name for source, _ in rows), [it.table.height for _, it in rows]
        return self._run.cached(
            OutcomeTable, [it.chances for _, it in rows], partial(OutcomeTable, self._worksheet, label, sizes)
        )

    def _chance(self, rows: Rows) -> Binding:
        """A formula, in the table of `rows`, for the chance of its own row."""
        table = self._table(rows)
        return joined("*", [table.read((n,), it.chances) for n, (_, it) in enumerate(rows)])

    def _chances(self, rows: Rows) -> Range:
        """The same in a column."""
        if len(rows) == 1:
            return rows[0][1].chances
        table = self._table(rows)
        return self._run.cached(table, (), lambda: table.slot("Chance").fill(self._chance(rows)))

    def _read(self, rows: Rows, name: str) -> Binding:
        """How a formula in the table of `rows` reads a name."""
        run, part = self._run, self._plan.hoisted.get(name)
        if name.endswith((BANDS, BAND_ROWS)):
            index = run.context.indexes[name.rpartition("::")[0]]
            return index.keys if name.endswith(BANDS) or index.rows is None else index.rows
        read = reads(part) if part else run.program.reads.get(name, [])
        rolls = run.program.rolls_of(name).union(*map(run.program.rolls_of, read))
        if not rolls:
            return run.single(part, read) if part else run.bind(name)
        dice = tuple(n for n, (source, _) in enumerate(rows) if source.rolls & rolls)
        own = [rows[n] for n in dice]
        if name == own[0][0].name:
            return self._table(rows).read(dice, own[0][1].values)
        return self._table(rows).read(dice, self._column(own, part or run.program.fields[name], read))

    def _column(self, rows: Rows, field: Field, read: Sequence[str]) -> Range:
        table, bound = self._table(rows), {name: self._read(rows, name) for name in read}
        place = partial(self._run.place, table, field, bound.__getitem__, partial(self._chance, rows))
        return self._run.cached((table, self._run.key(field)), bound.values(), place)
