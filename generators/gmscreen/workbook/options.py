"""The choices that shape a workbook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from gmscreen import limits
from gmscreen.dice.seeded import checked_seed
from gmscreen.errors import InputError
from gmscreen.model.pack import Cells

Edition: TypeAlias = Literal["plain", "macro", "lite"]
Paper: TypeAlias = Literal["letter", "a4"]

_SPARE_FIGHTERS = 10


@dataclass(frozen=True)
class WorkbookOptions:
    """With no `fighters` the roster has the starter cast. `log` is typed into the log's first rows."""

    seed: int
    fighters: Sequence[Cells] | None = None
    log: Sequence[Cells] = ()
    rows: int = limits.DEFAULT_LOG_ROWS
    edition: Edition = "plain"
    paper: Paper = "letter"
    # Other copies have this seed too, so the book asks for a new one until it is changed.
    shared_seed: bool = False
    # The fewest rows that the roster has.
    roster_rows: int = limits.DEFAULT_ROSTER_ROWS
    # The titles of the GM's own sheets. A sheet that format 1 did not have takes another title.
    taken_titles: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        checked_seed(self.seed)
        if not max(1, len(self.log)) <= self.rows <= limits.LOG_ROWS:
            least = max(1, len(self.log))
            raise InputError(
                f"rows: {self.rows} will not do. Give a whole number from {least} to {limits.LOG_ROWS:,}."
            )

    def rows_for(self, fighters: int) -> int:
        """The roster's length for this number of `fighters`, with room to add some."""
        return max(fighters, min(limits.FIGHTERS, max(self.roster_rows, fighters + _SPARE_FIGHTERS)))

    @property
    def has_buttons(self) -> bool:
        """Whether the workbook needs the cells that the buttons use, as macros or as Lite's scripts."""
        return self.edition != "plain"
