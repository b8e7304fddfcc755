"""Compiles each of a pack's charts into a program of its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gmscreen.compiler import terms
from gmscreen.compiler.calculators import CalculatorDef
from gmscreen.compiler.chart_calls import ChartCall
from gmscreen.compiler.context import AlreadyReported, CompileContext, label_of
from gmscreen.compiler.default_charts import default_charts
from gmscreen.compiler.definitions import define_inputs, define_steps
from gmscreen.compiler.expressions import formula, text
from gmscreen.compiler.fighters import FighterScopes, TrackedDef
from gmscreen.compiler.inputs import compile_entries
from gmscreen.compiler.roster import RosterCompiler
from gmscreen.compiler.schema import ChartKeys, FightKeys, SpanKeys
from gmscreen.compiler.schema_base import Case
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import Domain, Term, plain
from gmscreen.errors import FormulaError
from gmscreen.files.values import to_number
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Literal, Name, Node, Type, call
from gmscreen.model.charts import ACROSS, BY, FIRST_FIGHTER, FIRST_FOE, Chart, ChartRange, Charts, Series
from gmscreen.model.inputs import InputKind
from gmscreen.model.pack import Calculator, LogField
from gmscreen.model.program import Input, PreviousRow, Program, Roll, reads
from gmscreen.model.slicing import dependents

_MOST_CHARTS, _MOST_SERIES = 12, 12


@dataclass(frozen=True)
class FighterContext:
    """The parts of the compiled fight that a chart needs in order to read fighters."""

    roster: RosterCompiler
    tracks: dict[str, TrackedDef]
    keys: FightKeys


def compile_charts(
    context: CompileContext,
    designs: Mapping[str, CalculatorDef],
    sheets: Mapping[str, Calculator],
    cast: FighterContext | None,
) -> Charts | None:
    """Compile the charts of the pack in `context`, or default ones.

    `designs` are all of the calculators as written, and `sheets` the compiled ones that have a sheet. `cast`
    gives access to the fighters, if the pack has any. Returns None if there are no charts, or the pack has
    faults.
    """
    if context.source.faults and not context.keys.charts:
        return None
    declared, charts = context.keys.charts or default_charts(sheets.values()), []
    if len(declared) > _MOST_CHARTS:
        context.fault(("charts",), f"a pack has at most {_MOST_CHARTS} charts. Remove some.")
    if not context.source.faults:
        for name, keys in declared.items():
            context.check_name(place := ("charts", name), field=False)
            with context.recovering(place):
                charts.append(_Compiler(context, keys, place).chart(designs, sheets, cast))
    return Charts(tuple(charts)) if charts else None


class _Compiler:
    def __init__(self, context: CompileContext, keys: ChartKeys, place: Place) -> None:
        self._context, self._keys, self._place = context, keys, place
        self._scope = Scope(context, context.builder(), context.top)
        self._means: dict[str, str] = {}
        # The fields that are shown, and where each was written.
        self._shown: dict[str, Place] = {}

    def chart(
        self,
        designs: Mapping[str, CalculatorDef],
        sheets: Mapping[str, Calculator],
        cast: FighterContext | None,
    ) -> Chart:
        context, keys, place, scope = self._context, self._keys, self._place, self._scope
        known, name = len(context.source.faults), str(place[-1])
        self._check_names()
        entries = compile_entries(context, keys.inputs, (*place, "inputs"), fighters=None)
        if cast:
            round = scope.builder.shared(PreviousRow("above:round", LogField.ROUND, 1, Type.NUMBER))
            FighterScopes(scope, cast.roster, cast.tracks, cast.keys, round)
        elif any(entry.kind is InputKind.FIGHTER for entry, _ in entries.values()):
            raise context.fault((*place, "inputs"), "this pack has no fighters. Give it a `fight`.")
        define_inputs(scope, entries, (*place, "inputs"))
        define_steps(scope, keys.steps, (*place, "steps"))
        for key, span, point in (("across", keys.across, ACROSS), ("by", keys.by, BY)):
            if span:
                scope.define(span.name, (*place, key), partial(self._variable, span, point, (*place, key)))
        uses = []
        for use, its in keys.uses.items():
            uses.append(ChartCall(scope, designs, sheets, its, (*place, "uses", use)))
            scope.bind(use, uses[-1].term)
        for series in keys.series:
            scope.define(series, (*place, "series", series), partial(self._value, series))
        scope.check()
        for made in uses:
            made.check()
        if len(context.source.faults) > known:
            raise AlreadyReported
        chart = Chart(
            name,
            keys.kind,
            keys.stacked,
            keys.unit,
            keys.format,
            Program(()),
            tuple(entry for entry, _ in entries.values()),
            tuple(dict.fromkeys(made.sheet.name for made in uses if made.sheet)),
            self._span("across", keys.across),
            self._span("by", keys.by) if keys.by else None,
            tuple(self._series(series) for series, its in keys.series.items() if not its.hidden),
            self._means,
            title=self._words(keys.title or _named(name), (*place, "title")),
            about=self._words(keys.about, (*place, "about")),
            best=self._formula(keys.best, "best", terms.NUMBER),
            mark=self._formula(keys.mark, "mark", terms.YES_NO),
            marked=keys.marked,
        )
        return self._finished(chart, _with_default_fighters(scope.builder.finish()))

    def _check_names(self) -> None:
        context, keys = self._context, self._keys
        taken = {*context.keys.rulings, *context.keys.steps} if context.keys.charts else set()
        named: list[Place] = [
            (key, span.name) for key, span in (("across", keys.across), ("by", keys.by)) if span
        ]
        named += [(key, name) for key in ("inputs", "steps", "uses", "series") for name in getattr(keys, key)]
        for key, name in named:
            context.check_name((*self._place, key, name), taken)
            taken.add(str(name))

    def _variable(self, keys: SpanKeys, point: str, place: Place) -> Term:
        if bool(keys.values) == bool(keys.start):
            raise FormulaError("give either `values`, or `from` and `points`.")
        if keys.start:
            start = formula(self._scope, keys.start, (*place, "from"), terms.NUMBER).node
            node = call("+", start, call("*", Name(point), to_number(keys.step) or 0))
            return self._scope.keep(keys.name, plain(node, Type.NUMBER))
        numbers = [number for value in keys.values if (number := to_number(value)) is not None]
        place_in_list = call("+", Name(point), 1)
        if len(numbers) == len(keys.values):
            return self._scope.keep(keys.name, plain(call("CHOOSE", place_in_list, *numbers), Type.NUMBER))
        domain = Domain(InputKind.CHOICE, choices=tuple(keys.values))
        return self._scope.keep(
            keys.name, Term(call("CHOOSE", place_in_list, *keys.values), Type.TEXT, domain)
        )

    def _value(self, name: str) -> Term:
        keys, place, scope = self._keys.series[name], (*self._place, "series", name), self._scope
        if bool(keys.mean) == bool(keys.formula):
            raise FormulaError("give either a `mean` or a `formula`.")
        if keys.formula:
            return scope.keep(name, formula(scope, keys.formula, (*place, "formula"), terms.NUMBER))
        node = formula(scope, keys.mean, (*place, "mean"), terms.NUMBER).node
        self._means[f"{name}:mean"] = scope.builder.pin(
            scope.builder.fresh(f"{name}:each"), node, Type.NUMBER
        ).name
        return plain(Name(f"{name}:mean"), Type.NUMBER)

    def _span(self, key: str, keys: SpanKeys) -> ChartRange:
        term = self._scope[keys.name]
        field = self._show(term.node, term.type, (*self._place, key))
        return ChartRange(label_of(keys.name, keys.label), len(keys.values) or keys.points, field)

    def _series(self, name: str) -> Series:
        place = (*self._place, "series", name)
        label = self._words(self._keys.series[name].label or _named(name), (*place, "label"))
        value = self._show(self._scope[name].node, Type.NUMBER, place)
        return Series(label, value, repeated=False, drawn=self._keys.series[name].drawn)

    def _words(self, cases: Sequence[Case], place: Place) -> str:
        return self._show(text(self._scope, cases, place).node, Type.TEXT, place) if cases else ""

    def _formula(self, cases: Sequence[Case], key: str, domain: Domain) -> str:
        place = (*self._place, key)
        return (
            self._show(formula(self._scope, cases, place, domain).node, domain.kind.type, place)
            if cases
            else ""
        )

    def _show(self, node: Node, type: Type, place: Place) -> str:
        field = self._scope.builder.field(f"{place[-1]}:shown", node, type)
        self._shown[field] = place
        return field

    def _finished(self, chart: Chart, program: Program) -> Chart:
        rolls = [field.name for field in program.fields if isinstance(field, Roll)]
        for field in dependents(program.fields, rolls):
            if field.name in self._shown:
                cure = "Put that part in the `mean` of a series, and read the series."
                raise self._context.fault(self._shown[field.name], f"this depends on the dice. {cure}")
        varying = _dependents_of(program, chart.means, BY)
        series = tuple(
            replace(it, repeated=not varying.isdisjoint((it.label, it.value))) for it in chart.series
        )
        count = sum(chart.by.points if chart.by and it.repeated else 1 for it in series)
        if not 0 < count <= _MOST_SERIES:
            raise FormulaError(f"this shows {count} series. Show from 1 to {_MOST_SERIES}.")
        if not any(it.drawn for it in series):
            raise FormulaError("no series is drawn. Take `drawn: no` off one.")
        if chart.best in varying:
            raise self._context.fault(
                self._shown[chart.best], "the best is found along `across`. Do not read `by`."
            )
        return replace(chart, program=program, series=tuple(sorted(series, key=lambda it: not it.drawn)))


def _named(name: str) -> list[Case]:
    return [Case.model_validate({"then": label_of(name, "")})]


def _dependents_of(program: Program, means: Mapping[str, str], source: str) -> set[str]:
    """The names whose values depend on `source`."""
    reached = {source}
    for field in program.fields:
        if not reached.isdisjoint(reads(field)):
            reached |= {field.name, *(mean for mean, of in means.items() if of == field.name)}
    return reached


def _with_default_fighters(program: Program) -> Program:
    """Make blank fighter inputs default to the first fighter and a foe, so that a new chart is not empty."""
    fields, stand_in = [], FIRST_FIGHTER
    for field in program.fields:
        if (
            isinstance(field, Input)
            and field.entry.kind is InputKind.FIGHTER
            and field.fallback == Literal(0)
        ):
            field, stand_in = replace(field, fallback=Name(stand_in)), FIRST_FOE
        fields.append(field)
    return Program(tuple(fields))
