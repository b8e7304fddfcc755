"""Writes a compiled program into cells: a cell for each field, or a column if the program runs for each
row.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gmscreen.dice.plain import code_of
from gmscreen.formula import Literal, Name, Node, Type
from gmscreen.model.program import (
    ROLL_NUMBER,
    Field,
    FighterState,
    Input,
    ParsedDice,
    PreviousRow,
    Program,
    Roll,
    RowLookup,
    Step,
)
from gmscreen.workbook import dice_text
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.helper_cells import HelperCells
from gmscreen.workbook.input_checks import CheckedInput, found
from gmscreen.workbook.rolls import RollCells
from gmscreen.workbook.seeded import SeededDice
from gmscreen.xlsx import Binding, Range, formula, from_node
from gmscreen.xlsx.formulas import FormulaText, as_formula

_YES = Literal(True)


class Emitter:
    """Writes one program. Subclasses change `finished`, `earlier`, `typed` and `heading`.

    Before `emit`, set `reads` to the checked typed cells, and put in `places` any field that must go in a
    certain cell. The other fields get helper cells. Afterwards `places` has every field's cells, and `bound`
    has how a formula beside them refers to each.
    """

    def __init__(self, context: BuildContext, helpers: HelperCells, program: Program) -> None:
        self.context, self.helpers, self.program = context, helpers, program
        self.places: dict[str, Range] = {}
        self.bound: dict[str, Binding] = {}
        self.reads: Mapping[str, CheckedInput] = {}
        self.roll_number: Binding = 1
        # The fields that get no cell, and are written into their readers.
        self.inlined: Collection[str] = ()

    def bind(self, name: str) -> Binding:
        """How a formula refers to `name`: one of this program's fields, or a value that the workbook
        shares.
        """
        return self.bound[name] if name in self.bound else self.context.shared[name]

    def formula(self, node: Node) -> Binding:
        """Translate `node`, one of the program's formulas, into a formula that refers to cells."""
        if isinstance(node, Literal):
            return node.value
        return self.bind(node.name) if isinstance(node, Name) else from_node(node, self.bind)

    def length_of(self, rows: Range, name: str) -> int:
        """The most characters that `name` takes in a formula beside `rows`."""
        binding = self.bound.get(name, self.context.shared.get(name))
        if binding is not None:
            return len(FormulaText(as_formula(binding), rows.sheet, rows.top).at(rows.bottom + 1))
        return len(f"$ABC{rows.bottom + 1}")

    @property
    def dice(self) -> SeededDice:
        """The seeded dice for this program's roll number."""
        return SeededDice(
            self.context.seed, self.bound.get(ROLL_NUMBER, self.roll_number), self.context.counting
        )

    def emit(self) -> None:
        """Write every field, in order."""
        for field in self.program.fields:
            content = self._content(field)
            if isinstance(field, Input):
                self.bound[field.typed] = self.typed(field)
            if field.name in self.inlined:
                self.bound[field.name] = content
                continue
            if field.name not in self.places:
                self.places[field.name] = self.helpers.slot(self.heading(field))
            self.places[field.name].fill(self.finished(field, content))
            self.bound[field.name] = self.helpers.ref(self.places[field.name])

    def typed(self, field: Input) -> Binding:
        """How a formula asks whether the cell of `field` was typed in."""
        return self.reads[field.entry.name].typed

    def heading(self, field: Field) -> str:
        """The label of the field's helper cell or column."""
        return getattr(field, "label", "") or field.name

    def finished(self, field: Field, content: Binding) -> Binding:
        """The formula to put in the cell of `field`.

        `content` is the formula for the field's value. A subclass may wrap it.
        """
        return content

    def earlier(self, field: FighterState | PreviousRow) -> Binding:
        """The value of a field that depends on earlier rows of the log. Only a fight's programs have
        those.
        """
        raise NotImplementedError

    def _content(self, field: Field) -> Binding:
        match field:
            case Step():
                return self.formula(field.formula)
            case Input():
                return self.reads[field.entry.name].value(self.context, self.formula(field.fallback))
            case RowLookup():
                row = found(self.context.indexes[field.table], self.formula(field.key))
                return self._when(field.when, formula("IFERROR(row, 0)", row=row))
            case ParsedDice(text=Literal(text)):
                return code_of(str(text))
            case ParsedDice():
                return dice_text.parsed(self.helpers, self.heading(field), self.formula(field.text))
            case Roll():
                return self._when(field.when, RollCells(self, field).total())
        return self.earlier(field)

    def _when(self, when: Node, value: Binding) -> Binding:
        return value if when == _YES else formula("IF(when, value, 0)", when=self.formula(when), value=value)


def as_output(content: Binding, type: Type) -> Binding:
    """`content` as a visible cell holds it. For the yes-or-no `type` that is 1 or 0, which a number format
    shows as Yes or No.
    """
    if type is not Type.YES_NO:
        return content
    return int(content) if isinstance(content, bool) else formula("IF(it, 1, 0)", it=content)
