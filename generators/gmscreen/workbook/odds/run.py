"""Writes one run of a program to the odds worksheet, reusing any cell that an earlier run has in common."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from gmscreen.errors import FormulaError
from gmscreen.formula import Literal, Name, Node, can_fail, compile_node, names, to_excel
from gmscreen.model.program import Field, FighterState, PreviousRow, Program, Step
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.emitter import Emitter
from gmscreen.workbook.helper_cells import HelperCells
from gmscreen.workbook.odds.random_program import RandomProgram
from gmscreen.workbook.odds.worksheet import OddsWorksheet
from gmscreen.xlsx import Binding, Range, formula

T = TypeVar("T")

NO_ANSWER = "No odds: the rules fail"
_PLAIN = (bool, int, float, str)


def shape_of(*nodes: Node) -> tuple[str, list[str]]:
    """A text that is the same for formulas that differ only in their names, and those names in order."""
    read = dict.fromkeys(name for node in nodes for name in names(node))
    places = {name: f"_{number}" for number, name in enumerate(read)}
    return "\n".join(to_excel(node, places.__getitem__) for node in nodes), [*places]


class FieldEmitter(Emitter):
    """An emitter for one field at a time, whose names `find` binds."""

    def __init__(
        self, context: BuildContext, helpers: HelperCells, program: Program, find: Callable[[str], Binding]
    ) -> None:
        super().__init__(context, helpers, program)
        self._find = find

    def bind(self, name: str) -> Binding:
        return self._find(name)

    def earlier(self, field: FighterState | PreviousRow) -> Binding:
        assert self.context.at_end is not None
        return self.context.at_end(self, field)

    def content(self, field: Field) -> Binding:
        """The formula for the value of `field`."""
        return self._content(field)


class ProgramRun:
    """One run of `program`, with the cells `given` for some of its names.

    No cell of a run ever holds an error. While `problem` has a message, each is 0 and does no work. A value
    that cannot be computed is 0 too, and registers a *failure*: a test, and the message to show instead.
    """

    def __init__(
        self, context: BuildContext, program: RandomProgram, problem: Binding, given: Mapping[str, Binding]
    ) -> None:
        self.context, self.program, self.problem = context, program, problem
        self.worksheet = OddsWorksheet.of(context)
        # For names that are means of other fields: how to lay each out.
        self.means: dict[str, Callable[[], Binding]] = {}
        self._given = given
        self._known: dict[Hashable, Any] = {}
        self._failures: dict[Binding, str] = {}

    def bind(self, name: str) -> Binding:
        """The cell or value for a `name` that depends on no die."""
        if name in self._given:
            return self._given[name]
        if name not in self.program.fields and name not in self.means:
            return self.context.shared[name]
        return self._cached(self._known, name, self.means.get(name) or partial(self._single, name))

    def or_failure(self, value: Callable[[], Binding]) -> Binding:
        """A formula for `value`, or else the message of the first of its failures whose test holds."""
        self._failures = {}
        found, tests = value(), dict[str, list[Binding]]()
        for test, words in self._failures.items():
            tests.setdefault(words, []).append(test)
        for words in sorted(tests, key=NO_ANSWER.__ne__):
            found = formula("IF(it, words, found)", it=joined("OR", tests[words]), words=words, found=found)
        return found

    def fail_if(self, test: Binding, words: str) -> None:
        """Register a failure: while `test` holds, `words` are shown in place of the value."""
        self._failures[test] = words

    def cached(self, what: Hashable, reads: Iterable[Binding], make: Callable[[], T]) -> T:
        """Call `make` to write some cells, unless `what` was already written from the same `reads`."""
        key = (what, self.problem, *((type(it), it) for it in reads))
        return self._cached(self.worksheet.made, key, make)

    def key(self, field: Field) -> Hashable:
        """What to cache `field` by: for a step its formula's shape, and for any other field its identity.

        So two calls of one calculator share the cells that they have in common.
        """
        keys = self.worksheet.keys
        if id(field) not in keys:
            # Hashing a field would walk all of its formula. It is kept here, so that its id stays its own.
            keys[id(field)] = shape_of(field.formula)[0] if isinstance(field, Step) else id(field), field
        return keys[id(field)][0]

    def cells(self, helpers: HelperCells, find: Callable[[str], Binding]) -> FieldEmitter:
        """An emitter for this program that puts its helper cells in `helpers`.

        `find` gives the reference for each name that a formula reads.
        """
        return FieldEmitter(self.context, helpers, self.program.whole, find)

    def place(
        self,
        helpers: HelperCells,
        field: Field,
        find: Callable[[str], Binding],
        chance: Callable[[], Binding],
    ) -> Range:
        """Give `field` a cell or a column in `helpers`, and return it.

        `find` gives the reference for each name that the field reads. `chance` gives the chance of the
        outcome: a value that cannot be computed counts as a failure only where that is above 0.
        """
        content, label = self.cells(helpers, find).content(field), getattr(field, "label", "") or field.name
        if isinstance(field, Step):
            if can_fail(field.formula):
                fails = formula("IF(ISERROR(it), chance, 0)", it=content, chance=chance())
                failures = helpers.slot(f"{label}: fails").fill(self.guarded(fails))
                self.fail_if(formula("SUM(it) > 0", it=failures), NO_ANSWER)
                content = formula("IFERROR(it, 0)", it=content)
            content = self.guarded(content)
        return helpers.slot(label).fill(content)

    def guarded(self, content: Binding) -> Binding:
        """Wrap the formula `content` so that it is 0, and does no work, while `problem` has a message."""
        return formula('IF(problem = "", it, 0)', problem=self.problem, it=content)

    def _cached(self, store: dict[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
        if key not in store:
            outer, self._failures = self._failures, {}
            try:
                store[key] = make(), self._failures
            finally:
                self._failures = outer
        found: T = store[key][0]
        self._failures |= store[key][1]
        return found

    def _single(self, name: str) -> Binding:
        return self.single(self.program.fields[name], self.program.reads[name])

    def single(self, field: Field, read: Iterable[str]) -> Binding:
        """The cell for a `field` that depends on no die. If it can `read` only constants, it is folded."""
        reads = {name: self.bind(name) for name in read}
        if isinstance(field, Step):
            if isinstance(field.formula, Literal | Name):
                return (
                    field.formula.value if isinstance(field.formula, Literal) else reads[field.formula.name]
                )
            if all(isinstance(it, _PLAIN) for it in reads.values()):
                with suppress(FormulaError):
                    return self.cached(
                        self.key(field), reads.values(), lambda: compile_node(field.formula)(reads)
                    )
        return self.cached(
            self.key(field), reads.values(), lambda: self.place(self.worksheet, field, self.bind, lambda: 1)
        )


def joined(function: str, parts: Iterable[Binding]) -> Binding:
    """A formula with `parts` as the arguments of `function`, or joined by it if it is an operator."""
    named = {f"part_{number}": part for number, part in enumerate(parts)}
    if len(named) == 1:
        return named["part_0"]
    return formula(f"{function}({', '.join(named)})" if function.isalpha() else function.join(named), **named)
