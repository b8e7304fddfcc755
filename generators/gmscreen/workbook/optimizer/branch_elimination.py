"""Removes the tests whose answer is already known from the IFs around them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from gmscreen.formula import Call, Literal, Name, Node, Type, simplify
from gmscreen.formula.tree import with_args
from gmscreen.model.program import Field, RowLookup, Step

Known = Mapping[Node, bool]

_NO = Literal(False)
_OPPOSITE = {"=": "<>", "<>": "="}
# What lies deeper in a formula is left as it is, to spare Python's stack.
_REACH = 100


class Facts:
    """Knows which tests must hold whenever each yes-or-no step among `fields` is yes."""

    def __init__(self, fields: Iterable[Field]) -> None:
        self._follows: dict[Node, Known] = {}
        for field in fields:
            if isinstance(field, Step) and field.type is Type.YES_NO:
                self._follows[Name(field.name)] = self._from(field.formula, True)

    def applied(self, field: Field) -> Field:
        """The field, without the tests whose answer is known."""
        if isinstance(field, Step):
            return replace(field, formula=self.given(Literal(True), field.formula))
        return (
            replace(field, key=self.given(field.when, field.key)) if isinstance(field, RowLookup) else field
        )

    def given(self, test: Node, node: Node) -> Node:
        """A formula that has the value of `node` wherever `test` holds."""
        return simplify(self._rewrite(node, self._from(test, True), _REACH))

    def implies(self, test: Node, other: Node) -> bool:
        """Whether `other` is known to hold wherever `test` does."""
        return self._from(test, True).get(other, False)

    def _from(self, test: Node, answer: bool) -> Known:
        """What is known once a test has given this answer."""
        known: dict[Node, bool] = {}
        stack = [(test, answer)]
        while stack:
            match stack.pop():
                case Call("NOT", (inner,)), answer:
                    stack.append((inner, not answer))
                case (Call("AND", args), True as answer) | (Call("OR", args), False as answer):
                    stack += [(arg, answer) for arg in args]
                case Call("IF", (first, second, otherwise)), True if otherwise == _NO:
                    stack += [(first, True), (second, True)]
                case node, answer if _is_small(node):
                    known[node] = answer
                    if isinstance(node, Call) and node.function in _OPPOSITE:
                        known[Call(_OPPOSITE[node.function], node.args)] = not answer
                    if answer:
                        known |= self._follows.get(node, {})
        return known

    def _rewrite(self, node: Node, known: Known, reach: int) -> Node:
        if not isinstance(node, Call) or not reach:
            return node
        if node.function != "IF":
            each = self._test if node.function in ("AND", "OR", "NOT") else self._rewrite
            return _compared(with_args(node, [each(arg, known, reach - 1) for arg in node.args]))
        test = self._test(node.args[0], known, reach - 1)
        if isinstance(test, Literal):
            return self._rewrite(node.args[1 if test.value else 2], known, reach - 1)
        then, otherwise = (
            self._rewrite(branch, {**known, **self._from(test, answer)}, reach - 1)
            for branch, answer in zip(node.args[1:], (True, False), strict=True)
        )
        match then:
            case Call("IF", (inner, _, Literal() as same)) if same == otherwise and self._needs(inner, test):
                return then
            case Name() if otherwise == _NO and self._needs(then, test):
                return then
        return with_args(node, (test, then, otherwise))

    def _test(self, node: Node, known: Known, reach: int) -> Node:
        node = self._rewrite(node, known, reach)
        return Literal(known[node]) if _is_small(node) and node in known else node

    def _needs(self, step: Node, test: Node) -> bool:
        """Whether this is a step that is yes only where the test holds. It has a value in every row."""
        return isinstance(step, Name) and _is_small(test) and self._follows.get(step, {}).get(test, False)


def _compared(node: Node) -> Node:
    """`IF(test, "a", "b") = "a"` as a choice between two constant comparisons, which then fold."""
    match node:
        case Call("=" | "<>" as sign, (Call("IF", (test, Literal() as a, Literal() as b)), Literal() as c)):
            return Call("IF", (test, Call(sign, (a, c)), Call(sign, (b, c))))
    return node


def _is_small(node: Node) -> bool:
    if isinstance(node, Call):
        return not any(isinstance(arg, Call) for arg in node.args)
    return isinstance(node, Name)
