"""Compiles whether a row of the log counts, is refused or waits, and the words for each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from gmscreen.compiler import terms
from gmscreen.compiler.actions import ActionDef, one_of
from gmscreen.compiler.calculator_calls import CalculatorCall, CallRoll
from gmscreen.compiler.expressions import condition, text
from gmscreen.compiler.schema import FightKeys, NoteKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import EMPTY, NO, all_of, any_of, concatenate, first_of, if_else, negate
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Literal, Name, Node, Type, call, can_fail
from gmscreen.formula.tree import extent
from gmscreen.model.pack import LogDie, LogField
from gmscreen.model.program import PROBLEM, ROSTER_PROBLEM
from gmscreen.validation.cells import range_in_words

# A row with nothing but these is still empty.
_NOT_A_START = ("round", "void", "note")
_IN_ONE_CELL = 8
# The largest formula that `_only_if` may write.
_LONGEST, _DEEPEST, _MOST_TESTS = 4_000, 40, 30
# What holds in every row that counts.
COUNTING = {LogField.BEGUN: True, LogField.LIVE: True, LogField.COUNTS: True}

# A test, and the words for when it holds.
Reason = tuple[Node, Node]


class OutcomeCompiler:
    """Compiles a row's outcome. Call `admit`, `decide` and `describe` in that order.

    Args:
        scope: The row's names.
        cells: Its typed cells.
        columns: Each typed column's label, by name.
    """

    def __init__(self, scope: Scope, cells: Scope, columns: Mapping[str, str]) -> None:
        self._scope, self._builder, self._void = scope, scope.builder, cells["void"].node
        self._columns = columns
        typed = (cells[name].typed or NO for name in columns if name not in _NOT_A_START)
        self.begun = self._builder.pin(LogField.BEGUN, any_of(_said(Name(PROBLEM)), *typed), Type.YES_NO)

    def admit(self, who: Node, target: Node, mistakes: Sequence[Reason]) -> Node:
        """Return the guard of a row that is not void, and whose cells and fighters can be played.

        Args:
            who: The number of the fighter who acts.
            target: The number of the target, or 0.
            mistakes: The reasons to refuse the row that need nothing of its fighters' state.
        """
        reasons: list[Reason] = [(_said(Name(PROBLEM)), Name(PROBLEM)), *mistakes]
        for number in (who, target):
            problem, name = terms.item(ROSTER_PROBLEM, number), terms.fighter(number).node
            reasons.append((_said(problem), concatenate("mend ", name, " on the Roster. ", problem)))
        self._mistake = self._builder.pin(":mistake", first_of(reasons, EMPTY), Type.TEXT, self.begun)
        live = all_of(negate(self._void), call("=", self._mistake, ""))
        return self._builder.pin(LogField.LIVE, live, Type.YES_NO, self.begun)

    def decide(
        self,
        action: Node,
        actions: Sequence[ActionDef],
        keys: FightKeys,
        uses: Sequence[CalculatorCall],
        first: Sequence[Reason],
        last: Sequence[Reason],
    ) -> tuple[LogDie, ...]:
        """Add the fields that say whether an admitted row is refused, waits or counts. Returns its rolls.

        Args:
            action: The name of the row's action.
            actions: The fight's actions.
            keys: The pack's `fight`.
            uses: The row's calculator calls.
            first: The reasons to refuse it that come before the pack's own.
            last: Those that come after them.
        """
        scope, builder = self._scope, self._builder
        general = [
            it for name, its in keys.refuse.items() for it in self._reason(its, ("fight", "refuse", name))
        ]
        reasons = [*first, *self._tested_after(first, general)]
        own = self._refusal_by_action(action, actions, reasons)
        reasons += [(_said(own), own), *last]
        made = [(use, roll) for use in uses for roll in use.rolls_made()]
        bad = [found for _, roll in made for found in _bad_roll(roll, self._columns)]
        rolls = self._first(":refusal", [(all_of(needed, test), why) for needed, test, why in bad])
        # One test clears nearly every row of all of these.
        self._refusal = self._first(":refusal", reasons, self._only_if([test for _, test, _ in bad], rolls))
        waits = self._first(":waits", [self._waits(use, roll) for use, roll in made if roll.keys.by])
        theirs = [self._rolls_own(roll) for _, roll in made if roll.keys.by]
        self._wait = builder.pin(
            LogField.WAIT, if_else(any_of(*theirs), waits, EMPTY), Type.TEXT, scope.guard
        )
        # The same texts without that test, which reads even the rolls that an action ignores.
        self.refusal_texts = (self._first(":refusal", reasons), rolls, self._wait)
        clear = all_of(call("=", self._refusal, ""), call("=", self._wait, ""))
        counts = builder.pin(LogField.COUNTS, clear, Type.YES_NO, scope.guard)
        outcomes = [
            (counts, LogField.DONE),
            (self._void, LogField.VOID),
            (_said(concatenate(self._mistake, self._refusal)), LogField.REFUSED),
        ]
        outcome = first_of([(test, Literal(word)) for test, word in outcomes], Literal(LogField.WAITING))
        builder.pin(LogField.OUTCOME, outcome, Type.TEXT, self.begun)
        return tuple(self._die(roll, counts) for _, roll in made)

    def describe(self, words: Node) -> None:
        """Give the row its sentence: `words` if it counts, and otherwise why it does not."""
        if not hasattr(self, "_wait"):
            return
        ask = call("MID", self._wait, LogField.WAIT_COLUMN + 1, call("LEN", self._wait))
        cases: list[Reason] = [
            (Name(LogField.COUNTS), self._builder.step(":words", words, Type.TEXT, Name(LogField.COUNTS))),
            (self._void, Literal("Void: this row is ignored.")),
            (
                call("=", Name(LogField.OUTCOME), LogField.REFUSED),
                concatenate("Refused: ", self._mistake, self._refusal),
            ),
        ]
        self._builder.pin(LogField.RESULT, first_of(cases, ask), Type.TEXT, self.begun)

    def _refusal_by_action(
        self, action: Node, actions: Sequence[ActionDef], earlier: Sequence[Reason]
    ) -> Node:
        """The words of the first reason that holds under the `refuse` of the row's `action`.

        They matter only if none of the `earlier` reasons holds.
        """
        keys = {place: its for it in actions for its, place in it.items("refuse").values()}
        reasons = {place: self._reason(its, place) for place, its in keys.items()}
        # The actions that have the same reasons. Most rows have the default action, so it always comes first.
        alike: dict[tuple[Place, ...], list[str]] = {}
        for it in actions:
            own = {place for _, place in it.items("refuse").values()}
            if own or it is actions[0]:
                alike.setdefault(tuple(place for place in keys if place in own), []).append(it.name)
        cases = []
        for places, names in alike.items():
            applies = one_of(action, names)
            # Each test is guarded too, since it may fail in another action's row, as by dividing by 0.
            guarded = [(if_else(applies, test, NO), why) for place in places for test, why in reasons[place]]
            cases.append((applies, self._first(":refusal", self._tested_after(earlier, guarded))))
        return self._first(":refusal", cases)

    def _tested_after(self, earlier: Sequence[Reason], reasons: Sequence[Reason]) -> list[Reason]:
        """Return `reasons`, with each that can fail skipped if one before it, or an `earlier` one, holds.

        A pack may refuse an Amount of 0 and then divide by Amount, and the two may be in different cells.
        """
        found, before = [], [*earlier]
        for test, why in reasons:
            if can_fail(test) or can_fail(why):
                refusal = self._first(":refusal", before)
                before = [(_said(refusal), refusal)]
                test = if_else(_said(refusal), NO, test)
            found.append((test, why))
            before.append((test, why))
        return found

    def _reason(self, keys: NoteKeys, place: Place) -> list[Reason]:
        with self._scope.context.recovering(place):
            test = condition(self._scope, keys.condition, (*place, "if"))
            why = text(self._scope, keys.text, (*place, "text")).node
            return [(test, Literal("the rules do not allow this.") if why == EMPTY else why)]
        return []

    def _first(self, name: str, reasons: Sequence[Reason], rest: Node = EMPTY) -> Node:
        """The words of the first reason that holds, over as many cells as that takes."""
        for start in reversed(range(0, len(reasons), _IN_ONE_CELL)):
            some_of_them = first_of(list(reasons[start : start + _IN_ONE_CELL]), rest)
            rest = self._builder.step(name, some_of_them, Type.TEXT, self._scope.guard)
        return rest

    def _only_if(self, tests: Sequence[Node], words: Node) -> Node:
        """Skip `words` unless one of `tests` holds, if that shortcut still fits in a cell."""
        length, depth = extent(quick := if_else(any_of(*tests), words, EMPTY))
        if length > _LONGEST or depth > _DEEPEST or len(tests) > _MOST_TESTS:
            return words
        return self._builder.step(":refusal", quick, Type.TEXT, self._scope.guard)

    def _rolls_own(self, roll: CallRoll) -> Node:
        return self._scope.read(f"{roll.keys.by}.rolls_own").node

    def _waits(self, use: CalculatorCall, roll: CallRoll) -> Reason:
        by, theirs = roll.keys.by, self._rolls_own(roll)
        test = if_else(roll.needed, all_of(negate(roll.typed), theirs, roll.dice.has_dice()), NO)
        column = roll.keys.asks_for or roll.keys.column
        if column and column not in self._columns:
            raise self._scope.context.unknown((*roll.place, "asks_for"), "column", column, self._columns)
        place = list(self._columns).index(column) + 1 if column else 0
        return test, concatenate(
            f"{place:0{LogField.WAIT_COLUMN}}", self._scope[by].node, ": ", use.ask(roll)
        )

    def _die(self, roll: CallRoll, counts: Node) -> LogDie:
        dice, field = roll.dice, self._builder.field
        name = dice.scope.prefix + dice.name
        self._builder.wanted.add(roll.rolled.name)
        return LogDie(
            roll.keys.label or dice.entry.label,
            roll.keys.by,
            roll.keys.column,
            field(f"{name}:used", all_of(roll.needed, dice.has_dice()), Type.YES_NO, counts),
            field(f"{name}:given", roll.typed, Type.YES_NO),
            field(name, dice.scope[dice.name].node, Type.NUMBER),
            roll.rolled.name,
        )


def _said(words: Node) -> Node:
    return call("<>", words, "")


def _bad_roll(roll: CallRoll, columns: Mapping[str, str]) -> Iterator[tuple[Node, Node, Node]]:
    """Whether the roll is needed, whether it will not do, and the words for that."""
    entry = roll.dice.entry
    label = columns.get(roll.keys.column) or roll.keys.label or entry.label
    outside = any_of(call("<", roll.given, entry.low), call(">", roll.given, entry.high))
    yield (
        roll.needed,
        all_of(roll.typed, outside),
        concatenate(f"{label}: ", roll.given, f" will not do. Give {range_in_words(entry)}."),
    )
    for test, words in roll.dice.refusals():
        yield roll.needed, all_of(test, negate(roll.typed)), concatenate(f"{label}: ", words)
