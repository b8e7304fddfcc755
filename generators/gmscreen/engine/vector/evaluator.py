"""Evaluates a formula in many lanes at once.

The common operations on small whole numbers, on yes or no and on text use numpy directly. Everything else
calls the one Python function that defines it, once for each different set of arguments. So rounding, and
which lanes fail, are the same as in `formula.evaluator`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

from gmscreen.engine.vector.arrays import (
    BOOL,
    FLOAT,
    SMALL,
    TEXT,
    WHOLE,
    Array,
    TextCodes,
    Vector,
    distinct,
    is_text,
    is_whole,
)
from gmscreen.engine.vector.lookup import LookupTable
from gmscreen.errors import DiceError, FormulaError
from gmscreen.formula import Call, Compiled, Literal, Name, Node, Value, builtins
from gmscreen.formula.evaluator import ON_WHOLE_NUMBERS, Evaluator
from gmscreen.formula.functions import COMPARISONS, KNOWN
from gmscreen.model.inputs import NEUTRAL

# A shortcut for a function: its value in every lane, or None if these arguments need the general way.
_Shortcut: TypeAlias = Callable[..., Vector]


class Lanes(dict[str, Vector]):
    """The values that formulas read, by name, in `count` lanes. It also records which lanes have failed."""

    def __init__(self, count: int, values: Mapping[str, Vector]) -> None:
        super().__init__(values)
        self.count = count
        # Each enclosing IF's test, and the value that it has in the lanes which take the current branch.
        self.branches: list[tuple[Array, bool]] = []
        # The lanes in which Python would have raised an error, and the first such lane with its message.
        self.failed: Array | None = None
        self.error: tuple[int, str] | None = None

    def active(self) -> Array | None:
        """The positions of the lanes that take the current branch, or None outside any branch."""
        if not self.branches:
            return None
        tests = (test if wanted else ~test for test, wanted in self.branches)
        return reduce(operator.and_, tests).nonzero()[0]

    def fail(self, lanes: Array | None, error: Exception) -> None:
        """Record `error` in the `lanes` at these positions, or in every lane."""
        if lanes is None or len(lanes):
            self.failed = np.zeros(self.count, BOOL) if self.failed is None else self.failed
            self.failed[slice(None) if lanes is None else lanes] = True
            self.error = self.error or (0 if lanes is None else int(lanes[0]), str(error))


class VectorEvaluator(Evaluator):
    """Compiles formulas to functions of a `Lanes`. A failed lane's value means nothing.

    Args:
        texts: The codes of all text in the arrays.
        columns: The whole columns that INDEX may read, by name.
    """

    def __init__(self, texts: TextCodes, columns: Mapping[str, Any]) -> None:
        self.texts, self.columns = texts, columns
        self._arrays: dict[str, Array] = {}
        # The row's number in each `row + 1`, by the closure of that sum.
        self._row_numbers: dict[Compiled, Compiled] = {}
        # The names that each call reads, other than whole columns, by its closure.
        self._names: dict[Compiled, set[str]] = {}
        # For each closure that divides, and may then round to nine places: its function and its operands.
        self._quotients: dict[Compiled, tuple[Callable[..., Value], Sequence[Compiled]]] = {}

    def call(self, node: Call, args: Sequence[Compiled]) -> Compiled:
        """The closure for the function or operator `node`, whose compiled arguments are `args`."""
        run, name = self._call(node, args), node.function
        read = set[str]()
        for arg, closure in [*zip(node.args, args, strict=True)][name == "INDEX" :]:
            read |= {arg.name} if isinstance(arg, Name) else self._names.get(closure, set())
        if len(read) == 1 and not _is_quick(node):
            run = LookupTable(node, min(read), run, self.texts, self.columns)
        self._names[run] = read
        if name == "+" and node.args[1] == Literal(1):
            self._row_numbers[run] = args[0]
        elif name == "/":
            self._quotients[run] = self.function(node), args
        elif name == "ROUND" and args[0] in self._quotients and [*node.args[1:]] == [Literal(9)]:
            rounded, (quotient, operands) = self.function(node), self._quotients[args[0]]
            self._quotients[run] = (lambda *both: rounded(quotient(*both), 9)), operands
        return run

    def _call(self, node: Call, args: Sequence[Compiled]) -> Compiled:
        name = node.function
        if name == "IF":
            return self.branch(*args)
        if name == "CHOOSE":
            return self._choose(args[0], args[1:])
        if name == "INDEX":
            assert isinstance(node.args[0], Name)
            return self._index(node.args[0].name, args[1])
        function, gives = self.function(node), KNOWN[name].gives
        assert gives is not None
        if name == "INT" and args[0] in self._quotients:
            # Rounding has no shortcut for fractions, so this one never makes them.
            quotient, operands = self._quotients[args[0]]
            return self.applied(lambda *both: function(quotient(*both)), operands, 0, _floor_division)
        return self.applied(function, args, NEUTRAL[gives], self._shortcut(name, len(args)))

    def applied(
        self,
        function: Callable[..., Value],
        args: Sequence[Compiled],
        neutral: Value,
        shortcut: _Shortcut | None = None,
    ) -> Compiled:
        """The closure that gives, in each lane, what `function` makes of `args`.

        `neutral` is any value of the result's type, for the lanes that have no result.
        `shortcut` is tried first, and works on all the lanes at once.
        """
        remembered = lru_cache(4096, typed=True)(function)

        def run(lanes: Lanes) -> Vector:
            values = [arg(lanes) for arg in args]
            for value in values:
                if type(value) is ndarray:
                    if shortcut and (result := shortcut(*values)) is not None:
                        return result
                    return self._each_distinct(lanes, remembered, values, neutral)
            try:
                return remembered(*values)
            except (FormulaError, DiceError) as error:
                lanes.fail(lanes.active(), error)
                return neutral

        return run

    def _each_distinct(
        self, lanes: Lanes, function: Callable[..., Value], values: Sequence[Vector], neutral: Value
    ) -> Vector:
        active = lanes.active()
        if active is not None:
            if not len(active):
                return neutral
            values = [it.take(active) if type(it) is ndarray else it for it in values]
        examples, groups = distinct([it for it in values if type(it) is ndarray])
        columns = [
            self.texts.values(it.take(examples)) if type(it) is ndarray else [it] * len(examples)
            for it in values
        ]
        answers = []
        for group, arguments in enumerate(zip(*columns, strict=True)):
            try:
                answers.append(function(*arguments))
            except (FormulaError, DiceError) as error:
                failed = (groups == group).nonzero()[0]
                lanes.fail(failed if active is None else active[failed], error)
                answers.append(neutral)
        if answers.count(answers[0]) == len(answers):
            return answers[0]
        found = self.texts.array(answers).take(groups)
        if active is None:
            return found
        everywhere = np.full(lanes.count, found[0])
        everywhere[active] = found
        return everywhere

    def branch(self, condition: Compiled, then: Compiled, otherwise: Compiled = lambda _: False) -> Compiled:
        """The closure for an IF of `condition`. `then` and `otherwise` fail only the lanes that take them."""
        scalar = self.texts.scalar

        def run(lanes: Lanes) -> Vector:
            test = condition(lanes)
            if type(test) is not ndarray:
                return then(lanes) if test else otherwise(lanes)
            taken = np.count_nonzero(test)
            if taken == lanes.count:
                return then(lanes)
            if not taken:
                return otherwise(lanes)
            test, branches = test.astype(BOOL, copy=False), lanes.branches
            branches.append((test, True))
            first = then(lanes)
            branches[-1] = test, False
            second = otherwise(lanes)
            branches.pop()
            if first is second:
                return first
            return _selected(test, scalar(first), scalar(second))

        return run

    def _choose(self, position: Compiled, options: Sequence[Compiled]) -> Compiled:
        chosen = self.applied(lambda number: builtins.choose(number, *range(len(options))), [position], 0)

        def run(lanes: Lanes) -> Vector:
            if type(numbers := chosen(lanes)) is not ndarray:
                return options[numbers](lanes)
            result: Vector = None
            for number in np.unique(numbers).tolist():
                lanes.branches.append((test := numbers == number, True))
                value = self.texts.scalar(options[number](lanes))
                lanes.branches.pop()
                result = np.where(test, value, value if result is None else result)
            return result

        return run

    def _index(self, name: str, row: Compiled) -> Compiled:
        column = self.columns[name]
        if name not in self._arrays:
            self._arrays[name] = self.texts.array(column)
        array, size = self._arrays[name], len(column)
        general = self.applied(lambda number: builtins.index(column, number), [row], column[0])
        if (from_zero := self._row_numbers.get(row)) is None:
            return general

        def run(lanes: Lanes) -> Vector:
            number = from_zero(lanes)
            if type(number) is ndarray:
                # Read without its sign, a negative number is too large as well.
                if number.dtype == WHOLE and np.maximum.reduce(number.view(np.uint64)) < size:
                    return array.take(number)
            elif type(number) is int and 0 <= number < size:
                return column[number]
            return general(lanes)

        return run

    def _shortcut(self, name: str, arguments: int) -> _Shortcut | None:
        if name in COMPARISONS:
            return self._comparison(ON_WHOLE_NUMBERS[name], of_text=name in ("=", "<>"))
        return None if name == "MEDIAN" and arguments != 3 else _SHORTCUTS.get(name)

    def _comparison(self, compare: Callable[[Any, Any], Any], *, of_text: bool) -> _Shortcut:
        comparable = self.texts.comparable

        def shortcut(left: Vector, right: Vector) -> Vector:
            if is_whole(left) and is_whole(right):
                return compare(left, right)
            if of_text and is_text(left) and is_text(right):
                return compare(*comparable(left, right))
            return None

        return shortcut


def _is_quick(node: Node) -> bool:
    """Whether numpy does `node` in so few steps that a `LookupTable` would be no faster."""
    match node:
        case Call("INDEX", (_, Call("+", (Name(), Literal(1))))):
            return True
        case Call(function, (Call("INDEX") as cell, Literal())) if function in COMPARISONS:
            return _is_quick(cell)
        case Call(function, args) if function in _SHORTCUTS or function in COMPARISONS:
            return not any(isinstance(arg, Call) for arg in args)
    return False


def _selected(test: Array, first: Vector, second: Vector) -> Vector:
    """`first` where `test` holds, and `second` elsewhere. Arithmetic is quicker than np.where's branches."""
    if first.dtype == BOOL and second.dtype == BOOL:
        return (test & first) | (~test & second)
    if first.dtype == FLOAT or second.dtype == FLOAT:
        return np.where(test, first, second)
    if first.dtype == TEXT:
        return (first - second) * test + second
    return np.subtract(first, second, dtype=WHOLE) * test + second


