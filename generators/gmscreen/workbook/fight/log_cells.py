"""The log's hidden columns: the checks on each row's typed cells, and the row's program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from gmscreen.dice.plain import code_of
from gmscreen.formula import Call, Literal, Name, call
from gmscreen.model.inputs import InputKind
from gmscreen.model.pack import Fight, LogField
from gmscreen.model.program import (
    PROBLEM,
    Field,
    FighterState,
    Input,
    ParsedDice,
    PreviousRow,
    RowLookup,
    Step,
    reads,
)
from gmscreen.workbook import dice_text
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.emitter import Emitter
from gmscreen.workbook.fight import condition_cells, display_steps
from gmscreen.workbook.fight.roll_numbers import add_roll_numbers, inserted_twice
from gmscreen.workbook.fight.roster import RosterSheet
from gmscreen.workbook.fight.state_lookup import StateLookup, is_unread, who_only_fields
from gmscreen.workbook.helper_cells import HelperCells, with_first
from gmscreen.workbook.input_checks import problem, read_all, reading
from gmscreen.workbook.input_list import InputList
from gmscreen.workbook.libreoffice_workaround import LogColumns, single_threaded
from gmscreen.workbook.optimizer import optimize
from gmscreen.xlsx import Binding, Content, Range, formula

# The fields that other sheets and the conditional formats read, so each must keep a column.
_READ_ELSEWHERE = (
    LogField.ROUND,
    LogField.LATEST_ROUND,
    LogField.BEGUN,
    LogField.COUNTS,
    LogField.OUTCOME,
    LogField.WARNS,
    LogField.WHO,
    LogField.TARGET,
    LogField.WAIT,
)


class _SkippedIfEmpty(HelperCells):
    """Places from `helpers`, whose formulas are not evaluated in a row where `text` is empty."""

    def __init__(self, helpers: HelperCells, text: Binding) -> None:
        self._helpers, self._text = helpers, text

    def slot(self, label: str) -> Range:
        return self._helpers.slot(label)

    def ref(self, place: Range) -> Binding:
        return self._helpers.ref(place)

    def across(self, label: str, contents: Sequence[Content]) -> Binding:
        return self._helpers.across(label, contents)

    def put(self, label: str, content: Content) -> Binding:
        return self._helpers.put(label, formula('IF(text = "", 0, it)', text=self._text, it=content or 0))


class LogEmitter(Emitter):
    """Writes the log's program as columns, each headed by the name of its step.

    Args:
        context: The workbook.
        fight: The compiled fight.
        roster: The Roster sheet.
        form: The typed columns.
        helpers: Where the hidden columns go.
        visible: The columns that the GM sees, by the name of the field that each shows.
    """

    def __init__(
        self,
        context: BuildContext,
        fight: Fight,
        roster: RosterSheet,
        form: InputList,
        helpers: LogColumns,
        visible: Mapping[str, Range],
    ) -> None:
        super().__init__(context, helpers, fight.log)
        self._fight, self._form, self._columns = fight, form, helpers
        tracked = [
            it for it in condition_cells.stored_fields(fight) if not is_unread(context.pack, fight, it)
        ]
        starting = {field.name: roster.values_of(field.first) for field in tracked}
        self.states = StateLookup(helpers, tracked, starting, roster.last_fighter, who_only_fields(fight))
        self.places |= {**self.states.columns, **visible}
        self._check_typed_cells()
        self._add_starting_values()
        self._add_program()

    def heading(self, field: Field) -> str:
        return field.name.lstrip(":").replace(".:", ".")

    def typed(self, field: Input) -> Binding:
        test = super().typed(field)
        if field.entry.kind is InputKind.TEXT and any(field.typed in reads(it) for it in self.program.fields):
            # For text the test is several functions. In a column of its own, an edit above skips it.
            return self.helpers.put(field.typed, test)
        return test

    def finished(self, field: Field, content: Binding) -> Binding:
        # A lookup's own formula already turns off threaded calculation.
        if isinstance(field, FighterState | RowLookup):
            return content
        match field:
            case Step(formula=Call("IF", (test, then, otherwise))):
                # Behind a guard, the dummy branch costs a row in use nothing.
                known = {"test": self.formula(test), "then": self.formula(then)}
                return formula("IF(test, then, it)", it=single_threaded(self.formula(otherwise)), **known)
        return single_threaded(content)

    def _content(self, field: Field) -> Binding:
        if not isinstance(field, ParsedDice) or isinstance(field.text, Literal):
            return super()._content(field)
        # Most rows have no dice text, and parsing nothing would still take a tenth of a recalculation.
        text = self.formula(field.text)
        code = dice_text.parsed(_SkippedIfEmpty(self.helpers, text), field.name, text)
        return formula('IF(text = "", none, code)', text=text, none=code_of(""), code=code)

    def earlier(self, field: FighterState | PreviousRow) -> Binding:
        if isinstance(field, FighterState):
            return self.states.above(self, field)
        return self.places[field.of].above

    def _check_typed_cells(self) -> None:
        context, helpers, form, inserted = self.context, self._columns, self._form, self._fight.inserted
        # Inserted is read apart from its row. Every later row's dice depend on it, and would otherwise be
        # recalculated after any edit in this row.
        raw = {entry.name: form.raw(entry.name) for entry in form.entries} | {inserted: form.alone(inserted)}
        formulas = [reading(context, helpers, entry, raw[entry.name]) for entry in form.entries]
        cells, self.checked = read_all(context, helpers, form.entries, [*map(single_threaded, formulas)])
        self.reads = cells | {it.dice.entry.name: it.dice for it in cells.values() if it.entry.takes_dice}
        self.roll_numbers = add_roll_numbers(helpers, self.checked[inserted])
        self.roll_number = self.roll_numbers.here
        in_a_cell = problem(context, helpers, form.entries, self.checked)
        own = helpers.slot("Problem in a cell").fill(
            formula('IF(begun, it, "")', begun=form.begun, it=in_a_cell)
        )
        words = formula(
            'IF(begun, IF(rules <> "", rules, IF(own <> "", own, twice)), "")',
            begun=form.begun,
            rules=context.problem,
            own=own.here,
            twice=inserted_twice(self.checked[inserted]),
        )
        self.bound[PROBLEM] = helpers.slot("Problem").fill(words).here

    def _add_starting_values(self) -> None:
        """Over each column that the next row reads, put what the first row is to find there."""
        fight = self._fight
        fields = (*fight.log.fields, *fight.status.fields, *fight.call_inputs.fields)
        firsts = {field.of: field.first for field in fields if isinstance(field, PreviousRow)}
        for name, first in firsts.items():
            if name not in self.places:
                self.places[name] = self.helpers.slot(name.lstrip(":"))
            with_first(self.places[name], formula("first", first=first))

    def _add_program(self) -> None:
        context, fight = self.context, self._fight
        self.bound[display_steps.LABELS] = context.listed([entry.label for entry in self._form.entries])
        seeded = list(display_steps.seeded(fight)) if context.options.has_buttons else []
        fields = [*condition_cells.packed(fight), *self.states.copies, *display_steps.shown(fight), *seeded]
        wanted = {*self.places, *_READ_ELSEWHERE, *(step.name for step in seeded)}
        rare = [call("=", Name("action"), action.name) for action in fight.actions if action.looks_back]
        # So that their true lengths are known. `emit` binds them again, some to shorter references.
        self.bound |= {it.typed: self.reads[it.entry.name].typed for it in fields if isinstance(it, Input)}
        length_of = partial(self.length_of, self._form.block)
        self.program, self.inlined = optimize(fields, wanted, length_of, rare)
        self.emit()
        self.states.record(*(self.bound[name] for name in (LogField.COUNTS, LogField.WHO, LogField.TARGET)))
        for step in seeded:
            self.places[step.name].define(step.name)
