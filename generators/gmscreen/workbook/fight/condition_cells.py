"""Stores a fighter's conditions in one text cell, where the program has five hidden tracked fields.

Those fields would need twenty columns in every row, although few rows change a condition. The text has each
slot in 13 digits, then the names. It is empty until a row of the fighter's inflicts or lifts one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from gmscreen.compiler.conditions import CHANGES, NAMES, SLOTS
from gmscreen.formula import Call, Name, Node, Type, bottom_up, call, names, substitute
from gmscreen.formula.tree import with_args
from gmscreen.model.pack import Fight, LogField, TrackedField
from gmscreen.model.program import Field, FighterState, Step
from gmscreen.model.slicing import in_order, map_formulas

CONDITIONS = ":conditions"
PARTS = (*SLOTS, NAMES)
_DIGITS = 13


def unpacked(part: str, text: Node) -> Node:
    """The tracked field `part`, which is one of PARTS, read from the `text` that holds them all."""
    start = _DIGITS * PARTS.index(part) + 1
    if part == NAMES:
        return call("MID", text, start, 999)
    return call("VALUE", call("&", "0", call("MID", text, start, _DIGITS)))


def stored_fields(fight: Fight) -> list[TrackedField]:
    """The tracked fields of `fight` as the log stores them, with one in place of PARTS."""
    names = next(field for field in fight.tracked if field.name == NAMES)
    whole = replace(names, name=CONDITIONS, who=_after("who"), target=_after("target"))
    return [*(field for field in fight.tracked if field.name not in PARTS), whole]


def reading_one_field(fields: Sequence[Field]) -> list[Field]:
    """The `fields` of a program that changes no condition, rewritten to read that one field."""
    return [*_Unpacker().rewrite_all(fields).values()]


def packed(fight: Fight) -> list[Field]:
    """The fields of the log of `fight`, rewritten to read and write that one field."""
    tracked = {field.name: field for field in fight.tracked}
    before, after = _Unpacker(), _Unpacker()
    fields, texts = before.rewrite_all(fight.log.fields), before.texts
    packing = []
    for side, fighter in (("who", LogField.WHO), ("target", LogField.TARGET)):
        new = [getattr(tracked[part], side) for part in PARTS]
        *slots, words = (before.rewrite(Name(name)) for name in new)
        digits = [call("RIGHT", call("&", "0" * _DIGITS, slot), _DIGITS) for slot in slots]
        joined = reduce(partial(call, "&"), [*digits, words])
        packing.append(Step(_after(side), call("IF", Name(CHANGES), joined, texts[Name(fighter)]), Type.TEXT))
        for name, part in zip(new, PARTS, strict=True):
            after.add(name, part, Name(_after(side)))
    # What reads a new slot reads it from the new text, so the slots are worked out only when they change.
    fields = {name: map_formulas(field, after.rewrite) for name, field in fields.items()}
    return in_order(fields | {step.name: step for step in packing})


class _Unpacker:
    """Rewrites formulas so that they read some fields from the text that holds them."""

    def __init__(self) -> None:
        self._fields: dict[str, Node] = {}
        self._quick_tests: dict[Node, Node] = {}
        # The field that holds the text of each fighter whose conditions `rewrite_all` has seen read.
        self.texts: dict[Node, Name] = {}

    def rewrite_all(self, fields: Sequence[Field]) -> dict[str, Field]:
        """`fields` by name, with one lookup of a fighter's text in place of the lookups of its parts."""
        found: dict[str, Field] = {}
        for field in fields:
            if isinstance(field, FighterState) and field.tracked in PARTS:
                text = self.texts.setdefault(
                    field.fighter, Name(field.name.replace(field.tracked, CONDITIONS))
                )
                found[text.name] = FighterState(text.name, field.fighter, CONDITIONS, Type.TEXT)
                self.add(field.name, field.tracked, text)
            else:
                found[field.name] = map_formulas(field, self.rewrite)
        return found

    def add(self, name: str, part: str, text: Name) -> None:
        """From now on, read the field `name` as this `part` of `text`."""
        self._fields[name] = unpacked(part, text)
        # The program's own test for a fighter with no conditions is that the slots add up to 0.
        total = reduce(partial(call, "+"), (unpacked(slot, text) for slot in SLOTS))
        self._quick_tests[call("=", total, 0)] = call("=", text, "")

    def rewrite(self, root: Node) -> Node:
        if self._fields.keys().isdisjoint(names(root)):
            return root
        return bottom_up(substitute(root, self._fields), self._quickened)

    def _quickened(self, node: Node, args: Sequence[Node]) -> Node:
        node = with_args(node, args)
        return self._quick_tests.get(node, node) if isinstance(node, Call) and node.function == "=" else node


def _after(side: str) -> str:
    return f":{side}.after.conditions"
