"""Writes a field into the formulas that read it, where that is cheaper than a column of its own.

A cell costs time whatever it holds. An inlined field costs nothing in a branch that is not taken, but is
evaluated again by each reader that does take it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from gmscreen.formula import Call, Literal, Name, Node, bottom_up, substitute
from gmscreen.model.inputs import NEUTRAL
from gmscreen.model.program import (
    Field,
    FighterState,
    Input,
    ParsedDice,
    PreviousRow,
    Roll,
    RowLookup,
    Step,
    formulas,
    reads,
)
from gmscreen.model.slicing import dependents, map_formulas
from gmscreen.workbook.optimizer.branch_elimination import Facts
from gmscreen.workbook.optimizer.cost_model import CELL, effort, parts
from gmscreen.workbook.rolls import is_short


class Size(NamedTuple):
    """Of a formula in a cell, at most: its characters, its nested functions, and the levels of its tree."""

    length: int
    depth: int
    height: int = 0


# Within what Excel takes, and what Python's stack does.
_LARGEST = Size(7_600, 56, 150)
# The most characters that writing a field out for several readers may add to a row.
_REPEATED = 1_000
# A fighter's state is looked up again by each reader if it is read less often than this in a row.
_SELDOM = 1.6


def stateful_fields(fields: Sequence[Field]) -> set[str]:
    """The names of the `fields` that depend on earlier rows, and so are recalculated after an edit above."""
    earlier = [field.name for field in fields if isinstance(field, FighterState | PreviousRow)]
    return {field.name for field in dependents(fields, earlier)}


class Inliner:
    """Inlines steps itself, and lists in `written_out` the other fields, which the emitter must inline.

    The fields in `kept` keep their cells. `length_of` gives the characters that a name takes in a formula.
    `facts` is used to simplify each reader.
    """

    def __init__(
        self, fields: Sequence[Field], kept: Collection[str], length_of: Callable[[str], int], facts: Facts
    ) -> None:
        self._fields = {field.name: field for field in fields}
        self._facts, self._stateful, self._length_of = facts, stateful_fields(fields), length_of
        # SUMPRODUCT takes no IF, so what a roll's dice are made of stays in cells.
        self._kept = {
            *kept,
            *(name for f in fields if isinstance(f, Roll | FighterState) for name in reads(f)),
        }
        self._readers: dict[str, dict[str, None]] = {field.name: {} for field in fields}
        for field in fields:
            self._note_reads(field)
        self._sizes: dict[str, Size] = {}
        self.written_out: set[str] = set()

    def run(self) -> list[Field]:
        """Return the fields that are left."""
        for field in self._fields.values():
            if (isinstance(field, Roll) and is_short(field.dice)) or (
                isinstance(field, PreviousRow) and field.name not in self._kept
            ):
                self._write_out(field)
        # The second pass, from the last field back, finds the steps whose readers have since been inlined.
        for name in [*self._fields, *reversed(self._fields)]:
            if name in self._kept or name in self.written_out or name not in self._fields:
                continue
            field = self._fields[name]
            readers = [self._fields[reader] for reader in self._readers[name] if reader in self._fields]
            if isinstance(field, Step):
                self._try_step(field, readers)
            elif _is_seldom_read(field, _reads_of(name, readers)):
                self._write_out(field)
                if not all(map(self._fits, readers)):
                    self.written_out.remove(name)
                    del self._sizes[name]
        return list(self._fields.values())

    def _note_reads(self, field: Field) -> None:
        for name in reads(field):
            self._readers.get(name, {})[field.name] = None

    def _write_out(self, field: Field) -> None:
        self.written_out.add(field.name)
        self._sizes[field.name] = self._size_of(field)

    def _try_step(self, step: Step, readers: Sequence[Field]) -> None:
        if any(isinstance(reader, Input) for reader in readers) or not self._pays(step, readers):
            return
        put_in = partial(substitute, by={step.name: step.formula})
        changed = [self._facts.applied(map_formulas(reader, put_in)) for reader in readers]
        if all(map(self._fits, changed)):
            del self._fields[step.name]
            for reader in changed:
                self._fields[reader.name] = reader
                self._note_reads(reader)

    def _pays(self, step: Step, readers: Sequence[Field]) -> bool:
        bare = step.formula
        if not isinstance(bare, Call):
            return True
        if step.name not in self._stateful and any(reader.name in self._stateful for reader in readers):
            return False
        # Its readers are nearly always behind the same guard.
        if bare.function == "IF" and bare.args[2] == Literal(NEUTRAL[step.type]):
            bare = bare.args[1] if isinstance(bare.args[0], Name) else bare
        times = _reads_of(step.name, readers)
        is_heavy = any(
            isinstance(self._fields[name], Roll | FighterState) for name in self.written_out & {*reads(step)}
        )
        if times[1:] and (is_heavy or len(times[1:]) * self._size(bare).length > _REPEATED):
            return False
        return sum(times) * effort(bare) <= CELL + effort(step.formula) + sum(times)

    def _fits(self, field: Field) -> bool:
        return all(its <= most for its, most in zip(self._size_of(field), _LARGEST, strict=True))

    def _size_of(self, field: Field) -> Size:
        own = [self._size(node) for node in formulas(field)] or [Size(0, 0)]
        length, depth = sum(size.length for size in own), max(size.depth for size in own)
        match field:
            case Roll(dice=dice) if not dice.single_die:
                length, depth = 4 * length + 450 * len(dice.pools), 14
            case Roll() | FighterState():
                length, depth = 300 if isinstance(field, Roll) else 200, 7
            case RowLookup() | ParsedDice():
                length, depth = 2 * length + 900, depth + 20
            case Input():
                length, depth = length + 100, depth + 3
            case PreviousRow():
                length = self._length_of(field.name)
        return Size(length, depth, max(size.height for size in own))

    def _size(self, root: Node) -> Size:
        def visit(node: Node, args: Sequence[Size]) -> Size:
            if isinstance(node, Name):
                return self._sizes.get(node.name) or Size(self._length_of(node.name), 1)
            if isinstance(node, Literal):
                text = str(node.value)
                return Size(len(text) + text.count('"') + 2 + len(text) // 32, 0)
            length = len(node.function) + 1 + sum(arg.length + 1 for arg in args)
            depth = node.function.isalpha() + max((arg.depth for arg in args), default=0)
            return Size(length, depth, 1 + max((arg.height for arg in args), default=0))

        return bottom_up(root, visit)


def _is_seldom_read(field: Field, times: Sequence[float]) -> bool:
    """Whether an input or a lookup, which is read so many `times`, is cheaper without a cell."""
    if isinstance(field, FighterState) and sum(times) < _SELDOM:
        return True
    return isinstance(field, Input | FighterState | RowLookup) and len(times) == 1


def _reads_of(name: str, readers: Sequence[Field]) -> list[float]:
    """For each place where the name stands, how often it is read."""
    wanted = Name(name)
    return [
        often
        for reader in readers
        for root in formulas(reader)
        for node, often in parts(root)
        if node == wanted
    ]
