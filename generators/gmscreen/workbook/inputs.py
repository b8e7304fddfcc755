"""The style, prompt and validation of a cell to type in, and the style of a computed value.

In each function, `context` is the workbook being built, which supplies the theme and the pack's tables.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gmscreen.formula import Type, Value
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import OutputSpec
from gmscreen.model.program import ROSTER
from gmscreen.workbook import theme as looks
from gmscreen.workbook.context import BuildContext
from gmscreen.workbook.input_checks import cure
from gmscreen.workbook.theme import width_for
from gmscreen.xlsx import Binding, NamedSource, Range, Style, formula, shorten
from gmscreen.xlsx.limits import TITLE

_FORMATS = {"percent": looks.PERCENT, "signed": looks.SIGNED, "decimal": looks.DECIMAL}
_NUMBERS = (InputKind.WHOLE, InputKind.NUMBER)
_WIDEST = 44


def as_typed(value: Value | None) -> Value | None:
    """A value as the GM would type it."""
    return ("Yes" if value else "No") if isinstance(value, bool) else value


def as_shown(value: Binding, shown_as: Sequence[tuple[str, str]]) -> Binding:
    """A formula for `value`, with each choice in `shown_as` replaced by the name beside it."""
    shown = value
    for choice, name in shown_as:
        shown = formula("IF(it = choice, name, other)", it=value, choice=choice, name=name, other=shown)
    return shown


def is_wordy(entry: InputSpec) -> bool:
    """Whether a cell for `entry` holds words, which are aligned left and need a wider column."""
    return entry.kind not in (*_NUMBERS, InputKind.YES_NO)


def input_style(context: BuildContext, entry: InputSpec) -> Style:
    """The style of a cell for `entry`."""
    return context.theme.input_text.but(shrink=True) if is_wordy(entry) else context.theme.input


def make_input(
    context: BuildContext,
    cells: Range,
    entry: InputSpec,
    style: Style | None = None,
    *,
    source: NamedSource | None = None,
) -> None:
    """Unlock `cells`, and give them the prompt and the dropdown or range check for `entry`.

    `style` replaces the usual style, and `source` the usual list. No dropdown refuses other text, since keys,
    abbreviations and other spellings are allowed; the sheet's formulas report what they cannot read.
    """
    cells.fill(None, style or input_style(context, entry))
    blank = f"Blank: {entry.empty}." if entry.empty and "blank" not in entry.help.lower() else ""
    advice = cure(context, entry) if entry.kind in (*_NUMBERS, InputKind.DICE) or not entry.help else ""
    if entry.kind is InputKind.TEXT:
        advice = "" if entry.help else "Type any text."
    title, prompt = shorten(entry.label, TITLE), shorten(_in_lines(entry.help, advice, blank))
    if entry.takes_dice:
        test = formula(
            'IF(ISNUMBER(it), it = MEDIAN(low, high, INT(it)), ISNUMBER(SEARCH("d", it)))',
            it=cells.here,
            low=entry.low,
            high=entry.high,
        )
        cells.accept_if(test, title=title, prompt=prompt, error=advice)
    elif entry.suggests:
        cells.accept_list(context.indexes[entry.suggests].dropdown, title=title, prompt=prompt, strict=False)
    elif entry.kind in _NUMBERS:
        cells.accept_numbers(
            entry.low, entry.high, whole=entry.kind is InputKind.WHOLE, title=title, prompt=prompt
        )
    elif entry.kind in (InputKind.TEXT, InputKind.DICE):
        cells.accept_anything(title=title, prompt=prompt)
    elif entry.kind in (InputKind.ROW, InputKind.FIGHTER):
        # Not strict, since a row has other spellings. The sheet names what it does not know.
        names = source or context.indexes[entry.table or ROSTER].dropdown
        cells.accept_list(names, title=title, prompt=prompt, strict=False)
    else:
        choices = context.listed(entry.offered or ("Yes", "No"))
        cells.accept_list(choices, title=title, prompt=prompt, strict=False)


def _in_lines(*texts: str) -> str:
    """A sentence to a line, since LibreOffice does not wrap a prompt."""
    return "\n".join(text.replace(". ", ".\n") for text in texts if text)


def examples(context: BuildContext, entry: InputSpec) -> Sequence[str]:
    """The values that the dropdown for `entry` offers."""
    table = entry.table or entry.suggests
    return context.pack.tables[table].names if table else entry.offered


def column_width(context: BuildContext, entry: InputSpec, cells: Iterable[Value | None] = ()) -> float:
    """A width for the column of `entry` that fits its header's longest word, its dropdown and these
    `cells`.
    """
    style = input_style(context, entry)
    header = max(width_for(word, context.theme.header_text) for word in entry.label.split() or [""])
    if not is_wordy(entry):
        return max(6.5, header - 1.5, width_for(entry.label, context.theme.header) / 2.6)
    texts = [*examples(context, entry), *(str(cell) for cell in cells if cell is not None)]
    return max(header, 11, min(_WIDEST, max((width_for(text, style) for text in texts), default=0)))


def value_style(context: BuildContext, line: OutputSpec, base: Style | None = None) -> Style:
    """The style `base`, or the usual one for a computed cell, with the number format of `line`."""
    base = base or context.theme.computed
    if line.type is Type.TEXT:
        return base.but(shrink=True)
    return base.but(
        number_format=looks.YES_NO if line.type is Type.YES_NO else _FORMATS.get(line.format, "General")
    )
