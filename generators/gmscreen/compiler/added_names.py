"""Names that every fight has gained since format 1 was released, and that a stored pack may already use.

Where a pack uses one for something of its own, our definition is taken out before the files are merged,
so the pack builds and plays as it did.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from gmscreen.files.values import to_number, to_yes_no
from gmscreen.names import fold
from gmscreen.resources import TEMPLATES

ADDED_ACTIONS = ("harm", "heal", "inflict", "lift", "also")
CONDITION_TABLE = "fighter_conditions"
TURN_ORDER, REROLL = "turn_order", "reroll_turn_order"
AS_LISTED, EACH_FIGHTER, EACH_SIDE = "as listed", "each fighter", "each side"

_Keys: TypeAlias = tuple[str, ...]
_REMOVE = "remove"
# The sections whose names every formula reads, those that a row's formulas read, and a fighter's.
_EVERYWHERE = (("rulings",), ("steps",))
_ROW = (*_EVERYWHERE, ("fight", "columns"), ("fight", "steps"), ("fight", "uses"))
_ROSTER = (*_EVERYWHERE, ("roster", "columns"), ("roster", "steps"), ("roster", "uses"))


def is_shipped(path: Path) -> bool:
    """Whether the file at `path` is one of ours: every-fight.yaml, or part of a shipped pack."""
    return path.resolve().is_relative_to(TEMPLATES.resolve())


def give_way(layers: Sequence[tuple[Path, dict[str, Any]]]) -> None:
    """Remove from our files each added name that a later file uses for something of its own.

    Args:
        layers: Each file of a pack with its parsed YAML, in the order of merging. The YAML is changed.
    """
    for number, (_, data) in enumerate(layers):
        ours = [earlier for path, earlier in layers[:number] if is_shipped(path)]
        for place in _taken(data) if ours else ():
            for earlier in ours:
                _drop(earlier, place)


def drop_unusable(data: dict[str, Any], is_ours: Callable[[_Keys], bool]) -> None:
    """Remove from a merged pack each added action that needs something which the pack lacks.

    Args:
        data: The merged YAML, which is changed.
        is_ours: Whether the key at a place was last written by every-fight.yaml.
    """
    amount = _at(data, ("fight", "columns", "amount"))
    has_amount = (
        isinstance(amount, dict)
        and str(amount.get("type") or "whole").lower() in ("whole", "number")
        and not (amount.get("choices") or amount.get("table"))
    )
    condition = ("fight", "columns", "condition")
    unusable: list[_Keys] = []
    if not (has_amount and "adjust" in _section(data, ("fight", "actions"))):
        unusable += [("fight", "actions", "harm"), ("fight", "actions", "heal")]
    if not (has_amount and _at(data, condition) is not None and is_ours(condition)):
        unusable += [("fight", "actions", "inflict"), ("fight", "actions", "lift"), condition]
    if not (_at(data, ("rulings", TURN_ORDER)) is not None and is_ours(("rulings", TURN_ORDER, "choices"))):
        unusable += [("rulings", REROLL)]
    for place in unusable:
        if _at(data, place) is not None and is_ours(place):
            _drop(data, place)
    # Ours were merged first, but belong after the pack's own.
    for section, name in (("tables", CONDITION_TABLE), ("rulings", TURN_ORDER), ("rulings", REROLL)):
        if name in _section(data, (section,)):
            data[section][name] = data[section].pop(name)


def _taken(data: dict[str, Any]) -> Iterator[_Keys]:
    """The places of the added names that this file uses for something of its own."""
    actions = {fold(name) for name in _section(data, ("fight", "actions"))}
    for name in ADDED_ACTIONS:
        if name in actions:
            yield "fight", "actions", name
    if _defines(data, _ROW, "condition"):
        yield "fight", "columns", "condition"
    fighter = (*_ROSTER, ("fight", "tracked"))
    for name in ("key", "joins"):
        if _defines(data, (*fighter, ("fight", "status")), name) or name in _headers(data):
            yield "roster", "columns", name
    if _defines(data, fighter, "dead"):
        yield "fight", "status", "dead"
    if _is_whole_table(_at(data, ("tables", CONDITION_TABLE))):
        yield "tables", CONDITION_TABLE
    elsewhere = set(_all_keys({key: data[key] for key in data if key.lower() not in ("rulings", "examples")}))
    for name in (TURN_ORDER, REROLL):
        if name in elsewhere or _is_whole_ruling(name, _section(data, ("rulings", name))):
            yield "rulings", name


def _is_whole_table(table: object) -> bool:
    """Whether this stands by itself as a table, rather than adding rows or columns to ours."""
    columns = _section(table, ("columns",))
    if not columns:
        return False
    first, rows = next(iter(columns)), _section(table, ("rows",))
    cells = {name for row in rows.values() for name in _section(row, ())}
    in_bands = bool(rows) and None not in map(to_number, rows)
    has_default = isinstance(columns[first], str) or "default" in _section(columns[first], ())
    names_rows = first not in cells and (first == "name" or in_bands or not has_default)
    return names_rows and cells <= set(columns)


def _is_whole_ruling(name: str, keys: dict[str, Any]) -> bool:
    """Whether this stands by itself as a ruling, rather than giving ours another default."""
    default = str(keys.get("default"))
    if name == REROLL:
        fits = to_yes_no(default) is not None and not default.isdigit()
    else:
        fits = fold(default) in map(fold, (AS_LISTED, EACH_FIGHTER, EACH_SIDE))
    return "reason" in keys and ("choices" in keys or not fits)


def _headers(data: dict[str, Any]) -> Iterator[str]:
    """The labels and aliases by which a file's roster columns go."""
    for column in _section(data, ("roster", "columns")).values():
        for key in ("label", "aliases"):
            given = _at(column, (key,))
            yield from (fold(str(word)) for word in (given if isinstance(given, list) else [given]))


def _defines(data: dict[str, Any], sections: Sequence[_Keys], name: str) -> bool:
    return any(name in _section(data, section) for section in sections)


def _all_keys(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        yield from map(str.lower, data)
    for value in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _all_keys(value)


def _at(data: object, place: _Keys) -> object:
    for key in place:
        data = _section(data, ()).get(key)
    return data


def _section(data: object, place: _Keys) -> dict[str, Any]:
    """The mapping at a place, with its keys in lower case, and without those that are being removed."""
    found = _at(data, place)
    items = found.items() if isinstance(found, dict) else ()
    return {key.lower(): value for key, value in items if value != _REMOVE}


def _drop(data: dict[str, Any], place: _Keys) -> None:
    """Remove one of our definitions, and the rows of the example fight that use it."""
    if isinstance(holder := _at(data, place[:-1]), dict):
        holder.pop(place[-1], None)
    if place[0] == "fight" and isinstance(example := _at(data, ("fight", "example")), list):
        # In our examples, `also` repeats a `harm`.
        names = {place[-1], "also"} if place[-1] == "harm" else {place[-1]}
        example[:] = [
            row for row in example if names.isdisjoint([*_section(row, ()), str(_at(row, ("action",)))])
        ]
