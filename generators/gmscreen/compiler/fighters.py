"""A fighter at one moment of a fight: their tracked fields, the status that follows, and their roster row.

`context` is the compiler's shared state, and `keys` is the pack's `fight` as written.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gmscreen.compiler import conditions, terms
from gmscreen.compiler.context import CompileContext, label_of
from gmscreen.compiler.definitions import define_steps, domain_of, step
from gmscreen.compiler.expressions import formula
from gmscreen.compiler.roster import FIGHTER_NAMES, RosterCompiler
from gmscreen.compiler.schema import FightKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.shipped_defaults import or_else
from gmscreen.compiler.terms import Domain, Term, plain
from gmscreen.errors import FormulaError
from gmscreen.formula import Literal, Node, Type, call, simplify
from gmscreen.model.inputs import NEUTRAL
from gmscreen.model.program import ROSTER, ROSTER_KEY, FighterState, PreviousRow

DEAD = "dead"


@dataclass(frozen=True)
class TrackedDef:
    """A tracked field. `first` is the roster's field that it starts as."""

    name: str
    label: str
    domain: Domain
    type: Type
    first: str
    per_round: bool = False
    shown_as: tuple[tuple[str, str], ...] = ()


def compile_tracked(
    context: CompileContext, roster: RosterCompiler, keys: FightKeys
) -> dict[str, TrackedDef]:
    """Return the pack's tracked fields by name, and after them the hidden ones that hold conditions.

    The formulas for their first values are added to the program of `roster`.
    """
    tracked, scope = {}, roster.scope.child(roster.scope)
    scope.bind("start", terms.namespace(roster.scope))
    for name in keys.status:
        context.check_name(("fight", "status", name), [*FIGHTER_NAMES, *keys.tracked, "name"])
    for name, its in keys.tracked.items():
        context.check_name(place := ("fight", "tracked", name), [*FIGHTER_NAMES, "name"])
        with context.compiling(place):
            first = formula(scope, its.first, (*place, "first"), domain_of(context, its, place))
            if first.domain == terms.DICE:
                raise FormulaError("dice cannot be tracked. Track the table's row that holds them.")
            node, type = first.stored
            field = scope.builder.field(f"{name}:first", node, type)
            spelt = ((choice, its.spellings.get(choice.lower())) for choice in first.domain.choices)
            shown_as = tuple((choice, names[0]) for choice, names in spelt if names)
            tracked[name] = TrackedDef(
                name, label_of(name, its.label), first.domain, type, field, its.lasts == "round", shown_as
            )
    for name, label, type in conditions.hidden_fields():
        field = scope.builder.field(f"{name}:first", Literal(NEUTRAL[type]), type)
        tracked[name] = TrackedDef(name, label, terms.PLAIN[type], type, field)
    return tracked


def remembered(context: CompileContext, keys: FightKeys, name: str) -> Domain:
    """Return what kind of value the step `name` of the fight's `remember` holds."""
    return domain_of(context, keys.remember[name], ("fight", "remember", name)) or terms.NUMBER


class FighterScopes:
    """Makes the fighters of one program: the log's, the status's or a chart's.

    Args:
        base: The program's scope. From now on, a dot after a fighter in it leads to one of these.
        roster: The compiled roster.
        tracked: The tracked fields.
        keys: The pack's `fight`.
        round: The round, by which what lasts a round and conditions lapse.
        latest: Another round for conditions: the highest so far, below the end of the log.
    """

    def __init__(
        self,
        base: Scope,
        roster: RosterCompiler,
        tracked: dict[str, TrackedDef],
        keys: FightKeys,
        round: Node,
        latest: Node | None = None,
    ):
        self.base, self.roster, self.tracked, self.keys = base, roster, tracked, keys
        self.round, self.latest = round, latest or round
        self._as_left: dict[Node, FighterView] = {}
        base.fighters = lambda number: self.as_left(number).names
        self.above = base.child(None)
        for name in keys.remember:
            self.above.define(name, ("fight", "remember", name), partial(self._above, name))

    def as_left(self, number: Node, prefix: str = "other.") -> FighterView:
        """Fighter `number` as the rows above left them. `prefix` starts the names of their fields."""
        number = self.base.builder.step(f"{prefix}number", number, Type.NUMBER, self.base.guard)
        if number not in self._as_left:
            self._as_left[number] = FighterView(self, number, prefix, partial(self._state, number, prefix))
        return self._as_left[number]

    def is_free(self, name: str) -> bool:
        """Whether a fighter's formulas have nothing of the pack's own under this name."""
        used = (self.roster.scope, self.keys.status, self.tracked, self.base.context.top)
        return not any(name in names for names in used)

    def _state(self, number: Node, prefix: str, name: str) -> Term:
        field = self.tracked[name]
        state = FighterState(prefix + name, number, name, field.type, self.round if field.per_round else None)
        return self.base.from_stored(field.domain, self.base.builder.shared(state))

    def _above(self, name: str) -> Term:
        domain = remembered(self.base.context, self.keys, name)
        type = Type.NUMBER if domain.numbered else domain.kind.type
        field = PreviousRow(f"above.{name}", f"remember.{name}", NEUTRAL[type], type)
        return self.base.from_stored(domain, self.base.builder.shared(field))


