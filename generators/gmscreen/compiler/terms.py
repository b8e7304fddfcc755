"""The compiler's typed values, `Term` and `Domain`, and helpers that build simplified formula trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from gmscreen.formula import Literal, Name, Node, Type, call, simplify
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.program import ROSTER
from gmscreen.model.table import Table

YES, NO, ZERO, EMPTY = Literal(True), Literal(False), Literal(0), Literal("")


@dataclass(frozen=True)
class Domain:
    """A value's type as a pack sees it. Text may be a choice, a table's row, dice or a fighter."""

    kind: InputKind
    table: str = ""
    choices: tuple[str, ...] = ()

    @staticmethod
    def of(entry: InputSpec) -> Domain:
        """Return the domain of the input or column `entry`. Whole numbers count as numbers."""
        return Domain(
            InputKind.NUMBER if entry.kind is InputKind.WHOLE else entry.kind, entry.table, entry.choices
        )

    @property
    def numbered(self) -> bool:
        """Whether programs store it as a row number, as they do a table's row and a fighter."""
        return self.kind in (InputKind.ROW, InputKind.FIGHTER)


NUMBER, TEXT, YES_NO = Domain(InputKind.NUMBER), Domain(InputKind.TEXT), Domain(InputKind.YES_NO)
DICE, FIGHTER = Domain(InputKind.DICE), Domain(InputKind.FIGHTER)
PLAIN = {Type.NUMBER: NUMBER, Type.TEXT: TEXT, Type.YES_NO: YES_NO}


class Namespace(Protocol):
    """Terms by name. `scope.Scope` is the implementation."""

    def __contains__(self, name: str) -> bool: ...

    def __iter__(self) -> Iterator[str]: ...

    def __getitem__(self, name: str) -> Term: ...

    def owner_of(self, name: str) -> Namespace | None:
        """Return the nearest namespace that defines `name`, if any."""

    def visible(self) -> list[str]: ...


@dataclass(frozen=True)
class Term:
    """A compiled expression.

    `node` is the value that formulas see, and `domain` its type as the pack sees it. `key` is the number of
    a row or a fighter, or the parsed form of dice.
    """

    node: Node
    type: Type
    domain: Domain
    key: Node = ZERO
    # For an input: a formula for whether it was filled in, and whether it has no default.
    typed: Node | None = None
    optional: bool = False
    # The names that may follow a dot, unless they follow from the domain, as a row's columns do.
    members: Namespace | None = None
    # It has members but no value of its own, like `start` in `start.damage`.
    is_namespace: bool = False
    # For dice: a formula puts their text together, so it may not be valid dice.
    is_computed: bool = False

    @property
    def stored(self) -> tuple[Node, Type]:
        """The formula and type in which a program stores it: its row number if it has one."""
        return (self.key, Type.NUMBER) if self.domain.numbered else (self.node, self.type)


def plain(node: Node, type: Type) -> Term:
    """Return a term for the formula `node`, which is an ordinary value of `type`."""
    return Term(node, type, PLAIN[type])


def namespace(members: Namespace) -> Term:
    """Return a term that has no value, and only gives access to `members` after a dot."""
    return Term(EMPTY, Type.TEXT, TEXT, members=members, is_namespace=True)


def item(column: str, number: Node) -> Node:
    """Return a formula for the cell in row `number` of `column`, a column of a table or of the roster."""
    return call("INDEX", Name(column), simplify(call("+", number, 1)))


def row(table: Table, number: Node) -> Term:
    """Return a term for row `number` of `table`. Its value is the row's name."""
    first = table.columns[0]
    return Term(
        item(f"{table.name}:{first.name}", number), first.kind.type, Domain(InputKind.ROW, table.name), number
    )


def fighter(number: Node, members: Namespace | None = None) -> Term:
    """Return a term for fighter `number`, whose value is their name. `members` may follow a dot."""
    name = EMPTY if number == ZERO else item(f"{ROSTER}:name", number)
    return Term(name, Type.TEXT, FIGHTER, number, members=members)


def if_else(condition: Node, then: Node, otherwise: Node) -> Node:
    """Return IF(condition, then, otherwise), simplified."""
    return simplify(call("IF", condition, then, otherwise))


def all_of(*conditions: Node) -> Node:
    """Return the AND of `conditions`, simplified. With none it is yes."""
    return simplify(call("AND", YES, *conditions))


def any_of(*conditions: Node) -> Node:
    """Return the OR of `conditions`, simplified. With none it is no."""
    return simplify(call("OR", NO, *conditions))


def negate(condition: Node) -> Node:
    """Return NOT(condition), simplified."""
    return simplify(call("NOT", condition))


def concatenate(*parts: Node | str) -> Node:
    """Return `parts`, each a formula or plain text, concatenated with &."""
    text: Node = EMPTY
    for part in parts:
        text = call("&", text, part)
    return simplify(text)


def first_of(cases: Sequence[tuple[Node, Node]], otherwise: Node) -> Node:
    """Return nested IFs for the first of `cases`, each a condition and a value, that holds, or
    `otherwise`.
    """
    for condition, value in reversed(cases):
        otherwise = call("IF", condition, value, otherwise)
    return simplify(otherwise)
