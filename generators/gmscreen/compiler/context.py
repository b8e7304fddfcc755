"""The state that all parts of the compiler share: the pack as written, its tables, and the errors so far."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

from gmscreen.compiler.builder import FormulaTooLong, ProgramBuilder
from gmscreen.compiler.schema import PackKeys
from gmscreen.compiler.source import Source
from gmscreen.compiler.terms import Namespace, Term
from gmscreen.errors import FileError, GmscreenError
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Value
from gmscreen.model.table import Table
from gmscreen.names import quoted, unknown

_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")
_TAKEN = {"seed", "roll", "roll_number", "result", "notes", "face", "yes", "no", "true", "false", "nobody"}


class AlreadyReported(Exception):
    """Stops compiling something whose error is already recorded, so that it causes no further errors."""


@dataclass(frozen=True)
class PerRowField:
    """A field with a value for each row of `table`. `rows` has each row's name, by the name of its field."""

    table: str
    rows: Mapping[str, Value]


class GlobalScope(Namespace, Protocol):
    """The outermost scope. `builder` collects the pack's settings program."""

    builder: ProgramBuilder

    def read(self, dotted: str) -> Term:
        """Return the term for `dotted`, a name such as `hit` or `who.weapon.damage`."""


class CompileContext:
    """One pack being compiled. `keys` is `source` as the schema checked it, without the faulty parts."""

    # The rulings and the steps at the top of the pack, which every formula can read.
    top: GlobalScope

    def __init__(self, source: Source, keys: PackKeys, failed: set[str]) -> None:
        self.source = source
        self.keys = keys
        # The names that failed to compile. A formula that reads one gets no second error.
        self.failed = failed
        self.tables: dict[str, Table] = {}
        self.per_row: dict[str, PerRowField] = {}
        # The definitions and functions now being compiled, outermost first, to detect circular references.
        self.pending: list[tuple[object, str]] = []
        self.expansions = 0
        # The function being expanded was given a long argument, so its caller is to blame if it overflows.
        self.has_long_argument = False

    def builder(self) -> ProgramBuilder:
        """Return a builder for a new program, whose fields cannot shadow a table's column or a setting."""
        columns = (f"{table.name}:{entry.name}" for table in self.tables.values() for entry in table.columns)
        return ProgramBuilder([*columns, *self.keys.rulings, *self.keys.steps])

    def fault(self, place: Place, message: str) -> AlreadyReported:
        """Record the error `message` at `place`, and return an exception for the caller to raise."""
        self.source.fault(place, message)
        return AlreadyReported()

    def unknown(self, place: Place, kind: str, name: str, names: Iterable[str]) -> AlreadyReported:
        """Record at `place` that no `kind` is called `name`, suggesting one of `names`, as `fault` does."""
        return AlreadyReported() if name in self.failed else self.fault(place, unknown(kind, name, names))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Record any error in the block at `place`, and raise AlreadyReported."""
        try:
            yield
        except FileError as error:
            self.source.faults += error.faults
            raise AlreadyReported from None
        except GmscreenError as error:
            if isinstance(error, FormulaTooLong) and self.has_long_argument:
                raise
            raise self.fault(place, str(error)) from None

    @contextmanager
    def recovering(self, place: Place) -> Iterator[None]:
        """Record any error in the block at `place`, and carry on after the block."""
        with suppress(AlreadyReported), self.at(place):
            yield

    @contextmanager
    def compiling(self, place: Place) -> Iterator[None]:
        """Like `recovering`. After an error, uses of the name that ends `place` cause no further errors."""
        with self.recovering(place):
            try:
                yield
            except (AlreadyReported, GmscreenError):
                self.failed.add(str(place[-1]))
                raise

    def table(self, place: Place, name: str) -> Table:
        """Return the table `name`, or report at `place` that there is none."""
        if name not in self.tables:
            raise self.unknown(place, "table", name, self.tables)
        return self.tables[name]

    def check_name(self, place: Place, taken: Iterable[str] = (), *, field: bool = True) -> None:
        """Report the last key of `place` if it is not a valid name, or is one of `taken`.

        With `field`, formulas will read it, so reserved words such as `seed` are refused too.
        """
        name = str(place[-1])
        if not _NAME.fullmatch(name):
            cure = "Use up to 60 of the letters a to z, digits and _, and start with a letter."
            self.source.fault(place, f"{quoted(name)} cannot be a name. {cure}")
        elif name in taken or (field and (name in _TAKEN or keyword.iskeyword(name))):
            self.source.fault(place, f"the name {quoted(name)} is taken. Choose another.")


def label_of(name: str, label: str) -> str:
    """Return `label`, or if that is empty, make one from `name`: hit_points gives "Hit points"."""
    return label or name.replace("_", " ").capitalize()
