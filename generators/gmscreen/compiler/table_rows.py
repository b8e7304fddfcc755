"""Gathers a table's rows from its `rows` key and its files, and merges those that name the same row."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from gmscreen import limits
from gmscreen.compiler.context import CompileContext, label_of
from gmscreen.compiler.inputs import kind_of, resolve_like
from gmscreen.compiler.schema import TableKeys
from gmscreen.compiler.source import Origin, Source
from gmscreen.errors import FileError, InputError
from gmscreen.files.row_faults import RowFault, summarized
from gmscreen.files.values import to_number
from gmscreen.files.yaml_text import Place
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.names import fold, quoted, unknown
from gmscreen.validation.headers import Headers


@dataclass(frozen=True)
class WrittenCell:
    """An unchecked cell. `where` is its place in the YAML, or the name of its file if it has a `row`."""

    value: object
    where: str
    origin: Origin
    row: int | None = None

    @property
    def place(self) -> str:
        return self.where if self.row is None else f"{self.where}, row {self.row}"


WrittenRow: TypeAlias = dict[str, WrittenCell]
# Gives the same value for all spellings of one row's name.
_Identity: TypeAlias = Callable[[object], object]


def gather_rows(context: CompileContext, keys: TableKeys, place: Place) -> tuple[list[WrittenRow], bool]:
    """Return the rows of the table `keys` at `place`, and whether its first column holds numeric bands.

    `context` holds the pack's files, and collects any errors.
    """
    if not keys.columns:
        raise InputError("this table has no columns. Give it one that names its rows.")
    source, first, table = context.source, next(iter(keys.columns)), str(place[-1])
    own = list(_yaml_rows(source, keys, place))
    files = [
        (origin, _file_rows(source, keys, name, origin))
        for name, origin in (source.table_files.get(table, []) if keys.file else [])
    ]
    removed = source.removed_rows.get(table, [])
    names = [row[first] for row in own]
    for origin, in_file in files:
        gone = {fold(name) for name, where, _ in removed if source.is_later(where, origin)}
        names += [row[first] for row in in_file if _by_name(row[first].value) not in gone]
    banded = _is_banded(context, keys, (*place, "columns", first), names)
    identity = _by_number if banded else _by_name
    rows = _distinct(source, own, first, identity)
    mentions = [
        (source.first_origins.get((*place, "rows", str(row[first].value)), row[first].origin), key)
        for key, row in rows.items()
    ]
    in_files: dict[object, str] = {}
    for origin, in_file in files:
        gone_rows = {identity(name) for name, where, _ in removed if source.is_later(where, origin)}
        distinct = _distinct(source, in_file, first, identity)
        unclaimed = {key: row[first] for key, row in rows.items() if key not in distinct}
        for key, row in distinct.items():
            in_files[key] = str(row[first].value)
            if key not in gone_rows:
                key = key if key in rows or banded else _match_number(source, row[first], unclaimed) or key
                _merge(source, rows.setdefault(key, row), row, first)
                mentions.append((origin, key))
    for name, origin, was_there in removed:
        if not was_there and identity(name) not in in_files:
            cause = unknown("row", name, [*keys.rows, *in_files.values()])
            source.faults.append(f"{origin.shown}, line {origin.line}: there is nothing to remove: {cause}")
    if len(rows) > limits.TABLE_ROWS:
        raise InputError(f"this has {len(rows):,} rows. Keep a table to {limits.TABLE_ROWS:,}.")
    # An overlay's new rows follow those of the pack below it, and a row that it changes keeps its place.
    mentions.sort(key=lambda mention: source.layers.index(mention[0].path))
    return [rows[key] for key in dict.fromkeys(key for _, key in mentions)], banded


def _by_name(name: object) -> str:
    return fold(str(to_number(name) if type(name) is float else name))


def _by_number(name: object) -> object:
    return _by_name(name) if (number := to_number(name)) is None else number


def _is_banded(context: CompileContext, keys: TableKeys, place: Place, names: list[WrittenCell]) -> bool:
    """Whether the first column holds numbers. With no `type`, 007 beside 7 shows that it holds names."""
    column = resolve_like(context, keys.columns, place)
    texts = [str(float(name.value) if isinstance(name.value, float) else name.value) for name in names]
    if kind_of(column, texts) not in (InputKind.WHOLE, InputKind.NUMBER):
        return False
    if kind_of(column, []) is not InputKind.TEXT:
        return True
    spellings = {(_file_of(name), _by_number(name.value), str(name.value)) for name in names}
    return len(spellings) == len({spelling[:2] for spelling in spellings})


def _file_of(cell: WrittenCell) -> object:
    return cell.origin.path if cell.row is None else cell.origin


def _distinct(
    source: Source, rows: list[WrittenRow], first: str, identity: _Identity
) -> dict[object, WrittenRow]:
    """Key the rows by identity. An overlay's row replaces its twin, but twins in one file are a fault."""
    found: dict[object, WrittenRow] = {}
    for row in rows:
        name = row[first]
        twin = found.get(key := identity(name.value))
        if twin and (_file_of(twin[first]) == _file_of(name) or identity is _by_name):
            other = f"row {twin[first].row}" if name.row else "another row"
            same = str(twin[first].value) == str(name.value) or identity is _by_number
            why = "" if same else ", and letter case, spaces and hyphens do not count"
            source.faults.append(
                f"{name.place}: {other} is also {quoted(twin[first].value)}{why}. Rename one."
            )
        else:
            found[key] = row
    return found


