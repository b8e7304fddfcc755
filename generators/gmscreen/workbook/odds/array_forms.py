"""Rewrites the odds' array formulas to use fewer operations on arrays, which are what takes their time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial, reduce

from gmscreen.formula import Call, Literal, Name, Node, bottom_up, call, can_fail, names, simplify
from gmscreen.formula.functions import without_double_minus, yes_no_as_number
from gmscreen.formula.tree import with_args

_OPPOSITE = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_ZERO = Literal(0)


def single_tests_first(node: Node, arrays: set[str]) -> Node:
    """Split an `IF(AND(...), x, constant)` in two, so that the tests of single values come before the rest.

    `node` is the formula, and `arrays` the names in it that stand for arrays. If only `b` reads an array,
    `IF(AND(a, b), x, 0)` becomes `IF(a, IF(b, x, 0), 0)`, which skips the array when `a` is false. Any other
    formula is returned unchanged.
    """
    match node:
        case Call("IF", (Call("AND", tests), then, Literal() as otherwise)):
            single = [test for test in tests if arrays.isdisjoint(names(test))]
            if 0 < len(single) < len(tests):
                rest = simplify(call("AND", *(test for test in tests if test not in single)))
                return call(
                    "IF", simplify(call("AND", *single)), call("IF", rest, then, otherwise), otherwise
                )
    return node


def multiplied(node: Node, arrays: Collection[str]) -> Node:
    """Replace tests of arrays in the formula `node` with multiplication by 1 or 0.

    `arrays` are the names that stand for arrays. Only an IF or an AND that tests one of them and gives a
    number is rewritten: `IF(AND(a, b), x, 0)` becomes `a * b * x`, and `--AND(a, b)` becomes `a * b`.
    LibreOffice is slower at an IF over an array than at a product.
    """

    def visit(part: Node, below: Sequence[tuple[Node, bool]]) -> tuple[Node, bool]:
        varies = any(it for _, it in below) or (isinstance(part, Name) and part.name in arrays)
        match part := with_args(part, [arg for arg, _ in below]):
            case Call("NEG", (Call("NEG", (Call("AND") as test,)),)) if varies:
                part = _product([*_tests(test)])
            case Call("IF", (Call(sign) as test, then, otherwise)) if below[0][1]:
                if otherwise == _ZERO and (sign in _OPPOSITE or sign == "AND") and not can_fail(then):
                    part = _product([*_tests(test), then])
                elif then == _ZERO and sign in _OPPOSITE and not can_fail(otherwise):
                    part = call("*", Call(_OPPOSITE[sign], test.args), otherwise)
        return part, varies

    return bottom_up(node, visit)[0]


def weighted_sum(node: Node, chances: Mapping[str, Node]) -> Node:
    """The sum of `node` times the `chances` of its one or two axes, which are keyed by the axis's name.

    A factor that reads only one axis is multiplied along that axis, and one that reads neither is taken out.
    """
    match node:
        case Call("IF", (test, then, Literal(0))) if chances.keys().isdisjoint(names(test)):
            return call("IF", test, weighted_sum(then, chances), 0)
    outside, on_both = list[Node](), list[Node]()
    on_one = {axis: [its] for axis, its in chances.items()}
    for factor in _factors(node):
        axes = chances.keys() & names(factor)
        if not axes:
            outside.append(factor)
        elif len(axes) == 1:
            on_one[axes.pop()].append(factor)
        else:
            on_both.append(factor)
    vectors = [*map(_product, on_one.values())]
    # If no factor reads both axes, the sum over all pairs is the product of the two axes' sums.
    arrays = [_product([*vectors, *on_both])] if on_both else vectors
    return _product([*outside, *(call("SUM", it) for it in arrays)])


def _tests(node: Node) -> Iterator[Node]:
    """Each test that `node` joins with AND, as 1 or 0."""
    if isinstance(node, Call) and node.function == "AND":
        for arg in node.args:
            yield from _tests(arg)
    else:
        yield yes_no_as_number(node)


def _factors(node: Node) -> Iterator[Node]:
    if isinstance(inner := without_double_minus(node), Call) and inner.function == "*":
        for arg in inner.args:
            yield from _factors(arg)
    else:
        yield inner


def _product(factors: Sequence[Node]) -> Node:
    return reduce(partial(call, "*"), factors)
