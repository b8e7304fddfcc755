"""Which of a pack's reasons refuses a row, when its actions have many."""

import pytest

import gmscreen
from gmscreen.errors import FormulaError
from gmscreen.workbook import WorkbookOptions, lay_out

# A pack's text before and after the `refuse` and `actions` that a test gives it.
START = """
fight:
  tracked: {hp: {first: 20}}
  status: {out: hp <= 0, health: 1}
  columns: {weapon: remove}"""
END = """\
    adjust: {who: {hp: who.hp - amount}}
    equip: remove
"""
FIGHTERS = [{"name": "Ana"}]
# More reasons, and more actions with reasons, than one cell takes.
MANY = range(1, 11)
LIMITS = ", ".join(f"r{n}: {{if: amount >= {20 - n}, text: limit {n}.}}" for n in MANY)
SPELLS = "".join(f"\n    spell{n}: {{refuse: {{r: {{if: amount = 1, text: spell {n}.}}}}}}" for n in MANY)
GAME = f"""
  refuse: {{huge: {{if: amount = 99, text: too much.}}}}
  actions:
    wait: {{}}
    climb: {{refuse: {{{LIMITS}}}}}
    leap: {{like: climb, refuse: {{far: {{if: amount > 5, text: too far.}}}}}}
    share: {{refuse: {{thin: {{if: 6 / amount < 1, text: too thin.}}}}}}{SPELLS}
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


def loaded(folder, rules):
    (path := folder / "pack.yaml").write_text(START + rules + END, "utf-8")
    return gmscreen.load(path)


def assert_the_workbook_gives(office, pack, log, results):
    book = lay_out(pack, WorkbookOptions(1, fighters=FIGHTERS, log=log, rows=20)).book.to_bytes()
    with office.open(book) as doc:
        assert doc["fight_result"][: len(log)] == results
        assert doc.errors() == {}


def test_a_row_is_refused_for_the_first_reason_of_its_own_action(office, tmp_path):
    pack = loaded(tmp_path, GAME)
    log = [{"who": "Ana", "action": action, "amount": amount} for action, amount, _ in CASES]
    rows = pack.replay(log, roster=FIGHTERS, seed=1).rows
    found = [None if row.outcome == "done" else row.result.removeprefix("Refused: ") for row in rows]
    assert found == [why for _, _, why in CASES]
    assert_the_workbook_gives(office, pack, log, [row.result for row in rows])


def test_a_reason_that_fails_is_named_in_the_error(tmp_path):
    pack = loaded(tmp_path, GAME)
    with pytest.raises(FormulaError, match="refusal: 6 is divided by zero"):
        pack.replay([{"who": "Ana", "action": "share"}], roster=FIGHTERS, seed=1)


# Each test after the first divides by something that an earlier reason keeps from being 0.
PADDING = "".join(f"p{n}: {{if: amount = {50 + n}, text: no.}}, " for n in MANY)
PROTECTED = f"""
  refuse: {{one: {{if: amount = 1, text: not 1.}}, {PADDING}two: {{if: 1 / (amount - 1) = 1, text: not 2.}}}}
  actions:
    wait: {{}}
    shove: {{turn: yes, refuse: {{weak: {{if: 20 / who.hp > 4, text: too weak.}}}}}}
    share:
      refuse: {{a: {{if: 1 / (amount - 2) = 1, text: not 3.}}, {PADDING}
        b: {{if: yes, text: "{{2 / (amount - 3)}} each."}}}}
"""


def test_a_reason_is_not_tested_once_an_earlier_one_holds(office, tmp_path):
    pack = loaded(tmp_path, PROTECTED)
    log = [{"who": "Ana", "action": "share", "amount": amount} for amount in (1, 2, 3, 4)]
    log += [{"who": "Ana", "action": "adjust", "amount": 20}, {"who": "Ana", "action": "shove"}]
    results = [row.result for row in pack.replay(log, roster=FIGHTERS, seed=1).rows]
    assert [it.removeprefix("Refused: ") for it in results[:4]] == ["not 1.", "not 2.", "not 3.", "2 each."]
    assert results[-1] == "Refused: Ana is out of the fight, and cannot act."
    assert_the_workbook_gives(office, pack, log, results)
