"""Builds a game's kit: loads the pack, reads the roster, makes the workbook and the PDFs, and writes them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, cast, get_args

from gmscreen import cards, limits
from gmscreen.compiler.discovery import available_packs
from gmscreen.compiler.loading import load
from gmscreen.dice.seeded import checked_seed, random_seed
from gmscreen.errors import InputError
from gmscreen.excel.editions import edition_files, suffix_of
from gmscreen.kit.contents import Kit
from gmscreen.kit.rosters import pack_and_roster
from gmscreen.model.pack import CompiledPack
from gmscreen.names import counted, fold, quoted, unknown
from gmscreen.validation.cells import with_rulings
from gmscreen.workbook import WorkbookOptions, lay_out
from gmscreen.workbook.odds import odds_warnings
from gmscreen.workbook.options import Edition, Paper

FilePath: TypeAlias = str | os.PathLike[str]
PackChoice: TypeAlias = FilePath | CompiledPack


@dataclass(frozen=True)
class BuildOptions:
    """The flags of `gmscreen build`, unchecked. `build` describes each."""

    out: FilePath = "kits"
    roster: FilePath | None = None
    excel: str = "plain"
    paper: str = "letter"
    seed: int | str | None = None
    rulings: Mapping[str, object] | None = None
    rows: int = limits.DEFAULT_LOG_ROWS
    fonts: FilePath | Iterable[FilePath] = ()
    force: bool = False


def build(
    pack: PackChoice | Iterable[PackChoice] = (),
    out: FilePath = "kits",
    *,
    roster: FilePath | None = None,
    excel: str = "plain",
    paper: str = "letter",
    seed: int | None = None,
    rulings: Mapping[str, object] | None = None,
    rows: int = limits.DEFAULT_LOG_ROWS,
    fonts: FilePath | Iterable[FilePath] = (),
    force: bool = False,
) -> list[Path]:
    """Write a game's workbook, cards and screen, as `gmscreen build` does, and return their paths.

    Either every file is written or none is. What the command prints as a warning is a UserWarning.

    Args:
        pack: A pack's name or path, a `Pack`, or a list of them. By default, every installed pack.
        out: The folder to write in. It is made if need be.
        roster: A CSV or XLSX file of fighters, or a filled workbook. By default, the starter cast.
        excel: The edition of the workbook: "plain", "macro" or "lite".
        paper: "letter" or "a4".
        seed: The dice seed, from 0 to 999,999. By default it is random.
        rulings: Values for rulings, by name. Each applies to every pack that has it.
        rows: The length of the fight log.
        fonts: Font files for characters that ours lack, such as kanji.
        force: Replace files even if someone has changed them.

    For example, `build("l5r", "kits", paper="a4")[0]` is `Path("kits/l5r.xlsx")`.
    """
    kit = build_kit(pack, BuildOptions(out, roster, excel, paper, seed, rulings, rows, fonts, force))
    for warning in dict.fromkeys(kit.warnings):
        warnings.warn(warning, stacklevel=2)
    return kit.paths


def build_kit(chosen: PackChoice | Iterable[PackChoice], options: BuildOptions) -> Kit:
    """Do the work of `build` for the `chosen` packs, and return what was written, with its summaries.

    `options` holds the other arguments of `build`.
    """
    book_options = _workbook_options(options)
    fonts = tuple(map(Path, _listed(options.fonts)))
    print_options = cards.PrintOptions(paper=book_options.paper, parts=("cards", "screen"), fonts=fonts)
    packs = _load_packs(_listed(chosen) or available_packs())
    _check_choices(packs, options)

    # Every roster and ruling is checked before the slow work starts.
    kit, games = Kit(Path(options.out)), []
    for pack in packs:
        pack, roster = pack_and_roster(pack, None if options.roster is None else Path(options.roster))
        games.append((with_rulings(pack, _rulings_of(pack, options)), roster.fighters))
        kit.warnings += [*roster.warnings, *pack.warnings, *odds_warnings(games[-1][0])]

    for pack, fighters in games:
        _add_workbook(kit, pack, replace(book_options, fighters=fighters))
        kit.add_printed(cards.make(pack, fighters, print_options))

    kit.write(force=options.force)
    return kit


def _workbook_options(options: BuildOptions) -> WorkbookOptions:
    seed, edition, paper = options.seed, str(options.excel).lower(), str(options.paper).lower()
    if edition not in get_args(Edition):
        raise InputError(f"excel: {unknown('edition', edition, get_args(Edition))}")
    if paper not in get_args(Paper):
        raise InputError(f"paper: {unknown('paper', paper, get_args(Paper))}")
    if type(options.rows) is not int:
        raise InputError(f"rows: {quoted(options.rows)} will not do. Give a whole number.")
    return WorkbookOptions(
        random_seed() if seed is None else checked_seed(seed.strip() if isinstance(seed, str) else seed),
        rows=options.rows,
        edition=cast(Edition, edition),
        paper=cast(Paper, paper),
    )


def _listed(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _load_packs(chosen: Sequence[PackChoice]) -> list[CompiledPack]:
    by_name: dict[str, CompiledPack] = {}
    for choice in chosen:
        pack = choice if isinstance(choice, CompiledPack) else load(choice)
        if by_name.setdefault(pack.name.lower(), pack).path != pack.path:
            raise InputError(
                f"two packs are called {quoted(pack.name)}. Give one another `name`, or another --out."
            )
    return list(by_name.values())


def _check_choices(packs: Sequence[CompiledPack], options: BuildOptions) -> None:
    if options.roster is not None and len(packs) > 1:
        raise InputError(
            f"a roster is for one game. Name it, as in: gmscreen build {packs[0].name} --roster FILE"
        )
    known = [name for pack in packs for name in pack.rulings]
    for name in options.rulings or ():
        if fold(name) not in map(fold, known):
            raise InputError(f"--ruling: {unknown('ruling', name, known)}")


def _rulings_of(pack: CompiledPack, options: BuildOptions) -> dict[str, object]:
    own = set(map(fold, pack.rulings))
    return {name: value for name, value in (options.rulings or {}).items() if fold(name) in own}


def _add_workbook(kit: Kit, pack: CompiledPack, options: WorkbookOptions) -> None:
    book = kit.folder / (pack.name + suffix_of(options.edition))
    summary = [counted(len(pack.calculators), "calculator")]
    if pack.fight:
        summary += [
            counted(len(options.fighters or ()), "fighter"),
            f"a log of {counted(options.rows, 'row')}",
        ]
    kit.workbooks.append(book)
    for path, content in edition_files(lay_out(pack, options), book).items():
        kit.files[path] = content
        kit.summaries[path] = ", ".join(summary) if path == book else "to paste into xlwings Lite"