def _arithmetic(operation: np.ufunc) -> _Shortcut:
    def shortcut(left: Vector, right: Vector) -> Vector:
        if not (is_whole(left) and is_whole(right)):
            return None
        result = operation(left, right, dtype=WHOLE)
        return result if np.maximum.reduce(np.abs(result)) < SMALL else result.astype(FLOAT)

    return shortcut


def _on_whole(operation: Callable[..., Vector]) -> _Shortcut:
    """A shortcut for an `operation` whose result is no larger than its arguments."""

    def shortcut(*values: Vector) -> Vector:
        if not all(map(is_whole, values)):
            return None
        return operation(*[it.astype(WHOLE, copy=False) if type(it) is ndarray else +it for it in values])

    return shortcut


def _logical(combine: np.ufunc, *, decisive: bool) -> _Shortcut:
    def shortcut(*tests: Vector) -> Vector:
        result = None
        for test in tests:
            if type(test) is ndarray:
                result = test.astype(BOOL, copy=False) if result is None else combine(result, test)
            elif bool(test) is decisive:
                return decisive
        return result

    return shortcut


def _extreme(better: np.ufunc) -> _Shortcut:
    on_whole = _on_whole(lambda *numbers: reduce(better, numbers))

    def shortcut(*numbers: Vector) -> Vector:
        result = on_whole(*numbers)
        return reduce(better, [np.asarray(it, FLOAT) for it in numbers]) if result is None else result

    return shortcut


