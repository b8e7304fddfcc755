"""A pack's roll as cell formulas, with the same faces as `engine.rolls` gives.

SUMPRODUCT throws all the dice of a pool in one formula, so most rolls need no cell of their own. It takes
no IF, so a test of the faces is multiplied in. Only an exploding pool has a helper cell for each die.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from typing import Protocol

from gmscreen import limits
from gmscreen.dice import seeded
from gmscreen.formula import Call, Literal, Name, Node, Type, call, names, simplify, substitute, walk
from gmscreen.formula.functions import COMPARISONS, evident_type
from gmscreen.model.program import Field, Program, Roll
from gmscreen.model.rolls import FACE, Dice, Explosion, Pool, total_of
from gmscreen.workbook import dice_text
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.helper_cells import HelperCells
from gmscreen.workbook.seeded import SeededDice
from gmscreen.xlsx import Binding, Formula, formula, from_node

_FACE, _YES, _ONE = Name(FACE), Literal(True), Literal(1)
# More than any die shows. It pushes a throw that was not made to the far end of a sorted pool.
_OUT_OF_REACH = 100_000
# A cell takes time to recalculate even when it has no die to list.
_FACES_A_CELL = 5


class RollHost(Protocol):
    """The emitter of the program that holds a roll."""

    context: BuildContext
    helpers: HelperCells
    program: Program

    @property
    def dice(self) -> SeededDice: ...

    def bind(self, name: str) -> Binding:
        """How a formula refers to `name`: a field of the program, or a value that the workbook shares."""

    def heading(self, field: Field) -> str:
        """The label of the helper cell or column of `field`."""

    def formula(self, node: Node) -> Binding:
        """Translate `node`, one of the program's formulas, into a formula that refers to cells."""


def is_short(dice: Dice) -> bool:
    """Whether `dice` make one short formula, which may be written into the formulas that read the roll."""
    return dice.counts_successes or (
        len(dice.pools) <= 3 and not any(it.reroll or it.explode or it.score != _FACE for it in dice.pools)
    )


class RollCells:
    """The formulas for `roll`, a field of the program that `host` is writing."""

    def __init__(self, host: RollHost, roll: Roll) -> None:
        self._host, self._roll, self._dice = host, roll, roll.dice

    def total(self) -> Binding:
        """The roll's total. It is for the caller to test the roll's `when`."""
        host, dice = self._host, self._dice
        totals = [pool.total() for pool in self._pools]
        if len(totals) > 1 and not is_short(dice):
            totals = [
                host.helpers.put(f"{host.heading(self._roll)}, one pool", _in_helper(host, self._roll, it))
                for it in totals
            ]
        if dice.combine != "sum" and totals:
            # A pool with no dice takes no part.
            absent = -(_OUT_OF_REACH**2) if dice.combine == "highest" else _OUT_OF_REACH**2
            members = [
                _unless_empty(host, it.count, total, absent)
                for it, total in zip(dice.pools, totals, strict=True)
            ]
            best = "MAX(a, b)" if dice.combine == "highest" else "MIN(a, b)"
            totals = [
                _unless_empty(host, dice.count, reduce(lambda a, b: formula(best, a=a, b=b), members), 0)
            ]
        return _sum([host.formula(dice.constant), *totals])

    def problem(self, label: str) -> Binding | None:
        """Words for why the dice cannot be rolled, or empty text; None if they always can.

        `label` is the roll's name as the GM sees it.
        """
        host, dice, most = self._host, self._dice, limits.WORKBOOK_POOL
        words: Binding = ""
        if not dice.is_bounded:
            cure = f" dice are more than the sheet's {most}. Roll them yourself, and type the result."
            known = {"count": host.formula(dice.count), "most": most, "label": f"{label}: ", "cure": cure}
            words = formula('IF(count > most, label & count & cure, "")', **known)
        for pool in dice.pools:
            if isinstance(pool.sides, Name):
                words = formula(
                    "IF(AND(count >= 1, MEDIAN(1, sides, most) <> sides), label & sides & cure, words)",
                    count=host.formula(pool.count),
                    sides=host.formula(pool.sides),
                    most=limits.SIDES,
                    label=f"{label}: a die cannot have ",
                    cure=f" sides. Give it 1 to {limits.SIDES:,}.",
                    words=words,
                )
        if words != "":
            words = _guarded(host, self._roll, words, "")
        if dice.code is not None:
            return dice_text.fault(host.formula(dice.code), host.formula(dice.text), words)
        return None if words == "" else words

    def faces(self, label: str, problem: Binding) -> Binding:
        """Text with every face, each die after a space, such as " 4 10!7 1→6".

        It is empty while `problem` has words. `label` heads the helper cells, which add the faces in turn.
        """
        host, dice = self._host, self._dice

        def number(name: str, node: Node) -> Binding:
            if isinstance(node, Literal):
                return node.value
            value = _guarded(host, self._roll, host.formula(node))
            return host.helpers.put(
                f"{label}, {name}", formula('IF(problem = "", it, 0)', problem=problem, it=value)
            )

        counts = [number("dice", call("MAX", 0, pool.count)) for pool in dice.pools]
        listed: Binding = ""
        if len(dice.pools) > 1 and not any(pool.reroll or pool.explode or pool.shift for pool in dice.pools):
            # One run of cells serves all the pools, since dice text has three and seldom uses more than one.
            ends = [
                host.helpers.put(f"{label}, dice so far", _sum(counts[: n + 1])) for n in range(len(counts))
            ]
            sides = [number("sides", pool.sides) for pool in dice.pools]

            def face(k: int) -> Binding:
                its = sides[-1]
                for end, earlier in zip(ends[-2::-1], sides[-2::-1], strict=True):
                    its = formula("IF(k <= end, earlier, later)", k=k, end=end, earlier=earlier, later=its)
                return host.dice.face(seeded.die_number(self._roll.block, k), its)

            most = min(limits.WORKBOOK_POOL, sum(pool.most for pool in dice.pools))
            return _with_plain_faces(host, label, listed, ends[-1], most, face)
        for pool, count in zip(self._pools, counts, strict=True):
            listed = pool.faces(label, listed, count)
        return listed

    @cached_property
    def _pools(self) -> list[_PoolCells]:
        counts = [pool.count for pool in self._dice.pools]
        return [
            _PoolCells(self._host, self._roll, pool, total_of(counts[:number]))
            for number, pool in enumerate(self._dice.pools)
        ]


