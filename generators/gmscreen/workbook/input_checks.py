"""Formulas that check what was typed in a cell, as `validation.cells` does in Python.

Each typed cell has a helper cell, its *checked value*. That holds empty text for a blank, and BAD followed by
the typed text for a fault. Otherwise it holds the value: a number, 1 or 0, trimmed text, or the number of a
choice, a table's row or a fighter.

In each function, `context` is the workbook being built, and `helpers` hands out the helper cells.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gmscreen.dice.plain import UNREADABLE
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.program import ROSTER
from gmscreen.names import FOLDED, fold
from gmscreen.signs import MINUS_SIGNS
from gmscreen.validation.cells import range_in_words
from gmscreen.workbook import dice_text
from gmscreen.workbook.context import BuildContext, LookupIndex
from gmscreen.workbook.helper_cells import HelperCells
from gmscreen.xlsx import Binding, Formula, Range, formula

BAD = "¤!"
# MATCH and COUNTIF read these as wildcards, so no key holds one.
_TAMED = {"*": "¤1", "?": "¤2", "~": "¤3"}
_YES, _NO = "|yes|y|true|1|", "|no|n|false|0|"


@dataclass(frozen=True)
class CheckedInput:
    """A typed cell's spec, and the helper cell with its checked value."""

    entry: InputSpec
    cell: Binding

    @property
    def typed(self) -> Formula:
        """Whether the cell holds a valid value."""
        if self.entry.kind in (InputKind.TEXT, InputKind.DICE):
            return formula('AND(cell <> "", NOT(bad))', cell=self.cell, bad=self.bad)
        return formula("ISNUMBER(cell)", cell=self.cell)

    @property
    def bad(self) -> Formula:
        """Whether the cell holds something that it does not take."""
        return formula("LEFT(cell, 2) = bad", cell=self.cell, bad=BAD)

    @property
    def dice(self) -> CheckedInput:
        """The dice text in a cell that takes a number or dice. It is blank if the cell holds a number."""
        return CheckedInput(self.entry.dice_entry, formula("T(cell)", cell=self.cell))

    def value(self, context: BuildContext, fallback: Binding) -> Formula:
        """The value as a program sees it, or `fallback` if the cell is blank or faulty."""
        value = self.cell
        if self.entry.kind is InputKind.CHOICE:
            value = formula(
                "INDEX(choices, cell)",
                choices=context.listed([*self.entry.accepted.values()]),
                cell=self.cell,
            )
        elif isinstance(fallback, int) and not fallback:
            return formula("N(cell)", cell=self.cell)
        return formula("IF(typed, value, fallback)", typed=self.typed, value=value, fallback=fallback)


def cell_of(row: Binding, place: int) -> Formula:
    """The typed cell at `place`, from 0, in `row`, which starts and ends with a locked cell.

    Cutting and pasting a cell rewrites every direct reference to it. A reference to the row stays as it is.
    """
    return formula("INDEX(row, place)", row=row, place=place + 2)


def trimmed(raw: Binding) -> Formula:
    """The text in `raw` without spare spaces, no-break spaces included."""
    return formula('TRIM(SUBSTITUTE(raw, space, " "))', raw=raw, space="\u00a0")


def row_key(text: Binding) -> Formula:
    """The form of `text` that all spellings of a choice or a row's name share. Commas around it keep MATCH
    from reading it as a number.
    """
    return _key(formula("LOWER(text)", text=text), FOLDED | _TAMED)


def fighter_key(text: Binding) -> Formula:
    """The form of `text` by which a fighter's name or key is looked up. It ignores only case and spare
    spaces.
    """
    return _key(formula("LOWER(text)", text=trimmed(text)), _TAMED)


def found(index: LookupIndex, key: Binding) -> Formula:
    """The number of the row of `index` that `key`, a name or a number, picks. It is an error if there is
    none.
    """
    if index.rows is not None:
        return formula("INDEX(rows, MATCH(key, keys, 1))", rows=index.rows, key=key, keys=index.keys)
    by_name = formula("MATCH(key, keys, 0)", key=row_key(key), keys=index.keys)
    if index.aliases is None:
        return by_name
    text = 'IFERROR(by_name, MATCH("*" & key & "*", aliases, 0))'
    return formula(text, by_name=by_name, key=row_key(key), aliases=index.aliases)


