"""Plans the cells for a mean over the dice, before any cell is written.

One array formula enumerates the two sources of chance that have the most values: they are its *axes*. The
steps that depend on them are inlined in it. Any other sources are enumerated as the rows of a table, which
has a copy of that formula in each row.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from gmscreen.errors import FormulaError
from gmscreen.formula import (
    Call,
    Literal,
    Name,
    Node,
    Type,
    bottom_up,
    call,
    can_fail,
    elementwise,
    names,
    simplify,
    substitute,
    to_excel,
    walk,
)
from gmscreen.formula.functions import INDEX_EACH
from gmscreen.formula.tree import with_args
from gmscreen.model.program import Field, RowLookup, Step
from gmscreen.workbook.odds.array_forms import multiplied, single_tests_first
from gmscreen.workbook.odds.methods import Method
from gmscreen.workbook.odds.random_program import RandomProgram
from gmscreen.workbook.odds.sources import RandomSource, RollSource, StepSource, sources_of
from gmscreen.workbook.optimizer.branch_elimination import Facts

# Among the rows, a pool or dice text has room for SOME_VALUES; beyond so many rows, for FEWER_VALUES.
_COMFORTABLE_ROWS = 700
SOME_VALUES, FEWER_VALUES = 61, 21
_MOST_ROWS = 3_000
# Spreadsheet programs disagree on LOOKUP with an array of keys, so this many rows may be spent to avoid it.
_FEW_ROWS = 30
_MOST_IN_GRID = 64
# Under Excel's 8,192 characters and 64 levels, with room for what is wrapped around the formula.
_LONGEST, _DEEPEST = 7_400, 54
_REFERENCE, _AXIS_OF_A_SUM = "x" * 40, "x" * 49
# Suffixes of a banded table's name, for two columns: where each band starts, and its row number.
BANDS, BAND_ROWS = "::bands", "::rows"


class _Unplannable(Exception):
    """No layout of a reasonable size gives this mean."""


@dataclass(frozen=True, eq=False)
class ExpectationPlan:
    """The layout of one mean.

    `formula` reads the axes by name, other fields, and `hoisted`: subexpressions that no axis changes, which
    get cells of their own.
    """

    axes: tuple[RandomSource, ...]
    rows: tuple[RandomSource, ...]
    # How many values each source has room for, by name.
    capacity: Mapping[str, int]
    formula: Node
    hoisted: Mapping[str, Step]

    @cached_property
    def reads(self) -> list[str]:
        return names(self.formula)

    @cached_property
    def grid(self) -> list[Node]:
        """`formula` for each pair of values of the axes, row by row, if it is quicker in cells of its own.

        That is so for an IF over two steps, which LibreOffice is slow at. A chart's points share the cells.
        """
        match self.axes, self.rows:
            case [StepSource() as down, StepSource() as along], [] if (
                down.width * along.width <= _MOST_IN_GRID
            ):
                if any(isinstance(it, Call) and it.function == "IF" for it in walk(self.formula)):
                    pairs = ({down.name: a, along.name: b} for a in down.values for b in along.values)
                    return [simplify(substitute(self.formula, pair)) for pair in pairs]
        return []


def plans(program: RandomProgram, field: str) -> list[tuple[int, ExpectationPlan]]:
    """Plans whose means, each with its sign, add up to the mean of `field` in `program`.

    There are none if a workbook cannot hold it.
    """
    try:
        return [(sign, _plan(program, term)) for sign, term in _terms(program, Name(field), 1)]
    except _Unplannable:
        return []


def _terms(program: RandomProgram, node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    """Split a sum into terms, whose means add up, where each term depends on fewer dice than the whole."""
    inner = node
    while isinstance(inner, Name) and isinstance(step := program.fields.get(inner.name), Step):
        inner = step.formula
    match inner:
        case Call("+" | "-" as function, (left, right)) if program.rolls(left) != program.rolls(right) and (
            len(program.rolls(inner)) > 2
        ):
            yield from _terms(program, left, sign)
            yield from _terms(program, right, sign if function == "+" else -sign)
        case _:
            yield sign, node


def _plan(program: RandomProgram, node: Node) -> ExpectationPlan:
    if program.rolls(node) & program.dependent_rolls:
        raise _Unplannable
    sources = sources_of(program, node)
    if not all(part.width for source in sources for part in source.parts):
        raise _Unplannable
    fields = program.dependencies(node, frozenset(source.name for source in sources))
    # An array formula cannot find a row by its name or parse dice, so a roll that those read is no axis.
    looked_up = {
        roll
        for field in fields
        if _formula(program, field) is None and field.name not in (source.name for source in sources)
        for roll in program.rolls(Name(field.name))
    }
    free = sorted((it for it in sources if it.rolls.isdisjoint(looked_up)), key=lambda it: -it.width)
    with_lookup = None
    for axes in dict.fromkeys((tuple(free[:2]), tuple(free[:1]), tuple(free[1:2]), ())):
        rows = tuple(source for source in sources if source not in axes)
        capacity = {source.name: source.width for source in sources}
        capacity |= {source.name: min(source.width, SOME_VALUES) for source in rows if source.can_shrink}
        if prod(capacity[source.name] for source in rows) > _COMFORTABLE_ROWS:
            capacity |= {source.name: min(source.width, FEWER_VALUES) for source in rows if source.can_shrink}
        if prod(capacity[source.name] for source in rows) > (_FEW_ROWS if with_lookup else _MOST_ROWS):
            continue
        try:
            plan = ExpectationPlan(axes, rows, capacity, *_inlined(program, node, axes, sources))
        except FormulaError:
            continue
        if not any(
            isinstance(it, Call) and it.function in ("LOOKUP", INDEX_EACH) for it in walk(plan.formula)
        ):
            return plan
        with_lookup = with_lookup or plan
    if with_lookup is None:
        raise _Unplannable
    return with_lookup


def _inlined(
    program: RandomProgram, node: Node, axes: Sequence[RandomSource], sources: Sequence[RandomSource]
) -> tuple[Node, dict[str, Step]]:
    arrays, their_rolls = {axis.name for axis in axes}, {roll for axis in axes for roll in axis.rolls}
    fields = program.dependencies(node, frozenset(source.name for source in sources))
    # Tests are inlined last, so that one which an IF around it has already made can be dropped first.
    # An axis implies nothing, since it lists even a value that has no chance.
    facts = Facts(field for field in fields if field.name not in arrays)
    tests, numbers = dict[str, Node](), dict[str, Node]()
    for field in fields:
        inlined = field.name not in arrays and program.rolls_of(field.name) & their_rolls
        if inlined and (its := _formula(program, field)):
            its = facts.given(Literal(True), substitute(its, numbers))
            if field.type is Type.YES_NO:
                tests[field.name] = substitute(its, tests)
            else:
                numbers[field.name] = its
    whole = substitute(substitute(node, numbers), tests)
    hoisted: dict[Node, str] = {}

    def hoist(part: Node) -> Node:
        if isinstance(part, Call) and not can_fail(part):
            return Name(hoisted.setdefault(part, f":part {len(hoisted) + 1}"))
        return part

    def visit(part: Node, below: Sequence[tuple[Node, bool]]) -> tuple[Node, bool]:
        if any(varies for _, varies in below):
            return with_args(part, [arg if varies else hoist(arg) for arg, varies in below]), True
        return part, isinstance(part, Name) and part.name in arrays

    formula = single_tests_first(bottom_up(whole, _index_in_branches), arrays)
    formula = multiplied(bottom_up(formula, visit)[0], arrays)
    # MAX and MIN become IFs here, and some of those are products too.
    formula = multiplied(elementwise(formula, arrays.__contains__), arrays)
    sums = {it.name for it in axes if isinstance(it, RollSource) and it.method.kind is Method.SUM}
    text = to_excel(formula, lambda name: _AXIS_OF_A_SUM if name in sums else _REFERENCE)
    if len(text) > _LONGEST or bottom_up(formula, _depth) > _DEEPEST:
        raise FormulaError("the formula is too long for a cell.")
    parts = {name: Step(name, part, Type.NUMBER, "Part of a formula") for part, name in hoisted.items()}
    return bottom_up(formula, _in_bands), parts


def _index_in_branches(node: Node, args: Sequence[Node]) -> Node:
    """Rewrite INDEX(column, IF(test, a, b) + 1) with an INDEX in each branch, where it reads one cell."""
    match node := with_args(node, args):
        case Call("INDEX", (column, Call("+", (Call("IF", (test, *rows)), Literal() as offset)))):
            cells = [call("INDEX", column, simplify(call("+", row, offset))) for row in rows]
            return Call("IF", (test, *(_index_in_branches(cell, cell.args) for cell in cells)))
    return node


def _formula(program: RandomProgram, field: Field) -> Node | None:
    """The formula to inline for a field in an array formula, or None if it cannot be inlined."""
    if isinstance(field, RowLookup) and program.tables[field.table].banded:
        return simplify(call("IF", field.when, call("INDEX", Name(field.table + BANDS), field.key), 0))
    return field.formula if isinstance(field, Step) else None


def _in_bands(node: Node, args: Sequence[Node]) -> Node:
    """The pack language has no LOOKUP, so until now an INDEX has stood in for it."""
    match args:
        case [Name(name) as bands, key] if name.endswith(BANDS):
            return call("LOOKUP", key, bands, Name(name.removesuffix(BANDS) + BAND_ROWS))
    return with_args(node, args)


def _depth(node: Node, below: Sequence[int]) -> int:
    return max(below, default=0) + (isinstance(node, Call) and node.function[0].isalpha())