class _PoolCells:
    """One pool of a roll. `before` is the number of dice in the pools to its left."""

    def __init__(self, host: RollHost, roll: Roll, pool: Pool, before: Node) -> None:
        self._host, self._roll, self._pool = host, roll, pool
        self._before, self._count = host.formula(before), host.formula(pool.count)

    def total(self) -> Binding:
        host, pool = self._host, self._pool
        if not pool.most or (
            isinstance(pool.count, Literal) and not 1 <= float(pool.count.value) <= pool.most
        ):
            return 0
        if pool.explode is None:
            numbers = 1 if pool.count == _ONE else host.dice.up_to(self._count)
            total = self._kept_total(self._throw(numbers), self._count)
        elif pool.explode.compounds:
            total = self._compounding(pool.explode)
        else:
            total = self._adding(pool.explode)
        if pool.sign != _ONE:
            total = formula("sign * it", sign=host.formula(pool.sign), it=total)
        return _unless_empty(host, pool.count, total, 0)

    def faces(self, label: str, listed: Binding, count: Binding) -> Binding:
        host, pool = self._host, self._pool
        if not (pool.reroll or pool.explode):
            return _with_plain_faces(host, label, listed, count, pool.most, lambda k: self._face(k, 1))
        for k in range(1, pool.most + 1):
            thrown: Binding = formula("k <= count", k=k, count=count)
            for throw in range(1, 2 + (pool.explode.depth if pool.explode else 0)):
                first = host.helpers.put(
                    f"{label}, throw", formula("IF(it, value, 0)", it=thrown, value=self._face(k, throw))
                )
                shown = value = first
                if pool.reroll:
                    again = formula(
                        "IF(thrown, it, FALSE)", thrown=thrown, it=self._of_face(pool.reroll, first)
                    )
                    known = {"again": again, "first": first, "second": self._face(k, throw, is_reroll=True)}
                    value = host.helpers.put(f"{label}, reroll", formula("IF(again, second, first)", **known))
                    shown = formula('IF(again, first & "→", "") & value', value=value, **known)
                listed = _appended(host, label, listed, thrown, " " if throw == 1 else "!", shown)
                if pool.explode and throw <= pool.explode.depth:
                    explodes = formula(
                        "IF(thrown, it, FALSE)", thrown=thrown, it=self._of_face(pool.explode.when, value)
                    )
                    thrown = host.helpers.put(f"{label}, explodes", explodes)
        return listed

    def _compounding(self, explode: Explosion) -> Binding:
        def total_of_die(k: int) -> Binding:
            throws = self._host.dice.up_to(self._throws_made(explode, k))
            return formula("SUMPRODUCT(it)", it=self._throw(k, throws))

        cells = self._cell_for_each_die("total", map(total_of_die, self._numbers), "")
        if self._pool.select or self._pool.score != _FACE:
            return self._kept_total(cells, self._count, has_gaps=True)
        return formula("SUM(cells)", cells=cells)

    def _adding(self, explode: Explosion) -> Binding:
        host, pool = self._host, self._pool
        made = self._cell_for_each_die("throws", (self._throws_made(explode, k) for k in self._numbers), 0)
        # A column for each die, and a row for each of its throws.
        throws = host.dice.up_to(explode.depth + 1)
        values = self._throw(host.context.listed(self._numbers), throws)
        if pool.select is None:
            score = self._of_face(pool.score, values)
            return formula("SUMPRODUCT((throws <= made) * score)", throws=throws, made=made, score=score)
        far = -_OUT_OF_REACH if pool.select.keeps == pool.select.highest else _OUT_OF_REACH
        values = formula("values + far * (throws > made)", values=values, far=far, throws=throws, made=made)
        return self._kept_total(values, formula("SUM(made)", made=made), most=pool.most * (explode.depth + 1))

    def _kept_total(
        self, values: Binding, count: Binding, *, has_gaps: bool = False, most: int = 0
    ) -> Binding:
        """The sum of the scores of those of the `count` `values` that are kept.

        With `has_gaps`, some of the values are empty text. `most` is given if there can be over 40.
        """
        host, select = self._host, self._pool.select
        if select is None and not has_gaps:
            return self._scored(values)
        kept, highest = count, True
        if select:
            highest = select.keeps == select.highest
            text = "MIN(number, count)" if select.keeps else "count - number"
            kept = formula(text, number=host.formula(select.number), count=count)
        if most > limits.WORKBOOK_POOL:
            ranks = host.context.listed(range(1, most + 1))
            places: Binding = formula("SPAN(one, INDEX(all, 1, kept))", one=ranks[0], all=ranks, kept=kept)
        else:
            places = host.dice.up_to(kept)
        best = formula(f"{'LARGE' if highest else 'SMALL'}(values, places)", values=values, places=places)
        return formula("IF(kept < 1, 0, it)", kept=kept, it=self._scored(best))

    def _scored(self, values: Binding) -> Binding:
        pool = self._pool
        if pool.score == _FACE:
            return values if self._dice_are_one else formula("SUMPRODUCT(it)", it=values)
        if _is_arithmetic(pool.score):
            return formula("SUMPRODUCT(1 * it)", it=self._of_face(pool.score, values))
        row = face_scores(self._host, pool)
        if evident_type(pool.score) is not Type.NUMBER:
            return formula("SUMPRODUCT(1 * (values = row))", values=values, row=row)
        faces = self._host.context.listed(_faces_of(pool))
        return formula("SUMPRODUCT((values = faces) * row)", values=values, faces=faces, row=row)

    @property
    def _dice_are_one(self) -> bool:
        return self._pool.count == _ONE and not (self._pool.explode or self._pool.select)

    @property
    def _numbers(self) -> range:
        return range(1, self._pool.most + 1)

    def _cell_for_each_die(self, label: str, contents: Iterable[Binding], unused: Binding) -> Binding:
        host, roll, count = self._host, self._roll, self._count
        cells = [
            _in_helper(
                host,
                roll,
                formula("IF(k <= count, it, unused)", k=k, count=count, it=it, unused=unused),
                unused,
            )
            for k, it in enumerate(contents, 1)
        ]
        return host.helpers.across(f"{host.heading(roll)}, {label} of each die", cells)

    def _throws_made(self, explode: Explosion, k: int) -> Formula:
        """How many times the k-th die is thrown: up to the first throw that does not explode."""
        throws = self._host.dice.up_to(explode.depth + 1)
        explodes = self._of_face(explode.when, self._throw(k, throws))
        text = "most - SUMPRODUCT(MAX((1 - explodes) * (most - throws)))"
        return formula(text, most=explode.depth + 1, explodes=explodes, throws=throws)

    def _throw(self, k: Binding, throw: Binding = 1) -> Binding:
        """The value of the k-th die's `throw`, counted from 1, after any reroll. Either may be an array."""
        first = self._face(k, throw)
        if self._pool.reroll is None:
            return first
        again, second = self._of_face(self._pool.reroll, first), self._face(k, throw, is_reroll=True)
        return formula("first + again * (second - first)", first=first, again=again, second=second)

    def _face(self, k: Binding, throw: Binding, *, is_reroll: bool = False) -> Binding:
        parts = [seeded.die_number(self._roll.block, 0, -1, is_reroll), self._before, k]
        step = seeded.EXPLOSION_STEP
        parts.append(step * throw if isinstance(throw, int) else formula("step * it", step=step, it=throw))
        face = self._host.dice.face(_sum(parts), self._host.formula(self._pool.sides))
        return _sum([face, self._pool.shift])

    def _of_face(self, node: Node, value: Binding) -> Formula:
        return from_node(node, lambda name: value if name == FACE else self._host.bind(name))