def reading(
    context: BuildContext,
    helpers: HelperCells,
    entry: InputSpec,
    raw: Binding,
    *,
    required: bool = False,
    keys: bool = True,
) -> Formula:
    """The formula that checks one typed cell and gives its value.

    Args:
        context: The workbook.
        helpers: Where to put any helper cells that the formula needs.
        entry: What the cell takes.
        raw: The typed cell.
        required: Whether a blank is a fault.
        keys: Whether a fighter's key may stand for their name.
    """
    if entry.kind is InputKind.TEXT and not entry.suggests:
        return formula('IF(ISBLANK(raw), "", IFERROR(text, ""))', raw=raw, text=trimmed(raw))
    return formula(
        'IF(ISBLANK(raw), blank, IFERROR(IF(TRIM(raw) = "", blank, value), '
        'bad & IFERROR(LEFT(raw, 40), "an error")))',
        raw=raw,
        blank=BAD if required else "",
        value=_value(context, helpers, entry, raw, keys),
        bad=BAD,
    )


def read_all(
    context: BuildContext, helpers: HelperCells, entries: Sequence[InputSpec], formulas: Sequence[Formula]
) -> tuple[dict[str, CheckedInput], dict[str, Range]]:
    """Put the `formulas` from `reading`, one for each of `entries`, in adjacent helper cells.

    Returns the checked inputs and their cells, each by its entry's name.
    """
    places = {
        e.name: helpers.slot(f"{e.label}, as read").fill(f) for e, f in zip(entries, formulas, strict=True)
    }
    return {entry.name: CheckedInput(entry, helpers.ref(places[entry.name])) for entry in entries}, places


def problem(
    context: BuildContext,
    helpers: HelperCells,
    entries: Sequence[InputSpec],
    places: Mapping[str, Range],
    labels: Sequence[str] = (),
) -> Formula:
    """The message for the first of `entries` whose cell is faulty, or empty text.

    `places` is the cells from `read_all`. `labels` replaces the entries' own labels in the message.
    """
    reads = helpers.ref(places[entries[0].name].to(places[entries[-1].name]))
    if len(entries) == 1:
        only = CheckedInput(entries[0], helpers.ref(places[entries[0].name]))
        words = _words((labels or [entries[0].label])[0], only.cell, cure(context, entries[0]))
        return formula('IF(bad, words, "")', bad=only.bad, words=words)
    place = formula("MATCH(bad, reads, 0)", bad=f"{BAD}*", reads=reads)
    label, read, advice = (
        formula("INDEX(cells, place)", cells=cells, place=place)
        for cells in (
            context.listed(labels or [entry.label for entry in entries]),
            reads,
            context.listed([cure(context, entry) for entry in entries]),
        )
    )
    return formula('IF(ISERROR(place), "", words)', place=place, words=_words(label, read, advice))


def cure(context: BuildContext, entry: InputSpec) -> str:
    """The sentence that says what to type in a cell for `entry`."""
    match entry.kind:
        case InputKind.WHOLE | InputKind.NUMBER if entry.takes_dice:
            return f"Type {range_in_words(entry)}, or dice such as 2d6+1."
        case InputKind.CHOICE | InputKind.TEXT if entry.abbreviated or entry.suggests:
            return "Pick one from the list. Its first letters will do, if they fit only one."
        case InputKind.WHOLE | InputKind.NUMBER:
            return f"Type {range_in_words(entry)}."
        case InputKind.YES_NO:
            return "Pick Yes or No."
        case InputKind.ROW:
            return f"Pick one from the list, or add it to {context.pack.tables[entry.table].title}."
        case InputKind.FIGHTER:
            return "Pick a name that is on the Roster."
        case InputKind.DICE:
            return "Type none, or dice such as 2D6+1: up to 3 terms and 12 dice."
    return "Pick one from the list."


def _words(label: Binding, read: Binding, advice: Binding) -> Formula:
    text = 'label & IF(LEN(read) = 2, " is blank. ", ": """ & MID(read, 3, 40) & """ will not do. ") & advice'
    return formula(text, label=label, read=read, advice=advice)


def _key(text: Formula, swaps: Mapping[str, str]) -> Formula:
    return formula('"," & text & ","', text=dice_text.swapped(text, swaps))


