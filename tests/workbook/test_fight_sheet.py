"""What the GM sees around the log: keys, the panel, the top line, a row's working and the print area."""

import io
import random
import re
import zipfile

import openpyxl
import pytest

import gmscreen
from gmscreen.dice.seeded import die_number, face
from gmscreen.engine.interpreter import ABOVE
from gmscreen.validation.keys import fighter_keys
from gmscreen.workbook import WorkbookOptions, lay_out
from gmscreen.workbook.fight.log import PANEL_ROWS
from support.books import SEED, built, columns
from support.fights import random_log, random_roster

ROWS, ROSTER_ROWS = 30, 40


@pytest.fixture(scope="module")
def opened(office):
    with office.open(built("l5r", ROWS)) as doc:
        yield doc


@pytest.fixture
def play(opened):
    """Types a roster and a log into the one l5r workbook, and returns it."""
    fight = gmscreen.load("l5r").fight

    def play(log, fighters=fight.cast):
        opened.set(columns("fight", fight.log_columns, [], ROWS), gm_working_row=None)
        opened.set(columns("roster", fight.roster_columns, fighters, ROSTER_ROWS))
        opened.set(columns("fight", fight.log_columns, log, ROWS))
        return opened

    return play


def panel(doc):
    """The panel's rows as lists of their cells that are not empty, the left half first."""
    rows, split = doc.sheet_values("Fight")[2 : 2 + PANEL_ROWS], doc.address("fight_damage").column - 1
    end = doc.address("fight_note").column
    halves = [row[:split] for row in rows] + [row[split:end] for row in rows]
    return [cells for half in halves if (cells := [cell for cell in half if cell != ""])]


def working(doc):
    """The Working list, as each label's value and note."""
    return {row[4]: (row[5], row[6]) for row in doc.rows("'Row working'!A7:G60") if row[4] != ""}


def bandits(count):
    return [{"name": f"Bandit {number}", "side": "Foes"} for number in range(1, count + 1)]


def test_keys_are_those_of_python(play):
    names = [
        "Kuni",
        "Kuro",
        "Kura",
        "Kurt",
        "Bandit 5",
        "Boss 5",
        "Bob 5",
        "007",
        "A",
        "Old Man 12",
        "*?",
        "B 1e3",
    ]
    fighters = [{"name": name} for name in names] + [{"name": "Zed", "key": "Q"}, {"name": "Zoe", "key": "q"}]
    keys = play([], fighters)["status_key"][: len(fighters)]
    assert keys == fighter_keys(fighters, "key")
    assert keys[:7] == ["ku", "kur", "k.3", "k.4", "b5", "bo5", "b.7"]


def test_a_name_that_is_an_earlier_key_wins_and_is_flagged(play):
    doc = play([{"who": "ku", "action": "pa"}], [{"name": "Kuni"}, {"name": "Ku"}])
    assert doc["fight_result"][0] == "Ku passes."
    assert "This name is the key of Kuni" in doc["gm_warning"]


def test_a_beginning_that_fits_two_actions_is_refused(play):
    doc = play([{"who": "ch", "action": "d"}, {"who": "ch", "action": "def"}])
    assert doc["gm_outcomes"][:2] == ["refused", "done"]


def test_a_long_roster_has_every_key(office):
    """From 100 rows on, LibreOffice would calculate the key columns on threads."""
    fighters = bandits(120)
    book = lay_out(gmscreen.load("l5r"), WorkbookOptions(SEED, fighters=fighters, rows=3)).book
    with office.open(book.to_bytes()) as doc:
        assert doc["status_key"][:120] == [f"b{number}" for number in range(1, 121)]
        assert panel(doc)[0][:3] == ["next", "b1", "Bandit 1"]


def test_a_dying_player_stays_on_a_full_panel_and_the_dead_do_not(play):
    fighters = [*bandits(16), {"name": "Kuni", "side": "Party", "rolls_own": True, "earth": 2}]
    log = [{"who": "b1", "action": "adjust", "amount": 99}, {"who": "ku", "action": "adjust", "amount": 13}]
    doc = play([*log, {"who": "b2", "action": "inf", "condition": "daz", "amount": 2}], fighters)
    rows = panel(doc)
    assert [row[2] for row in rows] == ["Kuni", *(f"Bandit {number}" for number in range(2, 17))]
    assert (rows[0][:4], rows[0][-1]) == (["out", "ku", "Kuni", "Party"], "Stamina due")
    assert (rows[1][0], rows[1][-1]) == ("next", "Dazed 2")
    assert doc["gm_warning"] == "1 more fighter is on Status."
    assert doc["status_due"][16] == "Stamina"
    assert doc["gm_carry_in_fight"][:17] == ["No", *["Yes"] * 16]


def test_the_next_fighter_always_has_a_place_on_the_panel(play):
    doc = play([{"who": f"b{number}", "action": "pass"} for number in range(1, 18)], bandits(19))
    assert panel(doc)[-1][:3] == ["next", "b18", "Bandit 18"]
    assert doc["gm_warning"] == "3 more fighters are on Status."


def test_a_late_row_sets_neither_the_round_nor_next_back(play):
    log = [{"round": 3, "who": "b1", "action": "pass"}, {"round": 1, "who": "b1", "action": "pass"}]
    doc = play(log, bandits(3))
    assert (doc["gm_turn"], doc["gm_round"]) == ("Round 3. Next: Bandit 2", 3)
    assert "Type 3 under Round" in doc["gm_warning"]


