"""Editing a full fight log in LibreOffice, beside the released version's workbook and a longer log.

It needs Linux, for LibreOffice's processor time, and a git checkout, for the released version's code.
"""

from __future__ import annotations

import io
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from figure import Figure, median_turn, use_test_support

from gmscreen.compiler.discovery import shipped
from gmscreen.model.program import Field, Program
from gmscreen.model.slicing import dependencies
from gmscreen.packs import Pack, load
from gmscreen.workbook import WorkbookOptions, lay_out

ROWS, FIGHTERS, SEED = 300, 12, 1
LAUNCHES, REPEATS = 3, 9
# Two launches of one workbook can differ by a tenth or more, so comparing workbooks takes more of them.
LAUNCHES_BESIDE_RELEASE, LONG_LAUNCHES = 8, 2
RELEASE = "5c28054"
# Run by the released code. It makes a fight that both versions can play, and its own workbook of it.
_RELEASED_FIGHT = """
import json, pathlib, random, sys
from gmscreen.packs import load
from gmscreen.workbook import Options, lay_out
from support.fights import random_log, random_roster

game, rows, count, seed = sys.argv[1], *map(int, sys.argv[2:])
pack, rng = load(game), random.Random(seed)
fighters = random_roster(rng, pack, count)
log, _ = random_log(rng, pack, fighters, rows, seed)
log[0] = log[-1] = {"who": fighters[1]["name"], "action": "adjust", "amount": 1}
book = lay_out(pack, Options(seed, fighters=fighters, log=log, rows=rows)).book
pathlib.Path("released.xlsx").write_bytes(book.to_bytes())
print(json.dumps([fighters, log]))
"""


class Times(NamedTuple):
    """Each turn's milliseconds for a full recalculation, an edit in the first row, and one in the last.

    Those edits end when every sheet is up to date. `shown` is an edit in the last row that ends when the top
    of Fight and the row's sentence are: LibreOffice leaves the other sheets until they are looked at.
    `roster` is an edit of the Roster, if that was timed.
    """

    full: Sequence[float]
    first: Sequence[float]
    last: Sequence[float]
    shown: Sequence[float]
    roster: Sequence[float] = ()


def figures() -> list[Figure]:
    """For each shipped game, the figures beside the release if it had that game, and those for a last row.

    A log of ten times the rows takes minutes, so only the game that tracks the most fields has one.
    """
    use_test_support()
    packs = [load(game) for game in shipped()]
    widest = max(packs, key=lambda pack: len(pack.fight.tracked) if pack.fight else 0)
    found: list[Figure] = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _unpack_release(folder)
        for pack in packs:
            if (folder / "templates" / "packs" / pack.name).is_dir():
                found += beside_release(pack, folder)
            found += last_row(pack)
    return [*found, *longer_log(widest)]


def beside_release(pack: Pack, folder: Path) -> Iterator[Figure]:
    """The same fight in our workbook, in ours with no optimizer, and in that of the release in `folder`."""
    paths = os.pathsep.join(str(folder / part) for part in ("generators", "tests"))
    command = [sys.executable, "-c", _RELEASED_FIGHT, pack.name, *map(str, (ROWS, FIGHTERS, SEED))]
    output = subprocess.check_output(command, cwd=folder, env={**os.environ, "PYTHONPATH": paths})
    fighters, log = json.loads(output)
    with patch("gmscreen.workbook.fight.log_cells.optimize", _not_optimized):
        unoptimized = _book(pack, fighters, log)
    # Ours is in the middle, so that it is timed next to each of the others.
    books = [unoptimized, _book(pack, fighters, log), (folder / "released.xlsx").read_bytes()]
    plain, ours, theirs = _time(books, LAUNCHES_BESIDE_RELEASE)
    beside, aim = "the release", ("<=", 1.5)
    game = f"`{pack.name}`"
    yield Figure(
        f"{game}: recalculating {ROWS} rows", "ms", *median_turn(ours.full, theirs.full), beside, aim
    )
    yield Figure(
        f"{game}: an edit in the first row", "ms", *median_turn(ours.first, theirs.first), beside, aim
    )
    yield Figure(
        "the same without the optimizer", "ms", *median_turn(plain.first, ours.first), "with it", (">=", 1.5)
    )


