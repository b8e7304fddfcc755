"""The seeded dice of `dice.seeded`, as cell formulas."""

from __future__ import annotations

from dataclasses import dataclass

from gmscreen.dice import seeded
from gmscreen.xlsx import Binding, Formula, Range, formula


@dataclass(frozen=True)
class SeededDice:
    """The dice of one `seed` and `roll` number. `counting` holds 1, 2, 3 and so on down a column."""

    seed: Binding
    roll: Binding
    counting: Range

    def face(self, die: Binding, sides: Binding) -> Formula:
        """The face of the die numbered `die`, which has so many `sides`.

        If `die` is an array of numbers, the result is an array of faces.
        """
        x = formula(
            "MOD(seed * a + roll * b + die * c, modulus)",
            seed=self.seed,
            roll=self.roll,
            die=die,
            modulus=seeded.FIRST_MODULUS,
            a=seeded.SEED_FACTOR,
            b=seeded.ROLL_FACTOR,
            c=seeded.DIE_FACTOR,
        )
        for step in seeded.SQUARINGS:
            text = "MOD(x ^ 2" + " + seed" * step.adds_seed + " + roll" * step.adds_roll + ", modulus)"
            x = formula(text, x=x, seed=self.seed, roll=self.roll, modulus=step.modulus)
        return formula("MOD(x, sides) + 1", x=x, sides=sides)

    def up_to(self, count: Binding) -> Range | Formula:
        """A column of the numbers from 1 to `count`, which is from 1 to 40."""
        if isinstance(count, int | float):
            return self.counting[0].rows(int(count))
        return formula("SPAN(one, INDEX(all, count))", one=self.counting[0], all=self.counting, count=count)