def _value(
    context: BuildContext, helpers: HelperCells, entry: InputSpec, raw: Binding, by_key: bool
) -> Formula:
    """The value, or an error if the cell will not do. Dividing by a failed test makes that error."""
    match entry.kind:
        case InputKind.YES_NO:
            word = formula('"|" & LOWER(TRIM(raw)) & "|"', raw=raw)
            return formula(
                "IF(ISNUMBER(FIND(word, yes)), 1, 0 * FIND(word, no))", word=word, yes=_YES, no=_NO
            )
        case InputKind.CHOICE:
            keys = context.listed(
                [f",{fold(choice).translate(str.maketrans(_TAMED))}," for choice in entry.accepted]
            )
            if not entry.abbreviated:
                return formula("MATCH(key, keys, 0)", key=row_key(raw), keys=keys)
            key, start = _typed_key(helpers, entry, raw)
            text = "IFERROR(MATCH(key, keys, 0), MATCH(start, keys, 0) / (COUNTIF(keys, start) = 1))"
            return formula(text, key=key, start=start, keys=keys)
        case InputKind.TEXT:
            return _suggested(context.indexes[entry.suggests], *_typed_key(helpers, entry, raw), raw)
        case InputKind.ROW:
            return found(context.indexes[entry.table], raw)
        case InputKind.FIGHTER:
            index = context.indexes[ROSTER]
            by_name = formula("MATCH(key, keys, 0)", key=fighter_key(raw), keys=index.keys)
            if not by_key or index.short_keys is None:
                return by_name
            text = "IFERROR(by_name, MATCH(key, keys, 0))"
            return formula(text, by_name=by_name, key=fighter_key(raw), keys=index.short_keys)
        case InputKind.DICE:
            code = dice_text.parsed(helpers, entry.label, formula('IFERROR(raw & "", "?")', raw=raw))
            return formula(
                "IF(LEFT(code, 1) = bad, 1 / 0, text)", code=code, bad=UNREADABLE, text=trimmed(raw)
            )
    # A dash for a minus is respelled only where a negative number is allowed, to keep formulas short.
    dashed = 'IF(ISERROR(FIND(LEFT(TRIM(raw), 1), dashes)), raw, REPLACE(TRIM(raw), 1, 1, "-"))'
    signed = formula(dashed, raw=raw, dashes=MINUS_SIGNS) if entry.low < 0 else raw
    number = formula("VALUE(signed)", signed=signed)
    nearest = formula("INT(number)", number=number) if entry.kind is InputKind.WHOLE else number
    text = "number / (MEDIAN(low, high, nearest) = number)"
    number = formula(text, number=number, nearest=nearest, low=entry.low, high=entry.high)
    if not entry.takes_dice:
        return number
    text = 'IF(ISNUMBER(SEARCH("d", raw)), text, number)'
    return formula(text, raw=raw, text=trimmed(raw), number=number)


def _typed_key(helpers: HelperCells, entry: InputSpec, raw: Binding) -> tuple[Binding, Formula]:
    """A helper cell with the `row_key` of what is typed, and a pattern for the keys that begin with it."""
    text = 'IF(ISBLANK(raw), "", IFERROR(key, ""))'
    key = helpers.put(f"{entry.label}, for lookups", formula(text, raw=raw, key=row_key(raw)))
    return key, formula('LEFT(key, LEN(key) - 1) & "*"', key=key)


def _suggested(index: LookupIndex, key: Binding, start: Formula, raw: Binding) -> Formula:
    """The name of the row that the text names or begins, or else the text. An error if it begins several."""
    exact = formula("MATCH(key, keys, 0)", key=key, keys=index.keys)
    if index.aliases is not None:
        text = 'IFERROR(exact, MATCH("*" & key & "*", aliases, 0))'
        exact = formula(text, exact=exact, key=key, aliases=index.aliases)
    return formula(
        'IF(key = ",,", text, IFERROR(INDEX(names, exact), IF(begun = 0, text,'
        " INDEX(names, MATCH(start, keys, 0) / (begun = 1)))))",
        key=key,
        text=trimmed(raw),
        names=index.names,
        exact=exact,
        begun=formula("COUNTIF(keys, start)", keys=index.keys, start=start),
        start=start,
        keys=index.keys,
    )
