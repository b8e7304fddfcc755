"""Runs a program for every way that its dice can fall, all at once.

The joint distribution is a table with a row for each outcome, and its chance. A roll multiplies the rows. A
step is evaluated once for each distinct set of values that it reads, by the same function as in a single run.
Before each roll, the columns that nothing more will read are dropped, and equal rows are merged. So a D100
that is read only through its level of success goes on as five rows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from math import fsum
from operator import mul
from typing import Any, TypeAlias

from gmscreen.engine.distributions import Distribution, distribution
from gmscreen.engine.distributions import TooManyOutcomes as TooManyOutcomes
from gmscreen.engine.interpreter import Run, Values, plan
from gmscreen.engine.rolls import DiceResolver, TooManyDice
from gmscreen.errors import DiceError, FormulaError
from gmscreen.formula import compile_node
from gmscreen.model.program import Field, Program, Roll, reads

MOST_WAYS = 1_000_000


@dataclass(frozen=True, slots=True)
class CompiledField:
    """A field, ready to run. A roll's `run` gives its Distribution."""

    name: str
    label: str
    reads: tuple[str, ...]
    run: Run


@dataclass(frozen=True, slots=True)
class Stage:
    """A roll, and every step that can follow before the next. It needs only the columns in `needs`."""

    needs: frozenset[str]
    roll: CompiledField | None
    steps: tuple[CompiledField, ...]


class JointDistribution:
    """The table. A field that is the same in every row is in `values`, and any other in `columns`."""

    def __init__(self, values: Values, rows: int = 1) -> None:
        self.values = dict(values)
        self.columns: dict[str, list[Any]] = {}
        self.chances: list[float] = [1.0] * rows
        # How many cells have been filled: a measure of time that is the same on every machine.
        self.effort = 0

    def __getitem__(self, name: str) -> list[Any]:
        return self.columns.get(name) or [self.values[name]] * len(self.chances)

    def __setitem__(self, name: str, column: list[Any]) -> None:
        if column.count(column[0]) == len(column):
            self.values[name] = column[0]
        else:
            self.columns[name] = column

    def mean(self, name: str) -> float:
        """The expected value of the field `name`."""
        column = self.columns.get(name)
        return float(self.values[name]) if column is None else fsum(map(mul, column, self.chances))

    def count(self, stage: Stage) -> None:
        """Run a stage for every way that its roll can fall."""
        if stage.roll:
            self._merge_rows(stage.needs)
            self._multiply(stage.roll)
        self._run_steps(stage.steps)

    def draw(self, stage: Stage, pick: Picker) -> None:
        """Run a stage with one sample of its roll in each row, which `pick` draws."""
        if stage.roll:
            keys, distributions = self._evaluate(stage.roll)
            drawn = {key: iter(pick(distributions[key], count)) for key, count in Counter(keys).items()}
            self[stage.roll.name] = [next(drawn[key]) for key in keys]
        self._run_steps(stage.steps)

    def _run_steps(self, steps: Iterable[CompiledField]) -> None:
        for step in steps:
            keys, answers = self._evaluate(step)
            if len(different := set(answers.values())) == 1:
                self.values[step.name] = different.pop()
            else:
                self.columns[step.name] = [*map(answers.__getitem__, keys)]

    def _evaluate(self, work: CompiledField) -> tuple[list[Any], dict[Any, Any]]:
        """The key of each row, which is the values that `work` reads there, and its result for each key."""
        values, columns, run = self.values, self.columns, work.run
        varying = [name for name in work.reads if name in columns]
        keys: list[Any]
        answers = {}
        try:
            if not varying:
                return [None] * len(self.chances), {None: run(values)}
            self.effort += len(self.chances)
            if len(varying) == 1:
                keys = columns[only := varying[0]]
                for key in dict.fromkeys(keys):
                    values[only] = key
                    answers[key] = run(values)
            else:
                keys = [*zip(*map(columns.__getitem__, varying), strict=True)]
                for key in dict.fromkeys(keys):
                    values.update(zip(varying, key))  # noqa: B905
                    answers[key] = run(values)
        except (FormulaError, DiceError) as error:
            raise FormulaError(f"{work.label}, for one way that the dice can fall: {error}") from None
        return keys, answers

    def _merge_rows(self, needs: frozenset[str]) -> None:
        kept = [name for name in self.columns if name in needs]
        if len(kept) == len(self.columns):
            return
        joined: dict[tuple[Any, ...], float] = {}
        rows = zip(*map(self.columns.__getitem__, kept), strict=True) if kept else repeat(())
        for row, chance in zip(rows, self.chances, strict=False):
            joined[row] = joined.get(row, 0.0) + chance
        self.columns = dict(zip(kept, map(list, zip(*joined, strict=True)), strict=True))
        self.chances = [*joined.values()]

    def _multiply(self, roll: CompiledField) -> None:
        keys, answers = self._evaluate(roll)
        distributions: list[Distribution] = [*map(answers.__getitem__, keys)]
        widths = [len(it.totals) for it in distributions]
        if (ways := sum(widths)) > MOST_WAYS:
            raise TooManyOutcomes
        if ways > len(distributions):
            self.effort += ways
            for name, column in self.columns.items():
                self.columns[name] = [*chain.from_iterable(map(repeat, column, widths))]
            self.chances = [
                before * chance
                for before, it in zip(self.chances, distributions, strict=True)
                for chance in it.chances
            ]
        self[roll.name] = [total for it in distributions for total in it.totals]


# Draws so many samples from a distribution.
Picker: TypeAlias = Callable[[Distribution, int], Iterable[int]]


def stages(fields: Sequence[Field], kept: Iterable[str] = ()) -> list[Stage]:
    """Group `fields` into stages, each step as early as it can be. `kept` names what is read at the end."""
    rolls: list[CompiledField | None] = [None]
    steps: list[list[CompiledField]] = [[]]
    stage_of: dict[str, int] = {}
    runs = {field.name: run for field, run in plan(Program(tuple(f for f in fields if type(f) is not Roll)))}
    for field in fields:
        read, label = tuple(reads(field)), getattr(field, "label", "") or field.name
        if isinstance(field, Roll):
            stage_of[field.name] = len(rolls)
            rolls.append(CompiledField(field.name, label, read, _distribution_of(field)))
            steps.append([])
        else:
            stage_of[field.name] = max((stage_of.get(name, 0) for name in read), default=0)
            steps[stage_of[field.name]].append(CompiledField(field.name, label, read, runs[field.name]))
    needs, found = frozenset(kept), []
    for roll, after in zip(reversed(rolls), reversed(steps), strict=True):
        needs = needs.union(roll.reads if roll else (), *(step.reads for step in after))
        found.append(Stage(needs, roll, tuple(after)))
    return found[::-1]


_NO_ROLL = Distribution((0,), (1.0,))


def _distribution_of(field: Roll) -> Run:
    when, resolve = compile_node(field.when), DiceResolver(field.dice)

    def run(values: Values) -> Distribution:
        try:
            return distribution(resolve(values)) if when(values) else _NO_ROLL
        except TooManyDice:
            raise TooManyOutcomes from None

    return run
