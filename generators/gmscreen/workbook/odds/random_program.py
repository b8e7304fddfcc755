"""A program as the odds see it: no die is typed, and each field knows the rolls on which it depends."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from gmscreen.formula import Call, Literal, Name, Node, Type, call, names, simplify, substitute
from gmscreen.formula.functions import evident_type
from gmscreen.model.pack import CompiledPack
from gmscreen.model.program import Field, ParsedDice, Program, Roll, RowLookup, Step, reads
from gmscreen.workbook.odds.methods import OddsMethod, method_for
from gmscreen.workbook.odds.possible_values import PossibleValues

# A roll whose dice other dice choose is split into at most this many rolls.
_MOST_BRANCHES = 12


class RandomProgram:
    """A program in which no die is typed, and the rolls on which each of its `fields` depends.

    `outer` has the fields outside the program that it reads, other than the settings of `pack`.
    """

    def __init__(self, fields: Sequence[Field], pack: CompiledPack, outer: Mapping[str, Field]) -> None:
        self.fields: dict[str, Field] = {}
        self.reads: dict[str, list[str]] = {}
        self.tables = pack.tables
        self._possible = PossibleValues(pack, ChainMap(self.fields, dict(outer)))
        self._methods: dict[str, OddsMethod] = {}
        self._rolls: dict[str, frozenset[str]] = {}
        # Rolls whose dice depend on other rolls in a way that cells cannot enumerate.
        self.dependent_rolls: set[str] = set()
        for field in fields:
            for part in self._split_into_branches(field) or [field]:
                self._add(part)
        self.whole = Program(tuple(self.fields.values()))

    def rolls_of(self, name: str) -> frozenset[str]:
        """The names of the rolls on which the field `name` depends."""
        return self._rolls.get(name, frozenset())

    def rolls(self, node: Node) -> frozenset[str]:
        """The names of the rolls on which the formula `node` depends."""
        return frozenset().union(*map(self.rolls_of, names(node)))

    def dependencies(self, node: Node, stops: frozenset[str] = frozenset()) -> list[Field]:
        """The fields that `node` reads and that depend on dice, in order, without going past `stops`."""
        needed, found = set(names(node)), []
        for field in reversed(self.fields.values()):
            if field.name in needed and self._rolls[field.name]:
                needed.update(() if field.name in stops else self.reads[field.name])
                found.append(field)
        return found[::-1]

    def method(self, roll: Roll) -> OddsMethod:
        """How the sheet gets the distribution of `roll`."""
        if roll.name not in self._methods:
            self._methods[roll.name] = method_for(roll.dice, self._possible)
        return self._methods[roll.name]

    def _add(self, field: Field) -> None:
        own = frozenset({field.name} if isinstance(field, Roll) else ())
        self.reads[field.name] = reads(field)
        self._rolls[field.name] = own.union(*map(self.rolls_of, self.reads[field.name]))
        self.fields[field.name] = field
        if own and self._rolls[field.name] != own:
            self.dependent_rolls.add(field.name)

    def _split_into_branches(self, field: Field) -> list[Field]:
        """Split a roll or lookup that other dice choose, as in IF(critical, "2d6", "1d6"), by branch.

        Those dice then decide only which branch counts. Returns the new fields, if it can be split.
        """
        made: list[Field] = []

        def add(part: Field) -> Name:
            if len(made) >= 2 * _MOST_BRANCHES:
                raise LookupError
            made.append(replace(part, name=f"{field.name}:{len(made) + 1}"))
            return Name(made[-1].name)

        def branches(node: Node, leaf: Callable[[Node], Node]) -> Node:
            """`node` as a choice among formulas that read no die, each passed through `leaf`."""
            if not self.rolls(node):
                return leaf(node)
            match self.fields[node.name] if isinstance(node, Name) else node:
                case Call("IF" | "CHOOSE" as function, (test, *options)) if self.rolls(test):
                    return Call(function, (test, *(branches(option, leaf) for option in options)))
                case Step(type=Type.YES_NO):
                    return call("IF", node, leaf(Literal(True)), leaf(Literal(False)))
                case Call() if evident_type(node) is Type.YES_NO:
                    return call("IF", node, leaf(Literal(True)), leaf(Literal(False)))
                case Step(formula=inner):
                    return branches(inner, leaf)
                case ParsedDice(text=inner):
                    return branches(inner, lambda text: leaf(add(ParsedDice("", text))))
                case Call(function, args):
                    return each_of(args, lambda fixed: leaf(simplify(Call(function, tuple(fixed)))))
            raise LookupError

        def each_of(nodes: Sequence[Node], leaf: Callable[[list[Node]], Node]) -> Node:
            if not nodes:
                return leaf([])
            return branches(nodes[0], lambda first: each_of(nodes[1:], lambda rest: leaf([first, *rest])))

        try:
            if isinstance(field, RowLookup) and self.rolls(field.key):
                choice = branches(field.key, lambda key: add(replace(field, key=key)))
            elif isinstance(field, Roll):
                dice, arguments = field.dice.parameterized()
                if not any(map(self.rolls, arguments.values())):
                    return [replace(field, dice=replace(field.dice, text=Literal("")))]

                def roll_with(fixed: list[Node]) -> Node:
                    given = dict(zip(arguments, fixed, strict=True))
                    return add(replace(field, dice=dice.changed(lambda it: simplify(substitute(it, given)))))

                choice = each_of([*arguments.values()], roll_with)
            else:
                return []
        except LookupError:
            return []
        return [*made, Step(field.name, choice, Type.NUMBER)]
