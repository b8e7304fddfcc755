"""Finds a step or a lookup that another field has already worked out, and reads it from that field.

An attack looks up the attacker's wound level, for instance, and so does every row, to see who may act.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from gmscreen.formula import Call, Literal, Name, Node, call
from gmscreen.model.program import Field, RowLookup, Step
from gmscreen.model.slicing import in_order
from gmscreen.workbook.optimizer.branch_elimination import Facts


def with_values_reused(fields: Sequence[Field], facts: Facts) -> list[Field]:
    """Return `fields`, in which a field that repeats another's work now reads that field and comes after it.

    The other field's guard must be wider: `facts` must show that it holds whenever this field's guard does.
    """
    # For each guarded field: its guard, what it works out behind that, and its value otherwise.
    guarded: dict[str, tuple[Node, Hashable, Node]] = {}
    for field in fields:
        match field:
            case Step(formula=Call("IF", (Name() as guard, Call() as value, Literal() as otherwise))):
                guarded[field.name] = guard, value, otherwise
            case RowLookup(key=Name(key), when=when) if key in guarded and guarded[key][0] == when:
                guarded[field.name] = when, (field.table, guarded[key][1]), Literal(0)
    guards = defaultdict[Hashable, dict[Node, str]](dict)
    for name, (its_guard, work, _) in guarded.items():
        guards[work].setdefault(its_guard, name)
    found = {field.name: field for field in fields}
    for name, (its_guard, work, neutral) in guarded.items():
        for wider, other in guards[work].items():
            if wider != its_guard and facts.implies(its_guard, wider):
                found[name] = Step(name, call("IF", its_guard, Name(other), neutral), found[name].type)
    return in_order(found)
