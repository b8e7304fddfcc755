"""Records what a row of the log passes to each calculator, so that its working can be shown again."""

from __future__ import annotations

from collections.abc import Sequence

from gmscreen.compiler.builder import ProgramBuilder
from gmscreen.compiler.calculator_calls import CalculatorCall
from gmscreen.compiler.terms import YES, negate
from gmscreen.formula import Node, Type
from gmscreen.model.pack import LogCall, LogDie, PassedValue
from gmscreen.model.program import Program
from gmscreen.model.slicing import dependencies


def compile_call_inputs(
    builder: ProgramBuilder, calls: Sequence[CalculatorCall], dice: Sequence[LogDie]
) -> tuple[tuple[LogCall, ...], Program]:
    """Describe each of the row's `calls`, and return the program that works out what they are given.

    `builder` is the row's. This changes what it keeps, so finish the log's own program first. The program
    also makes those of the row's `dice` that belong to no call.
    """
    builder.wanted = set()
    described = tuple(_describe(builder, call) for call in calls)
    builder.wanted |= {die.roll for die in dice} - {roll for it in described for roll in it.rolls.values()}
    return described, Program(tuple(dependencies(builder.so_far(), builder.wanted)))


def _describe(builder: ProgramBuilder, call: CalculatorCall) -> LogCall:
    scope = call.inner

    def passed(name: str, given: Node) -> PassedValue:
        node, type = scope[name].stored
        value = builder.field(f"{scope.prefix}{name}:passed", node, type, scope.guard)
        return PassedValue(name, value, builder.field(f"{value}:is_passed", given, Type.YES_NO))

    rolls = {roll.dice.name: roll.rolled.name for roll in call.rolls_made()}
    given = {roll.dice.name: negate(roll.is_seeded) for roll in call.rolls_made()}
    dice = [passed(name, given.get(name, YES)) for name in call.design.keys.dice]
    inputs = [passed(name, scope[name].typed or YES) for name in call.design.inputs if name in call.passed]
    needed = {
        roll.dice.name: builder.field(f"{roll.rolled.name}:needed", roll.needed, Type.YES_NO)
        for roll in call.rolls_made()
    }
    when = builder.field(f"{scope.prefix}made", scope.guard, Type.YES_NO)
    return LogCall(call.name, call.design.name, when, tuple(inputs), tuple(dice), rolls, needed)
