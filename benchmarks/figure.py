"""One measure, beside its baseline and what it is meant to reach."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

_TESTS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge}
_SIGNS = {"<=": "≤", "<": "<", ">=": "≥"}


@dataclass(frozen=True)
class Figure:
    """`ratio` bounds ours over the baseline, as ("<=", 1.5). `most` bounds ours, in its own unit."""

    what: str
    unit: str
    ours: float
    baseline: float
    beside: str
    ratio: tuple[str, float] | None = None
    most: float | None = None

    @property
    def met(self) -> bool:
        in_ratio = self.ratio is None or _TESTS[self.ratio[0]](self.ours / self.baseline, self.ratio[1])
        return in_ratio and (self.most is None or self.ours <= self.most)

    def __str__(self) -> str:
        aims = [f"{_SIGNS[self.ratio[0]]} {self.ratio[1]:g}×"] if self.ratio else []
        aims += [f"≤ {self.most:,g} {self.unit}"] if self.most else []
        aim = ", ".join(aims) + ("" if self.met else " **missed**")
        ours, baseline = (f"{_short(number)} {self.unit}" for number in (self.ours, self.baseline))
        return (
            f"| {self.what} | {ours} | {self.beside} | {baseline} | {self.ours / self.baseline:.2f}× "
            f"| {aim} |"
        )


def table(figures: Iterable[Figure]) -> str:
    """The figures in Markdown."""
    return "\n".join(
        ["| what | ours | beside | theirs | ratio | aim |", "|---" * 6 + "|", *map(str, figures)]
    )


def median_turn(ours: Sequence[float], theirs: Sequence[float]) -> tuple[float, float]:
    """The two figures of the turn with the median ratio. The machine's speed changes little within a turn."""
    turns = sorted(zip(ours, theirs, strict=True), key=lambda times: times[0] / times[1])
    return turns[len(turns) // 2]


def use_test_support() -> None:
    """Make `support` importable: the benchmarks drive LibreOffice as the tests do."""
    sys.path.append(str(Path(__file__).parent.parent / "tests"))


def _short(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
