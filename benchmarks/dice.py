"""Rolls a second and start-up time, beside the `d20` package.

`d20` gets an environment of its own, because its `lark-parser` would overwrite our `lark`.
Making it needs uv.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from figure import Figure, median_turn
from starting import GMSCREEN, in_turn

D20 = "d20==1.1.2"
EXPRESSIONS = (
    *("1d20", "1d20+5", "3d6", "8d6", "4d6kh3", "2d20kl1+5", "2d6ro<3", "(1d8+4)*2", "100d6"),
    *("8d6mi2", "4d6rr1", "3d6e6", "(1d8,1d6)kh1"),
)
# These two show costs that the others leave out, and have no aim.
NO_AIM = ("4d6kh3+N, never cached", "4d6kh3, with its working")
TURNS = 9

# Each side runs this in its own interpreter, and prints a rate for each line that it is sent.
# A new constant in every text gets past both sides' caches.
_TIMER = """
import itertools, sys, time
from {package} import roll
fresh = itertools.count()
def rate(action):
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < 0.1:
        for _ in range(100):
            action()
        done += 100
    return done / spent
others = {{
    "4d6kh3+N, never cached": lambda: roll(f"4d6kh3+{{next(fresh)}}").total,
    "4d6kh3, with its working": lambda: str(roll("4d6kh3")),
}}
for text in map(str.strip, sys.stdin):
    print(rate(others.get(text, lambda: roll(text).total)), flush=True)
"""


@contextmanager
def d20_python() -> Iterator[Path]:
    """An interpreter like this one that has `d20`, for as long as it is needed."""
    uv = shutil.which("uv")
    if uv is None:
        raise SystemExit("This benchmark needs uv, to install d20 in an environment of its own.")
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
        subprocess.run([uv, "pip", "install", "--quiet", "--python", python, D20], check=True)
        yield python


def rolls_a_second(baseline: Path) -> list[Figure]:
    """Rolls in a second of processor time, with the sides in turn. `baseline` is the Python with `d20`."""
    found = []
    with _timer(Path(sys.executable), "gmscreen") as ours, _timer(baseline, "d20") as theirs:
        for what in (*EXPRESSIONS, *NO_AIM):
            turns = [(_rate(ours, what), _rate(theirs, what)) for _ in range(TURNS)]
            rates, aim = median_turn(*zip(*turns, strict=True)), None if what in NO_AIM else (">=", 4)
            found.append(Figure(f"rolls of {what}", "/s", *rates, "`d20`", aim))
    return found


def start_up(baseline: Path) -> Figure:
    """The time of a whole `gmscreen roll`, beside a script that rolls with `d20` in `baseline`."""
    times = in_turn([GMSCREEN, "roll", "3d6"], [str(baseline), "-c", "import d20; d20.roll('3d6')"])
    return Figure("`gmscreen roll 3d6`, whole process", "ms", *times, "the same with `d20`", ("<=", 1))


def figures() -> list[Figure]:
    """Every figure of this benchmark."""
    with d20_python() as baseline:
        return [*rolls_a_second(baseline), start_up(baseline)]


def _timer(python: Path, package: str) -> subprocess.Popen[str]:
    command = [str(python), "-c", _TIMER.format(package=package)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _rate(timer: subprocess.Popen[str], what: str) -> float:
    assert timer.stdin and timer.stdout
    print(what, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())
