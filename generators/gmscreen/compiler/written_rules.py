"""Keeps a pack's steps as they were written, so that the workbook can show them that way.

The compiler expands each call of a function in place. Here the steps of a calculator are compiled once
more, with each call left as the name of a step of its own.

In each function, `context` holds the pack as written.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from gmscreen.compiler import terms
from gmscreen.compiler.context import CompileContext, label_of
from gmscreen.compiler.definitions import domain_of
from gmscreen.compiler.expressions import formula, text
from gmscreen.compiler.schema import CalculatorKeys, FunctionKeys, StepKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import Term
from gmscreen.defined_names import begins_like_r1c1
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Call, Literal, Name, names, simplify, to_excel, to_text
from gmscreen.model.program import Step
from gmscreen.model.written_rules import RuleText, WrittenSteps
from gmscreen.names import quoted


def written_steps(scope: Scope, keys: CalculatorKeys, place: Place) -> WrittenSteps:
    """The steps of the calculator `keys`, which stands at `place` and has been compiled in `scope`."""
    context = scope.context
    if context.source.faults:
        return WrittenSteps()
    naming, expansions, steps = _CallNamingScope(scope), context.expansions, []
    for name, step in keys.steps.items():
        # These calls were counted against the limit when the step was first compiled.
        context.expansions, here, compiled = 0, (*place, "steps", name), scope[name]
        if compiled.domain.numbered or compiled.domain == terms.DICE:
            continue
        with context.recovering(here):
            if step.text:
                term = text(naming, step.text, (*here, "text"))
            else:
                term = formula(naming, step.formula, (*here, "formula"), domain_of(context, step, here))
            if not naming.calls.keys().isdisjoint(names(term.node)):
                steps.append(Step(name, simplify(term.node), term.type, label_of(name, step.label)))
    context.expansions = expansions
    return WrittenSteps(tuple(naming.calls.values()), tuple(steps), tuple(_step_texts(keys.steps)))


def shared_rules(context: CompileContext) -> tuple[RuleText, ...]:
    """The steps and the functions at the top of the pack, which every calculator can use."""
    functions = (
        RuleText(f"{name}({', '.join(keys.of)})", label_of(name, ""), _as_written(keys))
        for name, keys in context.keys.functions.items()
    )
    return (*_step_texts(context.keys.steps), *functions)


def name_warnings(context: CompileContext) -> Iterator[str]:
    """A warning for each name that the workbook must respell, because it begins like `r2` or `c1_`."""
    keys = context.keys
    places: list[Place] = [
        (section, name) for section in ("rulings", "steps") for name in getattr(keys, section)
    ]
    for name, calculator in keys.calculators.items():
        if not calculator.hidden:
            places.append(("calculators", name))
            for section in ("inputs", "dice", "steps"):
                places += [("calculators", name, section, field) for field in getattr(calculator, section)]
    for place in places:
        if begins_like_r1c1(name := str(place[-1])):
            yield (
                f"{context.source.where(place)}: Excel may refuse a name that begins as {quoted(name)} does, "
                f"so the workbook writes _{name}. To avoid that, rename it."
            )


class _CallNamingScope(Scope):
    """Reads the names of `parent`, and gathers each call of a function in `calls`."""

    def __init__(self, parent: Scope) -> None:
        super().__init__(parent.context, parent.builder, parent)
        self.calls: dict[str, Step] = {}

    def call_result(self, call: Call, term: Term) -> Term:
        if term.domain.numbered or term.domain == terms.DICE or isinstance(term.node, Literal):
            return term
        name = wanted = ".".join([call.function.lower(), *_argument_words(call)])
        number = 1
        while name in self.calls and self.calls[name].formula != term.node:
            number += 1
            name = f"{wanted}_{number}"
        self.calls[name] = Step(name, term.node, term.type, _call_label(call))
        return Term(Name(name), term.type, term.domain)


def _argument_words(call: Call) -> list[str]:
    """Words for the arguments: the text of a constant, or else the first two names in it."""
    words: list[str] = []
    for arg in call.args:
        words += [to_text(arg.value).lower()] if isinstance(arg, Literal) else names(arg)[:2]
    # A name with a dot in it is never one of the pack's own.
    return [word for word in words if word] or ["value"]


def _call_label(call: Call) -> str:
    return f"{call.function.lower()}({', '.join(to_excel(arg, str) for arg in call.args)})"


def _step_texts(steps: Mapping[str, StepKeys]) -> Iterator[RuleText]:
    for name, keys in steps.items():
        rule = _as_written(keys) + (f"\nwhich picks a row of {keys.table}" if keys.table else "")
        yield RuleText(name, label_of(name, keys.label), rule)


def _as_written(keys: StepKeys | FunctionKeys) -> str:
    lines = []
    for case in keys.text or keys.formula:
        value = " ".join((case.then or "").split())
        value = f"“{value}”" if keys.text else value
        if case.condition is not None:
            lines.append(f"if {' '.join(case.condition.split())}: {value}")
        else:
            lines.append(f"otherwise: {value}" if lines else value)
    return "\n".join(lines)
