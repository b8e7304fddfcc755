"""Compiles a call of a calculator (a `use`) into the log or the roster, from the same steps as its sheet."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeAlias

from gmscreen.compiler import terms
from gmscreen.compiler.calculators import CalculatorDef
from gmscreen.compiler.definitions import when_blank
from gmscreen.compiler.expressions import choose, condition, formula, text
from gmscreen.compiler.rolls import RollCompiler
from gmscreen.compiler.schema import UsedDieKeys, UseKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import NO, YES, ZERO, Domain, Term, all_of, negate
from gmscreen.errors import FormulaError
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Name, Node, Type

# As `RowInputs.shared_roll`.
Share: TypeAlias = Callable[[str, Node, Callable[[], Node]], tuple[Node, Node]]


@dataclass(frozen=True)
class CallRoll:
    """One roll of a call. Its formulas read the fields of the row's program."""

    dice: RollCompiler
    keys: UsedDieKeys
    place: Place
    needed: Node
    typed: Node
    given: Node
    # The Roll field, and whether its total is the one in play.
    rolled: Name
    is_seeded: Node


def _half_typed(keys: UsedDieKeys) -> str:
    """The warning for a roll that has only one of `typed` and `given`, and no `from` to supply the other."""
    if keys.column or bool(keys.typed) == bool(keys.given):
        return ""
    if keys.given:
        return "`given` is never used. Add `typed`, a yes-or-no formula for when the roll has been typed."
    return "a typed roll counts as 0. Add `given`, a formula for the number that was rolled."