def _dividing(operation: np.ufunc) -> _Shortcut:
    return _on_whole(lambda number, divisor: operation(number, divisor) if np.all(divisor) else None)


def _floor_division(number: Vector, divisor: Vector) -> Vector:
    """INT of a quotient. With a divisor this small, no fraction is near enough to round up."""
    if is_whole(number) and is_whole(divisor) and np.all(divisor) and np.max(np.abs(divisor)) < 10**8:
        return np.floor_divide(number, divisor, dtype=WHOLE)
    return None


def _rounding(number: Vector, places: Vector = 0) -> Vector:
    """A whole number stays as it is, unless it is rounded to tens or more."""
    return number if type(places) is int and places >= 0 else None


_SHORTCUTS: dict[str, _Shortcut] = {
    "+": _arithmetic(np.add),
    "-": _arithmetic(np.subtract),
    "*": _arithmetic(np.multiply),
    "/": _dividing(np.true_divide),
    "MOD": _dividing(np.remainder),
    "NEG": _on_whole(np.negative),
    "ABS": _on_whole(np.abs),
    "MAX": _extreme(np.maximum),
    "MIN": _extreme(np.minimum),
    "MEDIAN": _on_whole(lambda a, b, c: np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))),
    "AND": _logical(np.logical_and, decisive=False),
    "OR": _logical(np.logical_or, decisive=True),
    "NOT": np.logical_not,
    **dict.fromkeys(("INT", "TRUNC", "ROUND", "ROUNDUP", "ROUNDDOWN"), _on_whole(_rounding)),
}
