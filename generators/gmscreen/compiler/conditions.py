"""Conditions such as Stunned: how the log holds a fighter's, reads them, and inflicts and lifts them.

A fighter has `limits.CONDITIONS` slots, each a tracked number. A slot is 0, or else

    100,000,000 × the last round that it covers + 10,000 × the first + its row in the table + 1

A condition that is not in the table has row 0, and is called a reminder, since it has no effect. A slot
expires when its last round has passed, so nothing has to clear it. Its first round is kept so that it does
not apply to a forgotten action from an earlier round. The conditions' names are kept in a separate text
field, which is needed only to tell reminders apart.

`context` is the compiler's shared state: the pack as written, its tables, and the errors so far.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce

from gmscreen import limits
from gmscreen.compiler import terms
from gmscreen.compiler.added_names import CONDITION_TABLE
from gmscreen.compiler.context import CompileContext
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import (
    EMPTY,
    NO,
    YES,
    ZERO,
    Term,
    all_of,
    any_of,
    concatenate,
    first_of,
    if_else,
    plain,
)
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Call, Literal, Node, Type, call, simplify
from gmscreen.model.inputs import NEUTRAL, InputKind, InputSpec
from gmscreen.model.table import Table
from gmscreen.names import fold, nearest, quoted

SLOTS = tuple(f":condition_{number}" for number in range(1, limits.CONDITIONS + 1))
NAMES = ":condition_names"
# The rounds in which the fighter has used their turn: a bit for each of the first `_EXACT_ROUNDS`, and above
# those bits the highest later round. A late row in a later round than those counts as a second turn.
LAST_TURN = ":last_turn"
# Yes or no, in the log: the row inflicts or lifts a condition.
CHANGES = ":changes_condition"
# The columns of the table that every fight reads.
MODIFIER, LOSES_TURN, DAMAGE = "modifier", "loses_turn", "damage"

_FIRST, _LAST = 10_000, 100_000_000
# More would bring the quotient in `has_acted` close to the limit of Excel's MOD, 1.1E+12.
_EXACT_ROUNDS = 25
_UNTIL_LIFTED = 99_999
_NAME_LENGTH = 30


def condition_table(context: CompileContext) -> Table | None:
    """The table of conditions. None if the pack has removed it, or has another table under its name."""
    table = context.tables.get(CONDITION_TABLE)
    if table is None or table.banded:
        return None
    return table if any((e.name, e.kind) == (LOSES_TURN, InputKind.YES_NO) for e in table.columns) else None


def warn_of_misspellings(context: CompileContext, name: Node, place: Place) -> None:
    """Warn if the formula `name`, at `place`, can give a text that is nearly the name of a condition."""
    match name, condition_table(context):
        case Call("IF", (_, *branches)), _:
            for branch in branches:
                warn_of_misspellings(context, branch, place)
        case Literal(str(text)), Table() as table if text and not table.find(text):
            if meant := nearest(text, table.names):
                cause = f"{quoted(text)} is not in {table.title}, so it has no effect."
                context.source.warnings.append(
                    f"{context.source.where(place)}: {cause} Did you mean {quoted(meant)}?"
                )


def hidden_fields() -> Iterator[tuple[str, str, Type]]:
    """The name, label and type of each tracked field that conditions need."""
    for number, name in enumerate(SLOTS, 1):
        yield name, f"Condition {number}", Type.NUMBER
    yield NAMES, "Names of the conditions", Type.TEXT
    yield LAST_TURN, "Rounds with a turn", Type.NUMBER


class FighterConditions:
    """One fighter's conditions in one round.

    Args:
        scope: Where its steps go.
        field: Gives the fighter's tracked field of a name.
        round: The round.
    """

    def __init__(self, scope: Scope, field: Callable[[str], Node], round: Node) -> None:
        self._scope, self.field, self.round = scope, field, round
        self._table = condition_table(scope.context)

    def is_taken(self, slot: str) -> Node:
        """Whether a slot holds a condition that has not lapsed."""
        return call(">", self.field(slot), call("*", self.round, _LAST))

    def in_force(self, slot: str) -> Node:
        """Whether a slot holds a condition that has begun, and has not lapsed."""
        return if_else(self.is_taken(slot), call("<=", self.first_round(slot), self.round), NO)

    def first_round(self, slot: str) -> Node:
        """The round in which a slot's condition was inflicted."""
        return call("INT", call("/", call("MOD", self.field(slot), _LAST), _FIRST))

    def row(self, slot: str) -> Node:
        """The table's row in a slot that is in force, or 0 for a reminder."""
        return call("-", call("MOD", self.field(slot), _FIRST), 1)

    def name(self, slot: str) -> Node:
        """The name of the condition in `slot`, which is one of `SLOTS`."""
        return call(
            "TRIM", call("MID", self.field(NAMES), _NAME_LENGTH * SLOTS.index(slot) + 1, _NAME_LENGTH)
        )

    def has_acted(self) -> Node:
        """Whether they have used their turn in this round."""
        turns = self.field(LAST_TURN)
        exact = call(">=", call("MOD", turns, call("^", 2, self.round)), self._bit())
        acted = if_else(self._is_early(), exact, call(">=", turns, call("*", self.round, 2**_EXACT_ROUNDS)))
        return self._scope.keep(":has_acted", plain(acted, Type.YES_NO)).node

    def with_turn(self) -> Node:
        """The new value of the field LAST_TURN, once the fighter has used their turn in this round."""
        turns = self.field(LAST_TURN)
        later = call("+", call("*", self.round, 2**_EXACT_ROUNDS), call("MOD", turns, 2**_EXACT_ROUNDS))
        return if_else(
            self.has_acted(), turns, if_else(self._is_early(), call("+", turns, self._bit()), later)
        )

    def total(self, column: str, type: Type) -> Node:
        """Combine the table's `column` over all their conditions: the sum of numbers, or whether any is yes.

        A column that is missing, or is not of this `type`, gives 0 or no.
        """
        if (entry := self._entry(column, type)) is None:
            return Literal(NEUTRAL[type])
        cells = [self._cell(entry, slot) for slot in SLOTS]
        return self._if_any(any_of(*cells) if type is Type.YES_NO else _sum(cells), type)

    def names_with(self, column: str, type: Type) -> Node:
        """The names of their conditions that have something in the table's `column`, with commas between.

        A column that is missing, or is not of this `type`, gives empty text.
        """
        if (entry := self._entry(column, type)) is None:
            return EMPTY
        return self._listed(partial(self._is_set, entry), self.name)

    def term(self) -> Term:
        """What formulas read as `conditions`: "Stunned 2, Prone". A dot leads to each column's total."""
        members = self._scope.child(None)
        for entry in self._table.columns[1:] if self._table else ():
            members.define(entry.name, (), partial(self._column, entry))
        return Term(self._listed(self.in_force, self._described), Type.TEXT, terms.TEXT, members=members)

    def has(self) -> Term:
        """What formulas read as `has`. A dot leads to a yes or no for each row of the table."""
        members = self._scope.child(None)
        for name in self._table.names if self._table else ():
            for spelling in (name.lower().replace(" ", "_").replace("-", "_"), fold(name)):
                members.define(spelling, (), partial(self._has, name))
        return terms.namespace(members)

    def _is_early(self) -> Node:
        return call("<=", self.round, _EXACT_ROUNDS)

    def _bit(self) -> Node:
        return call("^", 2, call("-", self.round, 1))

    def _has(self, name: str) -> Term:
        row = self._scope.row(CONDITION_TABLE, Literal(name), is_default=True).key
        held = any_of(*(all_of(self.in_force(slot), call("=", self.row(slot), row)) for slot in SLOTS))
        found = self._if_any(all_of(call(">", row, 0), held), Type.YES_NO)
        return self._scope.keep(f"has.{fold(name)}", plain(found, Type.YES_NO))

    def _column(self, entry: InputSpec) -> Term:
        type = entry.kind.type
        if type is Type.TEXT:
            node = self._listed(partial(self._is_set, entry), partial(self._cell, entry))
        else:
            node = self.total(entry.name, type)
        return self._scope.keep(f"conditions.{entry.name}", plain(node, type))

    def _entry(self, column: str, type: Type) -> InputSpec | None:
        columns = self._table.columns if self._table else ()
        return next((entry for entry in columns if entry.name == column and entry.kind.type is type), None)

    def _cell(self, entry: InputSpec, slot: str) -> Node:
        neutral = Literal(NEUTRAL[entry.kind.type])
        cell = terms.item(f"{CONDITION_TABLE}:{entry.name}", self.row(slot))
        if entry.when_blank != neutral.value:
            # Row 0 gives a column's default, but a reminder has no effect.
            cell = if_else(call(">", self.row(slot), 0), cell, neutral)
        return if_else(self.in_force(slot), cell, neutral)

    def _described(self, slot: str) -> Node:
        last = call("INT", call("/", self.field(slot), _LAST))
        left = call("+", call("-", last, self.round), if_else(self.has_acted(), ZERO, Literal(1)))
        counted = if_else(call(">", left, 0), concatenate(" ", left), Literal(" (ends)"))
        return concatenate(self.name(slot), if_else(call("=", last, _UNTIL_LIFTED), EMPTY, counted))

    def _is_set(self, entry: InputSpec, slot: str) -> Node:
        cell, type = self._cell(entry, slot), entry.kind.type
        return cell if type is Type.YES_NO else call("<>", cell, NEUTRAL[type])

    def _listed(self, test: Callable[[str], Node], words: Callable[[str], Node]) -> Node:
        """The words for each slot that passes a test, with commas between."""
        parts = concatenate(*(if_else(test(slot), concatenate(", ", words(slot)), EMPTY) for slot in SLOTS))
        return self._if_any(call("MID", parts, 3, 9_999), Type.TEXT)

    def _if_any(self, value: Node, type: Type) -> Node:
        """Wrap a formula in a quick test, which skips it for a fighter who has never had a condition."""
        none = call("=", _sum([self.field(slot) for slot in SLOTS]), 0)
        return if_else(none, Literal(NEUTRAL[type]), value)