class CalculatorCall:
    """One entry of `uses`. Its steps are compiled when they are first read.

    Args:
        outer: The names of the row, or of the roster.
        calculators: The pack's calculators.
        keys: The entry.
        place: Where it was written.
        rolls: Whether dice may be rolled here.
        share: Finds a shared roll in the row that this one repeats.
    """

    def __init__(
        self,
        outer: Scope,
        calculators: Mapping[str, CalculatorDef],
        keys: UseKeys,
        place: Place,
        *,
        rolls: bool,
        share: Share | None = None,
    ):
        context = outer.context
        if keys.calculator not in calculators:
            raise context.unknown((*place, "calculator"), "calculator", keys.calculator, calculators)
        self._outer, self._keys, self._place, self._rolls = outer, keys, place, rolls
        self._design = design = calculators[keys.calculator]
        self._share = share
        self._made: dict[str, CallRoll] = {}
        known = [*design.keys.inputs, *design.keys.dice]
        for name in keys.inputs:
            if name not in known:
                context.unknown((*place, "inputs", name), f"input of {design.name}", name, known)
        for name in keys.dice:
            if name not in design.keys.dice:
                context.unknown((*place, "dice", name), f"die of {design.name}", name, design.keys.dice)
            elif mistake := _half_typed(keys.dice[name]):
                context.source.warnings.append(f"{context.source.where((*place, 'dice', name))}: {mistake}")

    @property
    def name(self) -> str:
        """Its key under `uses`."""
        return str(self._place[-1])

    @property
    def design(self) -> CalculatorDef:
        """The calculator that is called."""
        return self._design

    @property
    def passed(self) -> list[str]:
        """The inputs and dice to which the call gives a value."""
        return list(self._keys.inputs)

    @cached_property
    def inner(self) -> Scope:
        """The calculator's own names."""
        outer, design, name = self._outer, self._design, self._place[-1]
        guard = outer.guard
        if self._keys.when:
            when = condition(outer, self._keys.when, (*self._place, "when"))
            guard = outer.builder.pin(outer.builder.fresh(f"{name}:when"), when, Type.YES_NO, outer.guard)
        scope = outer.child(outer.context.top, f"{name}.", guard)
        # The arguments are compiled in the row's scope, and calculated only when the call is made.
        self._given = outer.child(outer, f"{name}.", guard)
        for field in design.inputs:
            scope.define(field, (*self._place, "inputs", field), partial(self._input, scope, field))
        for field, dice in design.dice(scope).items():
            scope.define(field, (*self._place, "dice", field), partial(self._die, dice))
        design.define_working(scope)
        return scope

    def term(self) -> Term:
        """The call as the row reads it. Where `when` is no, each of its values is 0, no or empty text."""
        members = self._outer.child(None)
        for name in self.inner:
            members.define(name, self._place, partial(self._guarded, name))
        return terms.namespace(members)

    def check(self) -> None:
        """Compile every input that is passed, so that errors are found even in those that nothing reads."""
        for name in self._keys.inputs:
            if name in self.inner:
                with self._outer.context.recovering(self._place):
                    self.inner[name]

    def rolls_made(self) -> list[CallRoll]:
        """The rolls that the call may make: its dice, except those that are given as inputs."""
        for name in self._design.keys.dice:
            self.inner[name]
        return [self._made[name] for name in self._design.keys.dice if name in self._made]

    def ask(self, roll: CallRoll) -> Node:
        """What to tell the player who is to make `roll`."""
        place = (*roll.place, "ask")
        return text(self._given, roll.keys.ask, place).node if roll.keys.ask else roll.dice.ask()

    def _guarded(self, name: str) -> Term:
        term, builder, guard = self.inner[name], self._outer.builder, self.inner.guard
        if term.domain.numbered:
            return self._outer.from_stored(term.domain, builder.guarded(term.key, Type.NUMBER, guard))
        return replace(term, node=builder.guarded(term.node, term.type, guard))

    def _handed(self, name: str, domain: Domain) -> Term:
        return formula(self._given, self._keys.inputs[name], (*self._place, "inputs", name), domain)

    def _input(self, scope: Scope, name: str) -> Term:
        entry, keys = self._design.inputs[name]
        default = partial(when_blank, scope, entry, keys, (*self._design.place, "inputs", name))
        typed: Node = YES
        if name not in self._keys.inputs:
            term, typed = default(), NO
        elif (term := self._handed(name, Domain.of(entry))).optional and term.typed is not None:
            typed = term.typed
            term = choose(scope, [(typed, term)], default())
        return replace(scope.keep(name, term, entry.label), typed=typed)

    def _die(self, dice: RollCompiler) -> Term:
        if dice.name in self._keys.inputs:
            return dice.in_play(YES, self._handed(dice.name, terms.NUMBER).node, ZERO)
        if not self._rolls:
            raise FormulaError(f"nothing is rolled here. Give {dice.name} a value under `inputs`.")
        scope, keys = dice.scope, self._keys.dice.get(dice.name, UsedDieKeys())
        place, name = (*self._place, "dice", dice.name), scope.prefix + dice.name
        typed, given = self._physical(keys, place)
        needed = condition(self._given, keys.needed, (*place, "needed")) if keys.needed else dice.needed()
        needed = scope.builder.step(f"{name}:needed", needed, Type.YES_NO, scope.guard)
        needed = scope.builder.guarded(needed, Type.YES_NO, scope.guard)
        if keys.shared and self._share:
            repeats, earlier = self._share(name, needed, lambda: scope[dice.name].node)
            typed, given = terms.any_of(typed, repeats), terms.if_else(typed, given, earlier)
        fits = negate(terms.any_of(*(test for test, _ in dice.refusals())))
        when = scope.builder.step(
            f"{name}:seeded", all_of(needed, negate(typed), fits), Type.YES_NO, scope.guard
        )
        rolled, total = dice.add_roll(when, terms.if_else(scope.guard, fits, NO))
        self._made[dice.name] = CallRoll(dice, keys, place, needed, typed, given, rolled, when)
        return dice.in_play(typed, given, total)

    def _physical(self, keys: UsedDieKeys, place: Place) -> tuple[Node, Node]:
        """Formulas for whether the roll was typed in the row, and for the number that was typed."""
        typed: Node = NO
        given: Node = ZERO
        if keys.column:
            column = self._given.read(keys.column)
            if column.typed is None or column.type is not Type.NUMBER or "." in keys.column:
                raise FormulaError(
                    f"{keys.column} is not a column of numbers in the log. Name one in `from`."
                )
            typed, given = column.typed, column.node
        if keys.typed:
            typed = condition(self._given, keys.typed, (*place, "typed"))
        if keys.given:
            given = formula(self._given, keys.given, (*place, "given"), terms.NUMBER).node
        return typed, given
