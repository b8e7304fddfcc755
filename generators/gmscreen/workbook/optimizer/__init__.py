"""Rewrites the programs of the log and of Status so that a spreadsheet does less work for the same values.

An edit in one row recalculates every *stateful* cell below it: each that depends on earlier rows.

- `branch_elimination` and `common_tests` drop the tests whose answer is known, or is in a cell already.
- `common_values` drops the steps and lookups that repeat another.
- `hoisting` moves what needs only the row's own cells out of the stateful ones.
- `faster_forms` uses the forms that a spreadsheet evaluates faster.
- `inlining` drops the cells that cost more than they save.

benchmarks/log.py times the log with and without them. Python runs the program unoptimized, and the tests
compare the two.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from gmscreen.formula import Literal, Name, Node, call, names, simplify
from gmscreen.model.pack import LogField
from gmscreen.model.program import Field, Program, Roll, Step
from gmscreen.model.slicing import dependencies
from gmscreen.workbook.optimizer.branch_elimination import Facts
from gmscreen.workbook.optimizer.common_tests import with_tests_reused
from gmscreen.workbook.optimizer.common_values import with_values_reused
from gmscreen.workbook.optimizer.faster_forms import concatenated, short_circuited
from gmscreen.workbook.optimizer.hoisting import hoisted
from gmscreen.workbook.optimizer.inlining import Inliner
from gmscreen.workbook.optimizer.rewriting import rewritten_if_room
from gmscreen.workbook.rolls import is_short

__all__ = ["optimize"]


def optimize(
    fields: Sequence[Field],
    wanted: Collection[str],
    length_of: Callable[[str], int],
    rare: Collection[Node] | None = None,
) -> tuple[Program, set[str]]:
    """Return the optimized program, and the names of its fields that the emitter must write into their
    readers.

    Args:
        fields: The program's fields, in order.
        wanted: The names of the fields that must keep a cell.
        length_of: Gives the most characters that a name takes in a formula.
        rare: For the log, the tests that tell a row whose action or fighters may come from the rows above.
            Without it, nothing is hoisted.
    """
    for_hoisting = [LogField.BEGUN, *(name for test in rare or () for name in names(test))]
    fields = list(_with_guards_apart(dependencies(fields, [*wanted, *for_hoisting])))
    facts = Facts(fields)
    fields = with_values_reused([facts.applied(field) for field in fields], facts)
    fields = dependencies(list(with_tests_reused(fields, facts)), [*wanted, *for_hoisting])
    length_of = cache(length_of)
    if rare is not None:
        fields = dependencies(hoisted(fields, Name(LogField.BEGUN), rare, length_of), wanted)
    for rewrite in (short_circuited, concatenated):
        fields = [rewritten_if_room(field, rewrite, length_of) for field in fields]
    inliner = Inliner(fields, wanted, length_of, facts)
    return Program(tuple(dependencies(inliner.run(), wanted))), inliner.written_out


def _with_guards_apart(fields: Sequence[Field]) -> Iterator[Field]:
    """Move each roll's `when` into a step, where the passes can see it."""
    for field in fields:
        if isinstance(field, Roll):
            # The cells that roll the dice have no use for their text.
            dice = replace(field.dice, text=Literal(""), code=None)
            if not is_short(dice):
                yield replace(field, dice=dice)
                continue
            yield (roll := Roll(f"{field.name}:dice", dice, field.block, Literal(True)))
            yield Step(field.name, simplify(call("IF", field.when, Name(roll.name), 0)), field.type)
        else:
            yield field