def test_the_all_out_stance_has_one_name_on_every_sheet(play):
    doc = play([{"who": "Mirumoto", "action": "all-out attack", "target": "Chief"}])
    doc.set(attack_who="Chief", attack_target="Mirumoto")
    assert doc["attack_defender_stance"] == doc["gm_shown_status_stance"][2] == "all-out attack"
    assert doc["attack_defense_used"] == "none"
    assert working(doc)["Stance"] == ("all-out attack", "was normal")
    assert ["Attacker, Stance", "all-out attack"] in doc.rows("'Row working'!B7:C20")
    assert doc["status_stance"][2] == "offensive"
    doc.set(attack_who=None, attack_target=None)


def test_status_opens_with_rolls_due_and_conditions(opened):
    columns = [opened.address(f"status_{name}").column for name in ("name", "key", "due", "conditions")]
    assert columns == [2, 3, 4, 5]


class TestRowWorking:
    FIGHTERS = ({"name": "Kuni", "agility": 4, "skill": 3, "earth": 2}, {"name": "Oni", "earth": 9})
    LOG = (
        {"who": "ku", "action": "adjust", "amount": 3},
        {"who": "ku", "target": "on"},
        {"who": "on", "action": "harm", "target": "ku", "amount": "2d6+1"},
    )

    def test_it_says_why_the_pool_had_its_size_and_lists_each_face(self, play):
        doc = play(self.LOG, self.FIGHTERS)
        doc["gm_working_row"] = 2
        lines = working(doc)
        size, why = lines["Attack dice"]
        assert (size, re.findall(r"\d+", why)) == (6, ["4", "3", "1"])
        faces = [face(SEED, 100_002, die_number(0, k), 10) for k in range(1, 7)]
        evens = sum(it % 2 == 0 for it in faces)
        assert lines["Attack successes"] == (evens, "rolled " + " ".join(map(str, faces)))

    def test_with_no_row_picked_it_shows_the_last_with_its_dice_and_changes(self, play):
        lines = working(play(self.LOG, self.FIGHTERS))
        faces = [face(SEED, 100_003, die_number(99, k), 6) for k in (1, 2)]
        assert lines["Amount"] == (sum(faces) + 1, f"2d6+1: rolled {faces[0]} {faces[1]}")
        assert lines["Wounds"] == (3 + sum(faces) + 1, "was 3")
        assert "Attack dice" not in lines

    def test_a_waiting_row_shows_its_pool_and_no_roll(self, play):
        lines = working(play([{"who": "Doji", "target": "Chief"}]))
        assert lines["Attack dice"][0] == 6
        assert not {"Attack successes", "Hit", "Damage"} & lines.keys()


def working_of(office, game, log, fighters):
    options = WorkbookOptions(SEED, fighters=fighters, log=log, rows=20)
    with office.open(lay_out(gmscreen.load(game), options).book.to_bytes()) as doc:
        return doc["fight_result"][0], working(doc)


def test_two_uses_of_one_calculator_have_headings_of_their_own(office):
    _, lines = working_of(office, "nvs", [{"who": "Ana", "action": "repair"}], [{"name": "Ana"}])
    assert [it for it in lines if it.startswith("Repair:")] == ["Repair: mend weapon", "Repair: mend armor"]


def test_a_waiting_row_has_no_heading_with_nothing_under_it(office):
    fighters = [{"name": "Ana", "rolls_own": True}, {"name": "Bo"}]
    result, lines = working_of(office, "nehwon", [{"who": "Ana", "target": "Bo"}], fighters)
    assert result.startswith("Ana: roll")
    assert lines == {}


def test_the_dice_column_and_each_row_s_working_agree_with_python(office, game):
    pack, rng = gmscreen.load(game), random.Random(game)
    fighters = random_roster(rng, pack)
    log, replay = random_log(rng, pack, fighters, 60, SEED)
    book = lay_out(pack, WorkbookOptions(SEED, fighters=fighters, log=log, rows=60)).book
    expected = dice_shown(pack, fighters, log, SEED)
    counted = [number for number, row in enumerate(replay.rows) if row.outcome == "done"]
    with office.open(book.to_bytes()) as doc:
        shown = doc["gm_dice_shown"]
        found = [re.findall(r"([A-Z][\w' ]*?) (\[?)(-?\d+)", shown[number]) for number in counted]
        assert found == [expected[number] for number in counted]
        assert sum(map(len, found)) > 20
        for number in counted[:25]:
            doc["gm_working_row"] = number + 1
            rows = doc.rows("'Row working'!E7:G80")
            rolled = [
                str(value) for _, value, note in rows if "rolled" in str(note).split(":")[-1].split()[:1]
            ]
            assert sorted(rolled) == sorted(value for _, seeded, value in expected[number] if seeded), number
        assert doc.errors() == {}


def test_the_print_area_ends_with_the_last_row_in_use(play):
    """LibreOffice does not print by such an area, so it only evaluates the formula here."""
    book = built("l5r", ROWS)
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        area = re.search(r'Print_Area"[^>]*>(INDEX[^<]*)<', archive.read("xl/workbook.xml").decode())[1]
    doc = play([{"who": "ch", "action": "pass"}, {}, {"who": "ar", "action": "pass"}])
    doc.add_sheet("Mine")
    doc.set_formula("Mine!A1", f'=ROWS({area})&" "&COLUMNS({area})')
    note = doc.address("fight_note")
    assert doc["Mine!A1"] == f"{note.row + 2} {note.column}"
    assert "Fight" in openpyxl.load_workbook(io.BytesIO(book)).sheetnames


def dice_shown(pack, fighters, log, seed):
    """For each row, the label, "[" if it was seeded, and the value of each roll that Python made."""
    replay, rows = pack.replay([], roster=fighters, seed=seed), []
    for row in log:
        replay.play(row)
        values = replay._values[ABOVE]
        made = [die for die in pack.fight.dice if values[die.used]]
        rows.append([(die.label, "" if values[die.typed] else "[", str(values[die.value])) for die in made])
    return rows
