"""`BuildContext`: the state that all the sheets of one workbook share while it is built."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from gmscreen import limits
from gmscreen.formula import Node, Value
from gmscreen.model.pack import CompiledPack
from gmscreen.model.program import FighterState, PreviousRow, Program
from gmscreen.workbook.helper_cells import HelperCells, HelperStack
from gmscreen.workbook.options import WorkbookOptions
from gmscreen.workbook.sheet_titles import RESERVED_TITLES, free_title, pack_titles
from gmscreen.workbook.theme import SheetTheme
from gmscreen.xlsx import Binding, Book, Cell, Formula, NamedSource, Range, Sheet, formula


@dataclass(frozen=True)
class LookupIndex:
    """The columns by which a row of a table or of the roster is found.

    Each column starts at row 1, except that those of a table in bands start at row 0.
    """

    dropdown: NamedSource
    names: Range
    keys: Range
    aliases: Range | None = None
    # For a table in bands, where `keys` are the numbers: the row that each stands for.
    rows: Range | None = None
    # For the roster: the fighters' short keys, such as b5, in the same form as `keys`.
    short_keys: Range | None = None


@dataclass(frozen=True)
class ButtonAnchor:
    """A button of the macro edition: its caption, the macro that it runs, and the cells that it covers."""

    caption: str
    macro: str
    cells: Range


class ProgramCells(Protocol):
    """A program that is being written into cells. `emitter.Emitter` is one."""

    helpers: HelperCells
    program: Program

    def formula(self, node: Node) -> Binding:
        """Translate `node`, one of the program's formulas, into a formula that refers to cells."""


class BuildContext:
    """The workbook that is being built for `pack` with `options`, and the cells that its sheets share."""

    def __init__(self, pack: CompiledPack, options: WorkbookOptions) -> None:
        self.pack, self.options = pack, options
        self.book = Book(pack.title, paper=options.paper)
        self.theme = SheetTheme(pack.color)
        self._foreign_titles = pack_titles(pack) | {title.lower() for title in options.taken_titles}
        self._sheet = self.book.sheet("gm_shared", hidden=True)
        self._sheet.protect()
        # For what is worked out once for the whole book.
        self.helpers = HelperStack(self._sheet.cell(limits.WORKBOOK_POOL + 3, 1), hide=False)
        self._lists: dict[tuple[Value, ...], Range] = {}
        # What any program may name: the settings, and the columns of the tables and the roster.
        self.shared: dict[str, Binding] = {}
        self.indexes: dict[str, LookupIndex] = {}
        # For each test of a pool's faces that rests on the settings alone, the faces that pass it.
        self.good_faces: dict[object, Binding] = {}
        self.seed: Cell = self.helpers.slot("Seed")
        # Words for the first thing that is wrong in the seed, the tables or the rulings; or empty text.
        self.problem: Cell = self.helpers.slot("Problem")
        self.problems: list[Binding] = []
        # How a program reads the fight below the last row of the log. The Status sheet gives it.
        self.at_end: Callable[[ProgramCells, FighterState | PreviousRow], Binding] | None = None
        # Cells that are to link to the seed, once Start has it.
        self.seed_links: list[Cell] = []
        self.anchors: list[ButtonAnchor] = []
        # Each sheet that Start links to, with its purpose.
        self.contents: dict[Sheet, str] = {}

    @property
    def has_macros(self) -> bool:
        """Whether this is the macro edition."""
        return self.options.edition == "macro"

    @property
    def counting(self) -> Range:
        """1, 2, 3 and so on down a column, as far as the largest pool."""
        if () not in self._lists:
            self._lists[()] = self._sheet.block(1, 1, rows=limits.WORKBOOK_POOL)
            self._lists[()].put_each(range(1, limits.WORKBOOK_POOL + 1))
        return self._lists[()]

    def listed(self, values: Sequence[Value]) -> Range:
        """A row of cells that hold `values`. Equal lists share their cells."""
        if (key := tuple(values)) not in self._lists:
            self._lists[key] = self.helpers.slot("List").columns(len(key)).put_each(key)
        return self._lists[key]

    def sheet(self, title: str, purpose: str, *, tab: str | None = None, zoom: int = 100) -> Sheet:
        """Add a sheet of our own. `purpose` is its line on Start, and `tab` the color of its tab.

        `zoom` is a percentage. Unless `title` is one of `RESERVED_TITLES`, it yields to a pack's or a GM's
        sheet, as "Rules 2".
        """
        if title.lower() not in RESERVED_TITLES:
            title = free_title(title, {*self._foreign_titles, *self._titles_in_use})
        return self._add_sheet(title, purpose, tab, zoom)

    def titled_sheet(self, title: str, purpose: str, *, tab: str | None = None) -> Sheet:
        """Add a sheet for a pack's table or calculator, named as nearly after `title` as Excel allows.

        `purpose` and `tab` are as for `sheet`.
        """
        return self._add_sheet(free_title(title, self._titles_in_use), purpose, tab, 100)

    @property
    def _titles_in_use(self) -> set[str]:
        return {sheet.name.lower() for sheet in self.book.sheets}

    def _add_sheet(self, title: str, purpose: str, tab: str | None, zoom: int) -> Sheet:
        sheet = self.book.sheet(title, tab=tab, zoom=zoom)
        self.contents[sheet] = purpose
        sheet.protect()
        return sheet

    def dropdown(self, name: str, names: Range, count: Binding) -> NamedSource:
        """A dropdown's source, of the first `count` cells of `names`. `name` goes into its defined name."""
        live = formula("SPAN(first, INDEX(names, MAX(1, count)))", first=names[0], names=names, count=count)
        self.book.define(f"gm_list_{name}", live)
        return NamedSource(f"gm_list_{name}")

    def settle_problems(self) -> None:
        """Fill `problem`, once every sheet has added to `problems`."""
        cells = [self.helpers.slot("Problem").put(problem) for problem in self.problems]
        self.problem.put(first_words(cells[0].to(cells[-1])))


def first_words(cells: Binding) -> Formula:
    """A formula for the first text among `cells` that is not empty, or else for empty text."""
    return formula('IFERROR(INDEX(cells, MATCH("?*", cells, 0)), "")', cells=cells)
