"""Which of a pack's reasons refuses a row, when its actions have many."""

import gmscreen
from gmscreen.workbook import WorkbookOptions, lay_out

# More reasons, and more actions with reasons, than one cell takes.
MANY = range(1, 11)
LIMITS = ", ".join(f"r{n}: {{if: amount >= {20 - n}, text: limit {n}.}}" for n in MANY)
SPELLS = "".join(f"\n    spell{n}: {{refuse: {{r: {{if: amount = 1, text: spell {n}.}}}}}}" for n in MANY)
GAME = f"""
fight:
  tracked: {{hp: {{first: 20}}}}
  status: {{out: hp <= 0, health: 1}}
  columns: {{weapon: remove}}
  refuse: {{huge: {{if: amount = 99, text: too much.}}}}
  actions:
    wait: {{}}
    climb: {{refuse: {{{LIMITS}}}}}
    leap: {{like: climb, refuse: {{far: {{if: amount > 5, text: too far.}}}}}}
    share: {{refuse: {{thin: {{if: 6 / amount < 1, text: too thin.}}}}}}{SPELLS}
    adjust: {{who: {{hp: who.hp - amount}}}}
    equip: remove
"""
# An action, its Amount, and why it is refused.
CASES = [
    ("wait", 0, None),
    ("wait", 99, "too much."),
    ("climb", 99, "too much."),
    ("climb", 19, "limit 1."),
    ("climb", 10, "limit 10."),
    ("climb", 9, None),
    ("leap", 11, "limit 9."),
    ("leap", 9, "too far."),
    ("share", 7, "too thin."),
    ("spell1", 1, "spell 1."),
    ("spell10", 1, "spell 10."),
    ("spell10", 0, None),
]


def test_a_row_is_refused_for_the_first_reason_of_its_own_action(office, tmp_path):
    (path := tmp_path / "pack.yaml").write_text(GAME, "utf-8")
    pack, fighters = gmscreen.load(path), [{"name": "Ana"}]
    log = [{"who": "Ana", "action": action, "amount": amount} for action, amount, _ in CASES]
    rows = pack.replay(log, roster=fighters, seed=1).rows
    found = [None if row.outcome == "done" else row.result.removeprefix("Refused: ") for row in rows]
    assert found == [why for _, _, why in CASES]
    book = lay_out(pack, WorkbookOptions(1, fighters=fighters, log=log, rows=20)).book.to_bytes()
    with office.open(book) as doc:
        assert doc["fight_result"][: len(log)] == [row.result for row in rows]
        assert doc.errors() == {}
