"""Runs a program's fields in many lanes: the counterpart of `engine.interpreter`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from gmscreen.dice.plain import code_of
from gmscreen.engine.interpreter import label_in_errors
from gmscreen.engine.vector.arrays import BOOL, Array, Vector
from gmscreen.engine.vector.constants import with_tests_folded
from gmscreen.engine.vector.evaluator import Lanes, VectorEvaluator
from gmscreen.engine.vector.rolls import VectorRoll
from gmscreen.engine.vector.state import LaneState
from gmscreen.errors import FormulaError
from gmscreen.formula import Literal, Type
from gmscreen.model.program import (
    ROLL_NUMBER,
    Field,
    FighterState,
    ParsedDice,
    PreviousRow,
    Roll,
    RowLookup,
    Step,
    reads,
)
from gmscreen.model.table import Table

# The round, which a run supplies from its state.
NOW = ":now"


class LaneError(FormulaError):
    """A formula has no answer in the state's lane number `lane`."""

    def __init__(self, message: str, lane: int) -> None:
        super().__init__(message)
        self.lane = lane


class _Run(Lanes):
    state: LaneState
    # Which of the state's lanes these are, and their seeds and roll numbers once a roll has asked.
    lanes: Array
    dice: tuple[Array, Array] | None = None


_Work: TypeAlias = Callable[[_Run], Vector]


class VectorProgram:
    """Compiled `fields`, whose inputs have been replaced by steps.

    A `FighterState` is read as it is stored, so the caller resets what lasts a round.

    Args:
        fields: The program.
        wanted: The names of the fields that a run gives.
        evaluator: Compiles their formulas.
        tables: The pack's tables, by name.
    """

    def __init__(
        self,
        fields: Sequence[Field],
        wanted: Collection[str],
        evaluator: VectorEvaluator,
        tables: Mapping[str, Table],
    ) -> None:
        self._evaluator, self._tables = evaluator, tables
        self._constants: dict[str, Vector] = {}
        # Each field, its work, whether it is yes or no, and the names that nothing reads after it.
        self._plan: list[tuple[Field, _Work, bool, list[str]]] = []
        read_later = {*wanted, ROLL_NUMBER}
        for field in reversed(with_tests_folded(fields, evaluator.columns)):
            if isinstance(field, Step) and isinstance(field.formula, Literal):
                self._constants[field.name] = field.formula.value
            else:
                last_read = [name for name in reads(field) if name not in read_later]
                read_later.update(last_read)
                self._plan.insert(0, (field, self._work(field), field.type is Type.YES_NO, last_read))

    def run(self, state: LaneState, lanes: Array, given: Mapping[str, Vector]) -> Lanes:
        """The wanted values in some `lanes` of `state`. `given` has the other names that they read.

        Raises a LaneError if a field has no answer in any of them.
        """
        run = _Run(len(lanes), {**self._constants, **given, NOW: state.round.take(lanes)})
        run.state, run.lanes = state, lanes
        for field, work, is_yes_no, last_read in self._plan:
            value = work(run)
            if is_yes_no and type(value) is np.ndarray:
                # A test that every lane answers alike lets later formulas skip whole branches.
                count = np.count_nonzero(value)
                value = bool(count) if count in (0, run.count) else value.astype(BOOL, copy=False)
            run[field.name] = value
            for name in last_read:
                # Its memory is used again while it is still in the processor's cache.
                run.pop(name, None)
            if run.error:
                raise LaneError(f"{label_in_errors(field)}: {run.error[1]}", int(lanes[run.error[0]]))
        return run

    def _work(self, field: Field) -> _Work:
        evaluator = self._evaluator
        match field:
            case Step():
                return evaluator.compile(field.formula)
            case RowLookup():
                row = evaluator.applied(self._tables[field.table].find, [evaluator.compile(field.key)], 0)
                return evaluator.branch(evaluator.compile(field.when), row, lambda _: 0)
            case ParsedDice():
                return evaluator.applied(lambda text: code_of(str(text)), [evaluator.compile(field.text)], "")
            case Roll():
                return _roll(VectorRoll(field, evaluator))
            case FighterState():
                whose = evaluator.compile(field.fighter)
                return lambda run: run.state.tracked[field.tracked].read(whose(run), run.lanes)
            case PreviousRow():
                return lambda run: run.state.above[field.of].read(0, run.lanes)
        raise TypeError(f"{field.name} is an input, which has to be replaced by a step")


def _roll(roll: VectorRoll) -> _Work:
    def work(run: _Run) -> Vector:
        state = run.state
        seed, number = run.dice = run.dice or (state.seed.take(run.lanes), state.roll.take(run.lanes))
        total, rolling = roll(run, seed, run.get(ROLL_NUMBER, number))
        if state.has_rolled is not None:
            state.has_rolled[run.lanes[rolling]] = True
        return total

    return work
