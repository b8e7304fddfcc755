"""Compiles the declarations of inputs, rulings and columns into `InputSpec`s.

In each function, `context` is the compiler's shared state: the pack as written, its tables, and the errors so
far.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gmscreen.compiler.context import CompileContext, label_of
from gmscreen.compiler.schema import EntryKeys
from gmscreen.errors import InputError
from gmscreen.files.values import to_number, to_yes_no
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Value
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.names import fold, quoted
from gmscreen.validation.cells import as_text, read_cell

_WIDEST = 9_999
_COPIED = {"label", "help", "type", "choices", "spellings", "table", "default", "min", "max", "empty"}


def resolve_like(context: CompileContext, section: Mapping[str, EntryKeys], place: Place) -> EntryKeys:
    """Return the keys of the input at `place` in `section`, with those that it inherits through `like`."""
    keys = section[str(place[-1])]
    seen, model = [keys], keys
    while model.like:
        calculator, _, name = model.like.rpartition(".")
        if calculator:
            if calculator not in context.keys.calculators:
                raise context.unknown((*place, "like"), "calculator", calculator, context.keys.calculators)
            section = context.keys.calculators[calculator].inputs
        if name not in section:
            raise context.unknown((*place, "like"), "input", name, section)
        if any((model := section[name]) is earlier for earlier in seen) or len(seen) > 20:
            raise context.fault((*place, "like"), "this leads in a circle. Spell out one of the entries.")
        seen.append(model)
        copied = (
            (model.model_fields_set & _COPIED)
            - keys.model_fields_set
            - ({"default"} if keys.blank else set())
        )
        keys = keys.model_copy(update={key: getattr(model, key) for key in copied})
    return keys


def declare_input(
    context: CompileContext, keys: EntryKeys, place: Place, cells: Sequence[str] = ()
) -> InputSpec:
    """Make the input that `keys` declare at `place`, with no default yet.

    For a table's column, `cells` are its values, from which its kind and range may be inferred.
    """
    name, kind = str(place[-1]), kind_of(keys, cells)
    if keys.table and keys.table not in context.keys.tables:
        raise context.unknown((*place, "table"), "table", keys.table, context.keys.tables)
    if keys.default is not None and keys.blank:
        raise context.fault(place, "this has both a `default` and a `blank`. Remove one.")
    with context.at((*place, "choices")):
        choices = tuple(as_text(choice) for choice in keys.choices)
        if len({fold(choice) for choice in choices} - {""}) < len(choices):
            raise InputError("a choice is empty, or is there twice. Remove it.")
    numbers = [number for cell in (keys.default, *cells) if (number := to_number(cell)) is not None]
    low = min([-_WIDEST, *numbers]) if keys.min is None else to_number(keys.min) or 0
    high = max([_WIDEST, *numbers]) if keys.max is None else to_number(keys.max) or 0
    if low > high:
        raise context.fault((*place, "min"), f"`min` is above `max` ({high}). Swap them.")
    return InputSpec(
        name,
        label_of(name, keys.label),
        kind,
        low=low,
        high=high,
        choices=choices,
        # An overlay that replaces the choices may leave some spellings with nothing to stand for.
        spellings=tuple(
            (name, choice)
            for choice in choices
            for name in keys.spellings.get(choice.lower(), ())
            if fold(name) not in map(fold, choices)
        ),
        table=keys.table,
        help=keys.help,
        empty=keys.empty,
        group=keys.group,
        rare=keys.rare,
        aliases=tuple(keys.aliases),
        inherit=keys.inherit,
    )


def with_default(context: CompileContext, entry: InputSpec, keys: EntryKeys, place: Place) -> InputSpec:
    """Return `entry` with the default in `keys`. A default that does not fit is reported at `place`."""
    with context.at((*place, "default")):
        return replace(entry, default=read_value(context, entry, keys.default))


def read_value(context: CompileContext, entry: InputSpec, typed: object) -> Value | None:
    """Check `typed`, a value written in the pack, against `entry`, and return it in its proper form."""
    if entry.table:
        context.table((), entry.table)
    return read_cell(entry, typed, context.tables)


def compile_entries(
    context: CompileContext,
    section: Mapping[str, EntryKeys],
    place: Place,
    *,
    fighters: Sequence[str] | None = (),
) -> dict[str, tuple[InputSpec, EntryKeys]]:
    """Compile a section of inputs. Return each that has no fault, with its resolved keys, by name.

    Args:
        context: The pack being compiled.
        section: The declarations, by name.
        place: Where the section is in the pack.
        fighters: The names of the inputs that may be of type `fighter`. None allows any.
    """
    found = {}
    for name in section:
        here = (*place, name)
        with context.compiling(here):
            keys = resolve_like(context, section, here)
            entry = declare_input(context, keys, here)
            if entry.kind is InputKind.FIGHTER and fighters is not None and name not in fighters:
                raise InputError("only a column of the log can name a fighter. Choose another type.")
            if entry.table and context.table((*here, "table"), entry.table).banded:
                raise InputError(
                    f"{quoted(entry.table)} is in bands. Type a number here, and give a step the table. "
                    "If its rows are names, give its first column `type: text`."
                )
            found[name] = with_default(context, entry, keys, here), keys
    return found


def kind_of(keys: EntryKeys, cells: Sequence[str]) -> InputKind:
    """Return the kind of input that `keys` declare. With no `type`, infer it from the default or `cells`."""
    if keys.table or keys.choices:
        return InputKind.ROW if keys.table else InputKind.CHOICE
    if keys.type:
        return InputKind(keys.type)
    bounds = [bound for bound in (keys.min, keys.max) if bound is not None]
    samples = [keys.default] if keys.default else list(cells)
    if bounds or (keys.blank and not samples) or (samples and None not in map(to_number, samples)):
        numbers = map(to_number, [*bounds, *samples, *cells])
        return InputKind.NUMBER if any(isinstance(number, float) for number in numbers) else InputKind.WHOLE
    return InputKind.YES_NO if samples and None not in map(to_yes_no, samples) else InputKind.TEXT
