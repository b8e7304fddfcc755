"""Compiles the new values of tracked fields: those that an action sets, and those that `adjust` gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gmscreen.compiler import terms
from gmscreen.compiler.actions import TARGET, WHO, ActionDef
from gmscreen.compiler.calculator_calls import CalculatorCall
from gmscreen.compiler.calculators import CalculatorDef
from gmscreen.compiler.conditions import MODIFIER
from gmscreen.compiler.definitions import define_steps
from gmscreen.compiler.expressions import condition, formula, text
from gmscreen.compiler.fighters import FighterScopes, FighterView
from gmscreen.compiler.schema_base import Case
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import EMPTY, NO, YES, ZERO, Term, if_else, plain
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Literal, Node, Type


def new_value(
    fighters: FighterScopes, row: Scope, sides: Mapping[str, FighterView], cases: Sequence[Case], place: Place
) -> Term:
    """Compile a formula for the tracked field that the last key of `place` names.

    Args:
        fighters: The log's fighters.
        row: The names that the formula reads.
        sides: The fighters that `row` has as `who` and `target`.
        cases: The formula.
        place: Where it was written.
    """
    name = str(place[-1])
    if name == MODIFIER:
        # Hide conditions' modifiers, from steps too. Otherwise they would stay after the condition ends.
        outer, row = row, row.child(row)
        define_steps(row, fighters.keys.steps, ("fight", "steps"))
        for side, fighter in sides.items():
            row.bind(side, replace(fighter.term(name), typed=outer.read(side).typed))
    return formula(row, cases, place, fighters.tracked[name].domain)


def settled(fighters: FighterScopes, fighter: FighterView, prefix: str) -> FighterView:
    """Return `fighter`, one of the program's `fighters`, after the fight's `settle`.

    `prefix` starts the names of the new fields.
    """

    def value(name: str) -> Term:
        if name not in fighters.keys.settle:
            return fighter.fields[name]
        cases, domain = fighters.keys.settle[name], fighters.tracked[name].domain
        return after.fields.keep(
            name, formula(fighter.names_for(name), cases, ("fight", "settle", name), domain)
        )

    after = FighterView(fighters, fighter.number, prefix, value, fighter.fields.guard)
    return after


class Adjustment:
    """A run of the pack's `adjust` action on one fighter, as if the row were theirs.

    That is how `harm`, `heal` and a condition's damage work in any game.

    Args:
        row: The row's names, with the prefix of this run and a guard that holds when it is made.
        fighters: The log's fighters.
        calculators: The pack's calculators, which `adjust` may use.
        adjust: The action.
        fighter: Whom it acts on, as they are before it.
        amount: The damage, or healing if negative.
        passed: The steps that keep the values that they have in `row`. The others are worked out afresh.
    """

    def __init__(
        self,
        row: Scope,
        fighters: FighterScopes,
        calculators: Mapping[str, CalculatorDef],
        adjust: ActionDef,
        fighter: FighterView,
        amount: Node,
        passed: Sequence[str] = (),
    ) -> None:
        self.guard, self._adjust, self._fighters = row.guard, adjust, fighters
        self._scope = scope = row.child(row)
        # A pack may have turned `adjust` to act on the Target.
        side = TARGET if adjust.get("needs_target")[0] and adjust.items(TARGET) else WHO
        self._changes = adjust.items(side)
        before = FighterView(fighters, fighter.number, row.prefix, fighter.fields.__getitem__, row.guard)
        self._sides = {WHO: before, side: before}
        self.changed = FighterView(fighters, fighter.number, f"{row.prefix}next.", self._value, row.guard)
        self.after = settled(fighters, self.changed, f"{row.prefix}after.")
        before.link("was", before)
        before.link("after", self.after)
        scope.bind(TARGET, replace(terms.fighter(ZERO), typed=NO))
        for name in self._sides:
            scope.bind(name, replace(before.term(), typed=YES))
        scope.bind("action", replace(row.read("action"), node=Literal(adjust.name)))
        scope.bind("turn", plain(NO, Type.YES_NO))
        scope.define(
            "amount", (), lambda: replace(scope.keep("amount", plain(amount, Type.NUMBER)), typed=YES)
        )
        own_steps = {name: keys for name, keys in fighters.keys.steps.items() if name not in passed}
        define_steps(scope, own_steps, ("fight", "steps"))
        for name, keys in fighters.keys.uses.items():
            place = ("fight", "uses", name)
            scope.define(name, place, CalculatorCall(scope, calculators, keys, place, rolls=True).term)

    def refusals(self) -> list[tuple[Node, Node]]:
        """When `adjust` refuses this run, and the words for each reason."""
        return [
            (
                if_else(self.guard, condition(self._scope, keys.condition, (*place, "if")), NO),
                text(self._scope, keys.text, (*place, "text")).node,
            )
            for keys, place in self._adjust.items("refuse").values()
        ]

    def words(self) -> Node:
        """What `adjust` says of this run, such as "Chief takes 6 damage."."""
        cases, place = self._adjust.get("say")
        words = text(self._scope, cases, place).node if cases else EMPTY
        return self._scope.keep("say", plain(words, Type.TEXT)).node

    def _value(self, name: str) -> Term:
        if name not in self._changes:
            return self._sides[WHO].fields[name]
        term = new_value(self._fighters, self._scope, self._sides, *self._changes[name])
        return self.changed.fields.keep(name, term)
