"""Declares a pack's inputs and steps in a scope, and compiles each when it is first read.

In each function, `keys` is the declaration as written, and `place` is where it is in the pack.
`scope` holds the names that can be read, and `context` is the compiler's shared state.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from gmscreen.compiler import terms
from gmscreen.compiler.context import CompileContext, label_of
from gmscreen.compiler.expressions import converted, formula, text
from gmscreen.compiler.schema import EntryKeys, ShapeKeys, StepKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import Domain, Term, plain
from gmscreen.errors import FormulaError
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Literal, Name
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import OutputSpec
from gmscreen.model.program import Input

Entries = Mapping[str, tuple[InputSpec, EntryKeys]]


def domain_of(context: CompileContext, keys: ShapeKeys, place: Place) -> Domain | None:
    """Return the domain that a step or a tracked field declares with `table`, `choices` or `type`, if any."""
    if keys.table:
        return Domain(InputKind.ROW, context.table((*place, "table"), keys.table).name)
    if keys.choices:
        return Domain(InputKind.CHOICE, choices=tuple(keys.choices))
    return keys.type and Domain(InputKind.NUMBER if keys.type == "whole" else InputKind(keys.type))


def when_blank(scope: Scope, entry: InputSpec, keys: EntryKeys, place: Place) -> Term:
    """Return what the input `entry` counts as when it is blank: its `blank` formula, or its default."""
    if keys.blank:
        return formula(scope, keys.blank, (*place, "blank"), Domain.of(entry))
    if entry.kind is InputKind.ROW and entry.default is not None:
        return scope.row(entry.table, Literal(entry.default), is_default=True)
    return converted(scope, plain(Literal(entry.when_blank), entry.kind.type), Domain.of(entry))


def define_inputs(scope: Scope, entries: Entries, place: Place) -> None:
    """Declare each of `entries`, the result of `compile_entries`, in `scope`."""
    for name, (entry, keys) in entries.items():
        scope.define(name, (*place, name), partial(_input, scope, entry, keys, (*place, name)))


def define_steps(scope: Scope, steps: Mapping[str, StepKeys], place: Place) -> None:
    """Declare each of `steps` in `scope`."""
    for name, keys in steps.items():
        scope.define(name, (*place, name), partial(step, scope, keys, (*place, name)))


def step(scope: Scope, keys: StepKeys, place: Place) -> Term:
    """Compile one step in `scope`, and give it a field."""
    name, domain = str(place[-1]), domain_of(scope.context, keys, place)
    if keys.formula and keys.text:
        raise FormulaError("this has both a `formula` and a `text`. Remove one.")
    if keys.text:
        term = converted(scope, text(scope, keys.text, (*place, "text")), domain or terms.TEXT)
    else:
        term = formula(scope, keys.formula, (*place, "formula"), domain)
    return scope.keep(name, term, label_of(name, keys.label))


def line(scope: Scope, name: str, keys: StepKeys, place: Place) -> OutputSpec:
    """Describe how the step `name` of the pinned `scope` is shown, and compile its `how` text."""
    how = ""
    if keys.how:
        words = text(scope, keys.how, (*place, "how"))
        how = scope.builder.field(f"{name}:how", words.node, words.type)
    return OutputSpec(
        name, label_of(name, keys.label), name, scope[name].type, keys.format, how, keys.group, keys.ours
    )


def _input(scope: Scope, entry: InputSpec, keys: EntryKeys, place: Place) -> Term:
    domain, builder = Domain.of(entry), scope.builder
    fallback, _ = when_blank(scope, entry, keys, place).stored
    field = Input(builder.fresh(f"{entry.name}:row") if domain.numbered else entry.name, entry, fallback)
    term = scope.from_stored(domain, builder.add(field))
    if scope.pinned and entry.kind is InputKind.ROW:
        builder.pin(entry.name, term.node, term.type, label=entry.label)
    if entry.kind is InputKind.DICE and isinstance(term.key, Name):
        builder.wanted.add(term.key.name)
    return replace(term, typed=Name(field.typed), optional=entry.default is None and not keys.blank)
