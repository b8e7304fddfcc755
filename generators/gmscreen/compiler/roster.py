"""Compiles the roster: one fighter's columns and steps, and how other programs read them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from gmscreen.compiler import terms
from gmscreen.compiler.calculator_calls import CalculatorCall
from gmscreen.compiler.calculators import CalculatorDef
from gmscreen.compiler.context import CompileContext
from gmscreen.compiler.definitions import define_inputs, define_steps, line
from gmscreen.compiler.inputs import compile_entries
from gmscreen.compiler.schema import RosterKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import Term
from gmscreen.formula import Node, Type
from gmscreen.model.inputs import InputSpec
from gmscreen.model.pack import Cells, OutputSpec
from gmscreen.model.program import ROSTER
from gmscreen.validation.roster import LIKE, NAME, read_roster

# The names that a fighter's formulas have besides the pack's own.
FIGHTER_NAMES = ("me", "start", "round", "above", "was", "after")
_SHARED = (NAME, "side", LIKE, "in_fight", "rolls_own", "note")


class RosterCompiler:
    """Compiles the pack's roster, `keys`, on construction. Its `uses` may call the `calculators`."""

    def __init__(
        self, context: CompileContext, calculators: Mapping[str, CalculatorDef], keys: RosterKeys
    ) -> None:
        self._context, self._keys = context, keys
        taken = {*context.keys.rulings, *context.keys.steps, *FIGHTER_NAMES, "count"}
        for section in ("columns", "steps", "uses"):
            for name in getattr(keys, section):
                context.check_name((ROSTER, section, name), taken)
                taken.add(name)
        if missing := [name for name in _SHARED if name not in keys.columns and name not in context.failed]:
            raise context.fault((ROSTER, "columns"), f"every roster has `{missing[0]}`. Do not remove it.")
        entries = compile_entries(context, keys.columns, (ROSTER, "columns"), fighters=[LIKE])
        # These columns' names, or "" if the pack has removed one, or uses the name for something else.
        self.key_column, self.joins_column = (
            name if name in entries and context.source.is_default((ROSTER, "columns", name)) else ""
            for name in ("key", "joins")
        )
        self.columns: tuple[InputSpec, ...] = tuple(
            replace(entry, or_note=entry.name in (self.key_column, self.joins_column))
            for entry, _ in sorted(entries.values(), key=lambda item: item[1].last)
        )
        self.scope = scope = Scope(context, context.builder(), context.top, pinned=True)
        define_inputs(scope, entries, (ROSTER, "columns"))
        define_steps(scope, keys.steps, (ROSTER, "steps"))
        for name, use in keys.uses.items():
            with context.recovering(place := (ROSTER, "uses", name)):
                scope.define(name, place, CalculatorCall(scope, calculators, use, place, rolls=False).term)
        scope.check()
        self.steps: list[OutputSpec] = []
        for name, step in keys.steps.items():
            with context.recovering(place := (ROSTER, "steps", name)):
                self.steps += [] if step.hidden else [line(scope, name, step, place)]

    def view(self, reader: Scope, number: Node) -> Scope:
        """Return the columns and steps of fighter `number`, for the program of the scope `reader`."""
        members = reader.child(None)
        for name in self.scope:
            if name != LIKE and name not in self._keys.uses:
                members.define(name, (ROSTER,), partial(self._read, reader, name, number))
        return members

    def cell(self, name: str, node: Node, type: Type, number: Node) -> Node:
        """Add the formula `node` to the roster as `name`, and return its value for fighter `number`.

        `type` is the formula's type.
        """
        return terms.item(f"{ROSTER}:{self.scope.builder.field(name, node, type)}", number)

    def cast(self) -> tuple[Cells, ...]:
        """Read the starter roster."""
        if not self._keys.cast:
            return ()
        source = self._context.source
        path = source.locate_file(source.origin((ROSTER, "cast")), self._keys.cast)
        roster = read_roster(
            self.columns, self._context.tables, path, inherited=source.inherited((ROSTER, "cast"))
        )
        source.warnings += roster.warnings
        return roster.fighters

    def _read(self, reader: Scope, name: str, number: Node) -> Term:
        own = self.scope[name]
        held = self.cell(f"{name}:row", *own.stored, number)
        if own.domain == terms.DICE:
            term = replace(own, node=held, key=self.cell(f"{name}:code", own.key, Type.TEXT, number))
        else:
            term = reader.from_stored(own.domain, held)
        if own.typed is None:
            return term
        return replace(
            term, typed=self.cell(f"{name}:given", own.typed, Type.YES_NO, number), optional=own.optional
        )
