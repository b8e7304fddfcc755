"""Writes the chance of each total of a roll into cells, by the method that `methods` chose for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate

from gmscreen.engine.distributions import Distribution, TooManyOutcomes, distribution
from gmscreen.errors import GmscreenError
from gmscreen.formula import Literal, Node, names
from gmscreen.model.rolls import FACE, Dice, Pool
from gmscreen.workbook.odds.distribution_cells import ConsecutiveTotals, DistributionCells, ListedValues
from gmscreen.workbook.odds.methods import Method, OddsMethod, Tabulation
from gmscreen.workbook.odds.run import ProgramRun, joined, shape_of
from gmscreen.workbook.odds.worksheet import OddsWorksheet, OutcomeTable
from gmscreen.workbook.rolls import face_scores
from gmscreen.xlsx import Binding, Range, formula, from_node

# Programs differ on BINOMDIST at the edges.
_BINOMIAL = (
    "IF(OR(chance = 0, dice = 0), 1 * (k = 0), IF(chance = 1, 1 * (k = dice),"
    " BINOMDIST(k, dice, chance, FALSE)))"
)


def of_roll(run: ProgramRun, method: OddsMethod, capacity: int) -> tuple[DistributionCells, Binding]:
    """The cells for the roll that `method` describes, with a `capacity` of so many totals, as part of `run`.

    The second result is a test of whether the dice are too many for these cells, or False if they never are.
    """
    given = {name: run.single(step, names(step.formula)) for name, step in method.arguments.items()}
    if method.kind is Method.BINOMIAL:
        return _of_successes(run, method.dice.pools[0], given, capacity)
    if all(isinstance(value, int | float | str) for value in given.values()):
        try:
            known = distribution(method.resolver.resolve(*given.values()))
        except (GmscreenError, TooManyOutcomes):
            known = None
        if known and len(known.totals) <= capacity:
            return run.cached(known, (), partial(_of_constants, run.worksheet, known)), False
    if method.table is None:
        return run.cached(
            (method.dice, capacity), given.values(), partial(_of_sum, run, method.dice, given, capacity)
        )
    make = partial(_looked_up, run, method.table, method.dice.constant, given)
    return run.cached((method.table, method.dice.constant), given.values(), make)


def _of_constants(worksheet: OddsWorksheet, known: Distribution) -> DistributionCells:
    table = OutcomeTable(worksheet, "A roll", [len(known.totals)])
    totals, chances = table.slot("Total").put_each(known.totals), _put_chances(table, known.chances)
    return ListedValues(table, totals, chances, len(known.totals))


def _of_successes(
    run: ProgramRun, pool: Pool, given: Mapping[str, Binding], capacity: int
) -> tuple[DistributionCells, Binding]:
    worksheet, cells = run.worksheet, run.cells(run.worksheet, given.__getitem__)

    def chance_of_success() -> Binding:
        known = {"good": face_scores(cells, pool), "sides": cells.formula(pool.sides)}
        return worksheet.put("Chance of a success", formula('COUNTIF(good, ">0") / sides', **known))

    def lay_out() -> tuple[DistributionCells, Binding]:
        if isinstance(count := cells.formula(pool.count), int | float):
            known = max(0, int(count))
            table = OutcomeTable(worksheet, "A pool", [min(capacity, known + 1)])
            each = formula(_BINOMIAL, k=table.counting.here, dice=known, chance=chance)
            chances = table.slot("Chance").fill(each)
            return ListedValues(table, table.counting, chances, table.height), known >= capacity
        dice = worksheet.put("Dice", run.guarded(formula("MAX(0, INT(it))", it=count)))
        live = worksheet.put("Totals in use", formula("MIN(most, dice + 1)", most=capacity, dice=dice))
        table = OutcomeTable(worksheet, "A pool", [capacity])
        found = ConsecutiveTotals(
            table, 0, live, lambda k: formula(_BINOMIAL, k=k, dice=dice, chance=chance), takes_arrays=True
        )
        return found, formula("dice >= capacity", dice=dice, capacity=capacity)

    tested = [given[name] for name in names(pool.score) if name != FACE]
    chance = run.cached((pool.score, pool.sides), tested, chance_of_success)
    return run.cached((pool.count, capacity), [chance, *(given[name] for name in names(pool.count))], lay_out)


def _of_sum(
    run: ProgramRun, dice: Dice, given: Mapping[str, Binding], capacity: int
) -> tuple[DistributionCells, Binding]:
    """A sum of plain dice. Let p(k) be the chance of a total that is k above the least.

    Differentiating the generating function gives k p(k) as the sum over i < k of p(i) c(k - i), where each
    pool adds count × (1 - sides) to c(j) if its sides divide j, and otherwise count. So one column serves any
    number of dice. The chances are symmetric, and only the first half, where this is stable, is computed.
    """
    worksheet = run.worksheet

    def number(label: str, node: Node, least: int | None = None) -> Binding:
        if isinstance(node, Literal):
            return node.value
        value = run.guarded(formula("IFERROR(it, 0)", it=from_node(node, given.__getitem__)))
        return worksheet.put(label, value if least is None else formula("MAX(low, it)", low=least, it=value))

    pools = [
        {
            "n": number("Dice", it.count, 0),
            "sides": number("Sides", it.sides, 1),
            "sign": number("Sign", it.sign),
        }
        for it in dice.pools
    ]

    def over_pools(operator: str, text: str, **more: Binding) -> Binding:
        return joined(operator, [formula(text, **pool, **more) for pool in pools])

    lows = [number("Constant", dice.constant), over_pools("+", "n * IF(sign > 0, 1, -sides)")]
    least = worksheet.put("Least total", joined("+", lows))
    count = worksheet.put("Totals", formula("1 + it", it=over_pools("+", "n * (sides - 1)")))
    live = worksheet.put(
        "Totals in use", formula("IF(count > capacity, 1, count)", capacity=capacity, count=count)
    )
    table = OutcomeTable(worksheet, "A sum of dice", [capacity])
    places = table.counting
    half = table.slot("Chance, first half").rows(capacity // 2 + 1)
    half[0].put(over_pools("*", "1 / sides ^ n"))
    rest = half.down().rows(capacity // 2)
    factors = over_pools(
        "+", "n * (1 - sides * (MOD(k - i, sides) = 0))", k=places.here, i=places.down().earlier
    )
    text = "IF(2 * k >= live, 0, SUMPRODUCT(before * factors) / k)"
    rest.fill(formula(text, before=rest.earlier, factors=factors, k=places.here, live=live))

    def chance_of(k: Binding) -> Binding:
        return formula("INDEX(half, 1 + MIN(k, live - 1 - k))", half=half, k=k, live=live)

    too_many = formula("count > capacity", count=count, capacity=capacity)
    return ConsecutiveTotals(table, least, live, chance_of), too_many


def _looked_up(
    run: ProgramRun, stored: Tabulation, constant: Node, given: Mapping[str, Binding]
) -> tuple[DistributionCells, Binding]:
    """The one of the `stored` distributions that the `given` arguments pick, moved up by `constant`."""
    worksheet = run.worksheet
    if stored not in worksheet.made:
        worksheet.made[stored] = _write_tabulation(worksheet, stored)
    keys, starts, lengths, totals, chances = worksheet.made[stored]
    tests = [
        formula("keys = it" if isinstance(example, str) else "keys = 1 * it", keys=column, it=given[name])
        for name, column, example in zip(
            stored.parameters, keys, next(iter(stored.by_arguments)), strict=True
        )
    ]

    def found(label: str, column: Range) -> Binding:
        total = formula("IFERROR(SUMPRODUCT(it), 0)", it=joined("*", [*tests, column]))
        return worksheet.put(label, run.guarded(total))

    start, length = found("First stored row", starts), found("Stored rows", lengths)
    live = worksheet.put("Totals in use", formula("MAX(1, length)", length=length))
    offset = from_node(constant, given.__getitem__)
    table = OutcomeTable(worksheet, "A roll, looked up", [stored.width])
    known = {
        "place": table.slot("Place").put_each(range(1, stored.width + 1)).here,
        "plus": worksheet.put("Constant", run.guarded(offset)),
        **{"start": start, "live": live, "totals": totals, "chances": chances},
    }
    values = table.slot("Total").fill(formula("plus + INDEX(totals, start + MIN(place, live))", **known))
    shares = table.slot("Chance").fill(formula("IF(place > live, 0, INDEX(chances, start + place))", **known))
    missing = formula('AND(problem = "", length = 0)', problem=run.problem, length=length)
    return ListedValues(table, values, shares, live), missing


def _write_tabulation(
    worksheet: OddsWorksheet, stored: Tabulation
) -> tuple[list[Range], Range, Range, Range, Range]:
    """An index with a row for each set of arguments, and all the distributions, one under another."""
    distinct = list(dict.fromkeys(stored.by_arguments.values()))
    ends = list(accumulate((len(it.totals) for it in distinct), initial=0))
    starts = dict(zip(distinct, ends, strict=False))
    index = OutcomeTable(worksheet, "Stored odds: index", [len(stored.by_arguments)])
    keys = [
        index.slot("Argument").put_each([it if isinstance(it, str) else it + 0 for it in column])
        for column in zip(*stored.by_arguments, strict=True)
    ]
    before = index.slot("Rows before").put_each([starts[it] for it in stored.by_arguments.values()])
    lengths = index.slot("Rows").put_each([len(it.totals) for it in stored.by_arguments.values()])
    table = OutcomeTable(worksheet, "Stored odds", [ends[-1]])
    totals = table.slot("Total").put_each([total for it in distinct for total in it.totals])
    chances = _put_chances(table, [chance for it in distinct for chance in it.chances])
    return keys, before, lengths, totals, chances


def of_intervals(run: ProgramRun, sides: int, limits: Sequence[Node]) -> DistributionCells:
    """A die of so many `sides`, cut into intervals within which no comparison with `limits` changes.

    Each interval's value is its highest face. The die is cut on both sides of the face that is nearest to a
    limit, so it does not matter which comparison that is, or how a program rounds.

    `run` supplies the worksheet to write on, and the cells that `limits` read.
    """
    fixed, varying = {sides}, list[Node]()
    for limit in limits:
        if isinstance(limit, Literal):
            face = round(float(limit.value))
            fixed |= {it for it in (face - 1, face) if 0 < it < sides}
        else:
            varying.append(limit)

    def lay_out() -> DistributionCells:
        # A limit that has no answer is in a branch that is not taken, or else fails where it is compared.
        text = "IFERROR(MEDIAN(0, sides, ROUND(it, 0) - n), 0)"
        cuts = [formula(text, sides=sides, it=from_node(it, run.bind), n=n) for it in varying for n in (0, 1)]
        table = OutcomeTable(run.worksheet, "A die, in intervals", [len(fixed) + len(cuts)])
        unsorted = table.slot("Cut after").put_each([*sorted(fixed), *cuts])
        in_order = formula("SMALL(cuts, k + 1)", cuts=unsorted, k=table.counting.here)
        values = table.slot("Highest face").fill(in_order)
        share = formula("(top - N(below)) / sides", top=values.here, below=values.above, sides=sides)
        return ListedValues(table, values, table.slot("Chance").fill(share), table.height)

    shape, read = shape_of(*varying)
    return run.cached((sides, frozenset(fixed), shape), map(run.bind, read), lay_out)


def of_step(
    worksheet: OddsWorksheet, label: str, chances: Range, which: Range, values: Sequence[Binding]
) -> DistributionCells:
    """Write to `worksheet`, under `label`, the distribution of a step that has one of `values`.

    For each way that its dice can fall, `chances` has the chance and `which` the number of the value, from 1.
    """
    table = OutcomeTable(worksheet, label, [len(values)])
    places = table.slot("Place").put_each(range(1, len(values) + 1))
    chance = formula("SUMIF(which, place, chances)", which=which, place=places.here, chances=chances)
    return ListedValues(
        table, table.slot("Value").put_each(values), table.slot("Chance").fill(chance), len(values)
    )


def _put_chances(table: OutcomeTable, chances: Sequence[float]) -> Range:
    """LibreOffice saves only 15 digits, and `upgrade` would take its rounding of more for an edit."""
    return table.slot("Chance").put_each([float(f"{chance:.15g}") for chance in chances])