class ConditionChange:
    """The condition that a row inflicts or lifts, if it does either.

    Args:
        scope: The row's scope, with a guard that holds when it does.
        bearer: The conditions of the fighter on whom it acts, from before the row.
        name: The condition's name.
        lifts: Whether it is lifted.
        rounds: How many of the bearer's turns it covers, or 0 if it lasts until it is lifted.
        is_their_turn: Whether this row uses the bearer's turn, which then is not one of those covered.
    """

    def __init__(
        self,
        scope: Scope,
        bearer: FighterConditions,
        name: Node,
        lifts: Node,
        rounds: Node,
        is_their_turn: Node,
    ) -> None:
        def kept(part: str, node: Node, type: Type = Type.NUMBER) -> Node:
            return scope.builder.step(f"condition:{part}", node, type, scope.guard)

        self._table, self.guard, self._lifts = condition_table(scope.context), scope.guard, lifts
        self._name = name = kept("name", name, Type.TEXT)
        self._row = scope.row(CONDITION_TABLE, name).key if self._table else ZERO
        short = call("TRIM", call("LEFT", name, _NAME_LENGTH))

        def holds_it(slot: str) -> Node:
            same = if_else(call("=", self._row, 0), call("=", bearer.name(slot), short), YES)
            return if_else(bearer.is_taken(slot), all_of(call("=", bearer.row(slot), self._row), same), NO)

        free = if_else(lifts, ZERO, _first_slot(lambda slot: terms.negate(bearer.is_taken(slot))))
        slot = kept("slot", _first_slot(holds_it, free))
        self._slot = scope.builder.guarded(slot, Type.NUMBER, scope.guard)
        has_acted = any_of(bearer.has_acted(), is_their_turn)
        last = _sum([bearer.round, call("INT", rounds), if_else(has_acted, ZERO, Literal(-1))])
        last = if_else(call("<", rounds, 1), Literal(_UNTIL_LIFTED), call("MIN", last, _UNTIL_LIFTED))
        # A condition that is inflicted again has been in force since the first time.
        since = [
            (all_of(call("=", slot, number), bearer.is_taken(its)), bearer.first_round(its))
            for number, its in enumerate(SLOTS, 1)
        ]
        first = call("MIN", bearer.round, first_of(since, bearer.round))
        parts = [call("*", last, _LAST), call("*", first, _FIRST), self._row, Literal(1)]
        self._value = kept("value", if_else(lifts, ZERO, _sum(parts)))

    def after(self, field: str, old: Node, is_bearer: Node) -> Node:
        """The new value of the hidden tracked `field`, which was `old`. It changes only if `is_bearer`."""
        if field in SLOTS:
            return if_else(all_of(call("=", self._slot, SLOTS.index(field) + 1), is_bearer), self._value, old)
        start, end = call("*", call("-", self._slot, 1), _NAME_LENGTH), call("*", self._slot, _NAME_LENGTH)
        written = concatenate(
            call("LEFT", concatenate(old, " " * _NAME_LENGTH * len(SLOTS)), start),
            call("LEFT", concatenate(self._name, " " * _NAME_LENGTH), _NAME_LENGTH),
            call("MID", old, call("+", end, 1), _NAME_LENGTH * len(SLOTS)),
        )
        return if_else(all_of(call(">", self._slot, 0), is_bearer), written, old)

    def refusal(self, bearer: Node) -> tuple[Node, Node]:
        """When the row is refused, and the words for it. `bearer` is the fighter's name."""
        lacks = concatenate(bearer, " has no condition called ", self._name, " to lift.")
        full = concatenate(bearer, f" has {len(SLOTS)} conditions, which is the most. Lift one first.")
        return all_of(self.guard, call("=", self._slot, 0)), if_else(self._lifts, lacks, full)

    def note(self) -> Node:
        """Words, with a space before them, for a condition that is only a reminder."""
        cause = f"It is not in {self._table.title}, so it" if self._table else "It"
        is_reminder = all_of(call("=", self._row, 0), terms.negate(self._lifts))
        words = Literal(f" {cause} is a reminder, with no effect.")
        return if_else(self.guard, if_else(is_reminder, words, EMPTY), EMPTY)


def _first_slot(test: Callable[[str], Node], otherwise: Node = ZERO) -> Node:
    """The number of the first slot that passes a `test`, or else `otherwise`."""
    return first_of([(test(slot), Literal(number)) for number, slot in enumerate(SLOTS, 1)], otherwise)


def _sum(numbers: list[Node]) -> Node:
    return simplify(reduce(partial(call, "+"), numbers))
