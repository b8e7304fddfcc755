"""Rewrites that give a formula the same value in a form that a spreadsheet evaluates faster.

Each is a visitor for `bottom_up`: `node` is a part of a formula, and `args` are its rewritten arguments.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from gmscreen.formula import Call, Literal, Node, call
from gmscreen.formula.functions import MOST_ARGUMENTS
from gmscreen.formula.tree import with_args

_JOINS = ("&", "CONCATENATE")


def short_circuited(node: Node, args: Sequence[Node]) -> Node:
    """`AND(a, b, c)` as `IF(a, IF(b, c, FALSE), FALSE)`, since a spreadsheet evaluates every argument."""
    if not isinstance(node, Call) or node.function != "AND" or len(args) < 2:
        return with_args(node, args)
    return reduce(lambda later, test: call("IF", test, later, False), reversed(args))


def concatenated(node: Node, args: Sequence[Node]) -> Node:
    """`a & b & c` as `CONCATENATE(a, b, c)`, since LibreOffice stores the text that each & gives."""
    if not isinstance(node, Call) or node.function not in _JOINS:
        return with_args(node, args)
    texts: list[Node] = []
    for arg in args:
        texts += arg.args if isinstance(arg, Call) and arg.function in _JOINS else [arg]
    texts = [text for text in texts if text != Literal("")]
    return Call("CONCATENATE", tuple(texts)) if 2 < len(texts) <= MOST_ARGUMENTS else with_args(node, args)