def face_scores(host: RollHost, pool: Pool) -> Binding:
    """A row of cells with one for each face of `pool`, whose sides are a plain number.

    Where the score is a test, a cell holds its face if that passes, and otherwise 0. Where the score is a
    number, the cell holds that. A row that reads only the pack's settings is written once for the book.

    `host` is the emitter of the program that holds the roll.
    """
    context = host.context
    read = [name for name in names(pool.score) if name != FACE]
    is_shared = all(name not in host.program.by_name and name in context.shared for name in read)
    known = context.good_faces if is_shared else {}
    if (key := (pool.score, pool.sides)) not in known:
        text = "IFERROR(it, 0)" if evident_type(pool.score) is Type.NUMBER else "IFERROR(IF(it, face, 0), 0)"
        cells = [
            formula(text, it=host.formula(simplify(substitute(pool.score, {FACE: Literal(face)}))), face=face)
            for face in _faces_of(pool)
        ]
        known[key] = (context.helpers if is_shared else host.helpers).across("Faces that succeed", cells)
    return known[key]


def _faces_of(pool: Pool) -> range:
    assert isinstance(pool.sides, Literal)
    return range(1, int(pool.sides.value) + 1)


def _is_arithmetic(root: Node) -> bool:
    """Whether SUMPRODUCT can apply the formula to each element of an array, with no risk of an error."""
    return all(
        node.function in (*COMPARISONS, "+", "-", "*", "NEG", "ABS")
        or (node.function in ("/", "MOD") and node.args[1] == Literal(2))
        for node in walk(root)
        if isinstance(node, Call)
    )


