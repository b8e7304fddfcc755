"""Default fighter cards, for a pack that designs none.

In each function, `evaluator` holds the pack and its fighters' values.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from gmscreen.cards import default_content
from gmscreen.cards.content import Block, Card, Group, Heading, Text, plain
from gmscreen.cards.design_evaluator import DesignEvaluator, make_track, sample_boxes
from gmscreen.engine.calculation import shown
from gmscreen.engine.replay import Replay
from gmscreen.formula import Type, Value
from gmscreen.model.inputs import InputSpec
from gmscreen.model.pack import Cells, CompiledPack, OutputSpec
from gmscreen.model.program import ROSTER
from gmscreen.validation.roster import LIKE, NAME, with_likes_filled

_AMOUNTS = range(1000)


def cards(
    evaluator: DesignEvaluator, roster: Sequence[Cells], group: Group, wanted: Callable[[Card], bool]
) -> list[Card]:
    """Make a card in `group` for each fighter in `roster`, with their columns, roster steps and a damage
    track.

    `evaluator` holds the roster's values. A card is left empty unless `wanted` accepts it.
    """
    if (fight := evaluator.pack.fight) is None:
        return []
    asked = (OutputSpec("out", "", "out", Type.YES_NO), OutputSpec("health", "", "health", Type.NUMBER))
    probe = replace(evaluator.pack, fight=replace(fight, report=asked))
    made = []
    for number, cells in enumerate(with_likes_filled(fight.roster_columns, roster), 1):
        card = Card(
            str(cells[NAME]), plain("Fighter"), group, (), "fighters", not in_fight(evaluator, number)
        )
        if not wanted(card):
            made.append(card)
            continue
        steps = ((s.label, shown(evaluator.fighter(number, s.field), s.format)) for s in fight.roster_steps)
        blocks = (
            *unprinted_values(evaluator, number),
            *default_content.labelled_values((label, plain(value)) for label, value in steps),
            *_damage_track(probe, {name: cell for name, cell in cells.items() if name != LIKE}),
        )
        made.append(replace(card, blocks=blocks))
    return made


def _damage_track(probe: CompiledPack, cells: Cells) -> list[Block]:
    """Make a damage track, by playing the pack's `adjust` action to find how much damage puts the fighter
    out.
    """

    def after(amount: int) -> Mapping[str, Value]:
        fight = Replay(probe, [cells], 1)
        fight.play({"who": cells[NAME], "action": "adjust", "amount": amount})
        return fight.status[str(cells[NAME])]

    out = bisect_left(_AMOUNTS, True, key=lambda amount: bool(after(amount)["out"]))
    spent = bisect_left(_AMOUNTS, True, key=lambda amount: float(after(amount)["health"]) <= 0)
    if not (last := max((n for n in (out, spent) if n in _AMOUNTS), default=0)):
        return []
    boxes = [(n, plain("out" if n >= out else "fighting")) for n in sample_boxes(range(1, last + 1))]
    return [Heading(plain("Damage taken")), make_track(boxes)]


def unprinted_values(evaluator: DesignEvaluator, number: int) -> list[Block]:
    """Lay out the roster columns of fighter `number` that no design prints."""
    fight = evaluator.pack.needs_fight()
    columns = default_content.unprinted_columns(evaluator.pack, ROSTER, fight.roster_columns)
    return default_content.labelled_values(
        (e.label, _cell(evaluator, number, e)) for e in columns if e.name not in fight.bookkeeping
    )


def in_fight(evaluator: DesignEvaluator, number: int) -> bool:
    """Whether the roster says that fighter `number` is in the fight."""
    return bool(evaluator.fighter(number, "in_fight"))


def _cell(evaluator: DesignEvaluator, number: int, entry: InputSpec) -> Text:
    value = evaluator.fighter(number, entry.name)
    return default_content.cell_text(entry, value) if value or entry.default is not None else ()