def last_row(pack: Pack) -> Iterator[Figure]:
    """An edit at the end of a fight that uses every action and column."""
    (times,) = _time([_random_fight(pack, ROWS)], LAUNCHES)
    what, beside = f"`{pack.name}`: an edit in the last of {ROWS} rows", "recalculating"
    yield Figure(what, "ms", *median_turn(times.last, times.full), beside, ("<=", 0.1))
    yield Figure("the same, until Fight is up to date", "ms", *median_turn(times.shown, times.full), beside)


def longer_log(pack: Pack) -> Iterator[Figure]:
    """Such a fight in ten times the rows."""
    books = [_random_fight(pack, rows) for rows in (ROWS, 10 * ROWS)]
    short, long = _time(books, LONG_LAUNCHES, roster=True)
    game, few, many, aim = f"`{pack.name}`", f"{ROWS} rows", f"{10 * ROWS:,} rows", ("<=", 12)
    yield Figure(f"{game}: recalculating {many}", "ms", *median_turn(long.full, short.full), few, aim)
    yield Figure(
        f"{game}: an edit in the first of {many}", "ms", *median_turn(long.first, short.first), few, aim
    )
    yield Figure("the same, for an edit of the Roster", "ms", *median_turn(long.roster, short.roster), few)


def _random_fight(pack: Pack, rows: int) -> bytes:
    from support.fights import random_log, random_roster

    rng = random.Random(SEED)
    fighters = random_roster(rng, pack, FIGHTERS)
    log, _ = random_log(rng, pack, fighters, rows, SEED)
    log[0] = log[-1] = {"who": fighters[1]["name"], "action": "adjust", "amount": 1}
    return _book(pack, fighters, log)


def _not_optimized(fields: Sequence[Field], wanted: Collection[str], *_: object) -> tuple[Program, set[str]]:
    """Stands in for `optimize`, and gives each step a column."""
    return Program(tuple(dependencies(fields, wanted))), set()


def _unpack_release(folder: Path) -> None:
    command = ["git", "archive", RELEASE, "generators", "templates", "tests/support"]
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.check_output(command, cwd=Path(__file__).parent.parent))
    ) as tar:
        tar.extractall(folder, filter="data")


def _book(pack: Pack, fighters: Any, log: Any) -> bytes:
    return lay_out(pack, WorkbookOptions(SEED, fighters=fighters, log=log, rows=len(log))).book.to_bytes()


def _time(books: Sequence[bytes], launches: int, *, roster: bool = False) -> list[Times]:
    """The processor times of each workbook, over so many `launches` of LibreOffice.

    The workbooks take turns, so a slow spell falls on all of them. Each has a LibreOffice of its own, since
    one that is opened second in the same process is about a tenth slower.
    """
    from support.office import Office

    samples: list[list[list[float]]] = [[] for _ in books]
    for _ in range(launches):
        with ExitStack() as stack:
            offices = [stack.enter_context(Office(timeout=900)) for _ in books]
            documents = [office.open(book) for office, book in zip(offices, books, strict=True)]
            if errors := [place for document in documents for place in document.errors()]:
                raise SystemExit(
                    f"The workbook has an error in {errors[0]}, so its times would mean nothing."
                )
            for repeat in range(REPEATS):
                for office, document, its in zip(offices, documents, samples, strict=True):
                    clock = [office.processor_time()]
                    document.calculate_all()
                    clock.append(office.processor_time())
                    for row in (0, -1):
                        document.time_edit(("fight_amount", row), 2 + repeat % 2)
                        clock.append(office.processor_time())
                    document.evaluate([{("fight_amount", -1): 4}], ["Fight!A1:Z10", ("fight_result", -1)])
                    clock.append(office.processor_time())
                    if roster:
                        document.time_edit(("roster_order", 0), 2 + repeat % 2)
                        clock.append(office.processor_time())
                    its.append([1000 * (end - start) for start, end in pairwise(clock)])
    return [Times(*zip(*its, strict=True)) for its in samples]