def _guarded(host: RollHost, roll: Roll, content: Binding, otherwise: Binding = 0) -> Binding:
    if roll.when == _YES:
        return content
    return formula("IF(when, it, otherwise)", when=host.formula(roll.when), it=content, otherwise=otherwise)


def _in_helper(host: RollHost, roll: Roll, content: Binding, otherwise: Binding = 0) -> Binding:
    """A helper cell is worked out even while an input is invalid, when nothing reads it."""
    return formula("IFERROR(it, otherwise)", it=_guarded(host, roll, content, otherwise), otherwise=otherwise)


def _unless_empty(host: RollHost, count: Node, total: Binding, otherwise: int) -> Binding:
    if isinstance(count, Literal):
        return total if float(count.value) >= 1 else otherwise
    return formula("IF(count < 1, otherwise, it)", count=host.formula(count), it=total, otherwise=otherwise)


def _with_plain_faces(
    host: RollHost, label: str, listed: Binding, count: Binding, most: int, face: Callable[[int], Binding]
) -> Binding:
    """`listed`, then the `face` of each of `count` dice. `count` is never above `most`."""
    for first in range(1, most + 1, _FACES_A_CELL):
        faces = face(first)
        for k in range(first + 1, min(first + _FACES_A_CELL, most + 1)):
            text = 'faces & IF(k <= count, " " & face, "")'
            faces = formula(text, faces=faces, k=k, count=count, face=face(k))
        listed = _appended(host, label, listed, formula("k <= count", k=first, count=count), " ", faces)
    return listed


def _appended(
    host: RollHost, label: str, listed: Binding, when: Binding, mark: str, face: Binding
) -> Binding:
    text = "IF(when, listed & mark & face, listed)"
    return host.helpers.put(f"{label}, faces", formula(text, when=when, listed=listed, mark=mark, face=face))


def _sum(parts: list[Binding]) -> Binding:
    """The sum of `parts`, with the plain numbers among them added up beforehand."""
    number = sum(part for part in parts if isinstance(part, int | float))
    terms = [part for part in parts if not isinstance(part, int | float)] + [number] * bool(number)
    return reduce(lambda a, b: formula("a + b", a=a, b=b), terms) if terms else 0