def _match_number(source: Source, name: WrittenCell, others: dict[object, WrittenCell]) -> object:
    """Find the row that a file's row changes, if Excel has stored its name, such as .38, as a number."""
    if (number := to_number(name.value)) is None:
        return None
    equal = [key for key, other in others.items() if to_number(other.value) == number]
    if len(equal) == 1 and not isinstance(name.value, str):
        return equal[0]
    if equal:
        source.warnings.append(
            f"{name.place}: {quoted(name.value)} is a new row beside {quoted(others[equal[0]].value)}. "
            "To change that row, spell its name the same way."
        )
    return None


def _merge(source: Source, row: WrittenRow, from_file: WrittenRow, first: str) -> None:
    """A file's cells win over the `rows` of its own pack, but not over those of a later overlay."""
    for column, cell in list(from_file.items()):
        if column not in row or not (column == first or source.is_later(row[column].origin, cell.origin)):
            row[column] = cell


def _yaml_rows(source: Source, keys: TableKeys, place: Place) -> Iterator[WrittenRow]:
    first = next(iter(keys.columns))
    for name, cells in keys.rows.items():
        here: Place = (*place, "rows", name)
        row = {first: WrittenCell(name, source.where(here), source.origin(here))}
        for column, value in (cells or {}).items():
            here = (*place, "rows", name, column)
            if column not in keys.columns:
                # An overlay that removes a column removes its cells.
                if not source.inherited(here):
                    source.fault(here, unknown("column", column, keys.columns))
            elif value is not None:
                row[column] = WrittenCell(value, source.where(here), source.origin(here))
        yield row


def _file_rows(source: Source, keys: TableKeys, name: str, origin: Origin) -> list[WrittenRow]:
    from gmscreen.files.tables import read_table

    specs = [
        InputSpec(column, label_of(column, its.label), InputKind.TEXT, aliases=tuple(its.aliases))
        for column, its in keys.columns.items()
    ]
    headers, first = Headers(specs), specs[0]
    table = read_table(source.locate_file(origin, name), headers.knows, max_rows=limits.TABLE_ROWS)
    columns = [headers.find(header) for header in table.headers]
    header_place = f"{table.name}, row {table.header_row}"
    if not any(columns):
        example = quoted(",".join(spec.label for spec in specs))
        raise FileError(f"{table.name}: this file has no header row. Add one at the top, such as {example}.")
    if table.rows and first not in columns:
        raise FileError(
            f"{header_place}: no column is called {quoted(first.label)}. Put that header over the names."
        )
    source.warnings += table.warnings
    for header, entry in zip(table.headers, columns, strict=True):
        if entry is None:
            source.warnings.append(f"{table.name}: {headers.unknown(header)} Its cells are left out.")
        elif columns.count(entry) > 1:
            source.faults.append(
                f"{header_place}: two columns are {quoted(entry.label)}. Remove or rename one."
            )
    rows = {
        raw.number: {
            entry.name: WrittenCell(cell, table.name, origin, raw.number)
            for entry, cell in zip(columns, raw.cells, strict=True)
            if entry and cell is not None
        }
        for raw in table.rows
    }
    named = [row for row in rows.values() if first.name in row]
    # Text in unknown columns alone, such as a footnote, is no fault unless the file has nothing else.
    unnamed = [number for number, row in rows.items() if first.name not in row and (row or not named)]
    source.faults += summarized(
        table.name, (RowFault(n, first.name, "this is blank. Name the row, or remove it.") for n in unnamed)
    )
    return named
