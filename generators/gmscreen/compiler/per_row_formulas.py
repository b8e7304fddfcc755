"""How formulas read a field that has a value for each row of a table. `per_row` declares such fields.

In a formula that is repeated for each row, `row` is that row and `wounds` is that row's value. Any formula
can read `AT(wounds, location)` for one row, and `SUM(wounds)` and the like for all of them.

In each function, `scope` holds the names that the formula can read.
"""

from __future__ import annotations

from collections.abc import Sequence

from gmscreen.compiler.context import AlreadyReported, PerRowField
from gmscreen.compiler.schema_base import Case
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import Term
from gmscreen.errors import FormulaError
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Call, Literal, Name, Node, Type, call
from gmscreen.model.inputs import NEUTRAL

AT = "AT"
_AGGREGATES = ("SUM", "MAX", "MIN", "AVERAGE", "AND", "OR", "CONCATENATE")


class RowCase(Case):
    """A case of the per-row `field`, repeated for the row whose own field is `member`."""

    field: str
    member: str


class _RowScope(Scope):
    """The names of `parent`, as a formula that is repeated for one row of a table reads them."""

    def __init__(self, parent: Scope, case: RowCase) -> None:
        super().__init__(parent.context, parent.builder, parent)
        self.prefix, self.guard, self.fighters = parent.prefix, parent.guard, parent.fighters
        field = parent.context.per_row[case.field]
        self._table, self._suffix = field.table, case.member.removeprefix(case.field)
        self.define("row", (), lambda: self.row(field.table, Literal(field.rows[case.member])))

    def read(self, dotted: str) -> Term:
        parts = dotted.split(".")
        for length in range(1, len(parts) + 1):
            field = field_of(self, Name(".".join(parts[:length])))
            if field and field.table == self._table:
                parts[length - 1] += self._suffix
        return super().read(".".join(parts))


def row_scope(scope: Scope, cases: Sequence[Case], place: Place) -> tuple[Scope, Place]:
    """Return the scope in which to compile `cases`, and the place for their errors.

    These are `scope` and `place`, unless the cases are repeated for each row. An error is then reported
    once, under the name that the author wrote.
    """
    if not cases or not isinstance(case := cases[0], RowCase):
        return scope, place
    return _RowScope(scope, case), tuple(case.field if key == case.member else key for key in place)


def field_of(scope: Scope, node: Node) -> PerRowField | None:
    """Return the per-row field that `node` names in `scope`, as `target.wounds` may, or None."""
    if not isinstance(node, Name):
        return None
    prefix, dot, name = node.name.rpartition(".")
    field = scope.context.per_row.get(name)
    # Elsewhere the same name may be something else, such as a calculator's input.
    return field if field and scope.has_name(prefix + dot + next(iter(field.rows))) else None


def over_all_rows(scope: Scope, node: Node) -> Call | None:
    """If `node` is a call such as SUM(wounds), return it with an argument for each row."""
    if not (isinstance(node, Call) and node.function in _AGGREGATES and len(node.args) == 1):
        return None
    field = field_of(scope, node.args[0])
    return Call(node.function, tuple(map(Name, _names(node.args[0], field)))) if field else None


def field_at(scope: Scope, args: Sequence[Node]) -> PerRowField:
    """Return the per-row field that `args`, the arguments of AT, name, or raise FormulaError."""
    if args and isinstance(args[0], Name) and args[0].name.rpartition(".")[2] in scope.context.failed:
        raise AlreadyReported
    if len(args) != 2 or (field := field_of(scope, args[0])) is None:
        raise FormulaError("AT takes a field that has `each`, and a row. Write AT(target.wounds, location).")
    return field


def options_at(
    scope: Scope, name: Node, field: PerRowField, row: Term
) -> tuple[list[tuple[Node, Term]], Term]:
    """Return the cases of AT(name, row), one for each row of `field`, and the value if `row` is none."""
    number = scope.builder.step(f"{scope.prefix}{field.table}:picked", row.key, Type.NUMBER, scope.guard)
    options: list[tuple[Node, Term]] = [
        (call("=", number, scope.row(field.table, Literal(key)).key), scope.read(member))
        for member, key in zip(_names(name, field), field.rows.values(), strict=True)
    ]
    sample = options[0][1]
    return options, scope.from_stored(sample.domain, Literal(NEUTRAL[sample.stored[1]]))


def _names(written: Node, field: PerRowField) -> list[str]:
    assert isinstance(written, Name)
    prefix, dot, _ = written.name.rpartition(".")
    return [prefix + dot + member for member in field.rows]