class FighterView:
    """One fighter at one moment, such as before a row or after it.

    Args:
        fighters: The program's fighters.
        number: Which fighter this is.
        prefix: What the names of their fields in the program start with.
        value: Gives the value of a tracked field at this moment. It is asked once for each that is read.
        guard: Holds wherever this moment matters. By default, the program's.
    """

    def __init__(
        self,
        fighters: FighterScopes,
        number: Node,
        prefix: str,
        value: Callable[[str], Term],
        guard: Node | None = None,
    ) -> None:
        self._fighters, self.number = fighters, number
        # The tracked fields as the log holds them.
        self.fields = fighters.base.child(None, prefix, guard)
        for name in fighters.tracked:
            self.fields.define(name, ("fight", "tracked", name), partial(value, name))
        self.conditions = conditions.FighterConditions(
            self.fields, lambda name: self.fields[name].node, fighters.latest
        )
        # What formulas read of the fighter. Their `modifier` includes those of their conditions.
        self.names = self._scope(own_modifier=False)
        # The same with only their own `modifier`, so that a condition's never becomes part of it.
        self.own_names = self._scope(own_modifier=True)

    def link(self, name: str, other: FighterView) -> None:
        """Let formulas reach the same fighter at an `other` moment by `name`, as in `who.after`."""
        self.names.bind(name, other.term())
        self.own_names.bind(name, other.term(conditions.MODIFIER))

    def names_for(self, field: str) -> Scope:
        """What is read by a formula that gives a new value for the tracked field `field`."""
        return self.own_names if field == conditions.MODIFIER else self.names

    def term(self, field: str = "") -> Term:
        """The fighter as a value. `field` is as for `names_for`."""
        return terms.fighter(self.number, self.names_for(field))

    def dead(self) -> Node:
        """Whether they are dead. Never, if the pack's `dead` is not a yes or no."""
        known = DEAD in self.names and self.names[DEAD].type is Type.YES_NO
        return self.names[DEAD].node if known else terms.NO

    def _scope(self, *, own_modifier: bool) -> Scope:
        fighters, context, keys = self._fighters, self.fields.context, self._fighters.keys
        scope = self.fields.child(context.top)
        start = fighters.roster.view(scope, self.number)
        for name in start:
            scope.define(name, (ROSTER,), partial(start.__getitem__, name))
        if fighters.roster.key_column:
            scope.bind(fighters.roster.key_column, plain(terms.item(ROSTER_KEY, self.number), Type.TEXT))
        define_steps(scope, keys.status, ("fight", "status"))
        if DEAD in keys.status:
            place = ("fight", "status", DEAD)
            dead, never = partial(step, scope, keys.status[DEAD], place), plain(terms.NO, Type.YES_NO)
            scope.define(DEAD, place, partial(or_else, context, place, dead, lambda: never))
        for name in filter(fighters.tracked.__contains__, keys.tracked):
            scope.define(name, ("fight", "tracked", name), partial(self.fields.__getitem__, name))
        if conditions.MODIFIER in fighters.tracked and not own_modifier:
            scope.define(conditions.MODIFIER, ("fight", "tracked", conditions.MODIFIER), self._modifier)
        for name, make in (("conditions", self.conditions.term), ("has", self.conditions.has)):
            if fighters.is_free(name):
                scope.define(name, (), make)
        scope.bind("me", terms.fighter(self.number, scope))
        scope.bind("start", terms.namespace(start))
        scope.bind("above", terms.namespace(fighters.above))
        scope.bind("round", plain(fighters.round, Type.NUMBER))
        return scope

    def _modifier(self) -> Term:
        own = self.fields[conditions.MODIFIER]
        if own.type is not Type.NUMBER or own.domain.numbered:
            return own
        total = simplify(call("+", own.node, self.conditions.total(conditions.MODIFIER, Type.NUMBER)))
        return self.fields.keep("modifier:with_conditions", plain(total, Type.NUMBER))
