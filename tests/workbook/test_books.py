"""Each workbook as a file: nothing that Excel would repair, true stored values, the promised names."""

import io
import re

import openpyxl
import pytest
from openpyxl.worksheet.cell_range import CellRange

import gmscreen
from gmscreen.defined_names import is_fill_formula
from gmscreen.workbook import WorkbookOptions, lay_out
from support.books import SEED, built
from support.faults import faults
from support.stored import differences

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def example(game):
    pack = gmscreen.load(game)
    return lay_out(pack, WorkbookOptions(SEED, log=pack.fight.example, rows=30)).book.to_bytes()


def test_it_has_no_fault_that_excel_would_repair(example):
    assert faults(example) == []


def test_its_stored_values_are_what_libreoffice_works_out(office, example):
    assert differences(office, example) == []


def test_it_has_no_error_and_no_clipped_text(office, example):
    with office.open(example) as doc:
        assert doc.errors() == {}
        assert doc.clipped() == []


def test_it_has_every_promised_name_and_no_other(game):
    pack, book = gmscreen.load(game), openpyxl.load_workbook(io.BytesIO(built(game)))
    promised = {"dice_seed", "dice_roll_number", "fight_result", "fight_damage", "fight_roll_number"}
    promised |= {"fight_roll_number_in_play"}
    promised |= {f"ruling_{name}" for name in pack.rulings}
    promised |= {f"roster_{entry.name}" for entry in pack.fight.roster_columns}
    promised |= {f"fight_{entry.name}" for entry in pack.fight.log_columns}
    promised |= {f"status_{line.name}" for line in pack.fight.report}
    for name, calculator in pack.calculators.items():
        typed = [entry.name for entry in (*calculator.inputs, *(die.entry for die in calculator.dice))]
        promised |= {f"{name}_{field}{end}" for field in typed for end in ("", "_in_play")}
        promised |= {f"{name}_{line.name}" for line in (*calculator.outputs, *calculator.odds)}
        used = any(call.calculator == name for call in pack.fight.calls)
        promised |= {f"{name}_who", f"{name}_target"} if used else set()
        promised |= {f"{name}_roll_number"} if calculator.dice else set()
    assert {name for name in book.defined_names if not name.startswith("gm_")} == promised


def test_formulas_are_locked_and_every_open_cell_has_a_prompt(game):
    book = openpyxl.load_workbook(io.BytesIO(built(game)))
    for sheet in book:
        assert sheet.protection.sheet and not sheet.protection.password, sheet.title
        prompted = {
            place
            for rule in sheet.data_validations.dataValidation
            if rule.prompt
            for cells in rule.sqref
            for place in cells.cells
        }
        for row in sheet.iter_rows():
            for cell in row:
                if not cell.protection.locked:
                    # An input that fighters can fill starts with a formula, for the GM to type over.
                    assert cell.data_type != "f" or is_fill_formula(cell.value), cell
                    assert (cell.row, cell.column) in prompted, cell


@pytest.mark.slow
def test_one_lone_formula_refers_to_the_whole_of_each_typed_list(game):
    """Without it, an edit in LibreOffice takes a time that grows with the square of the log's rows."""
    book = openpyxl.load_workbook(io.BytesIO(built(game)))
    texts = [cell.value for cell in book["gm_shared"]["B"] if cell.data_type == "f"]
    found = [re.fullmatch(r"=IF\(1,0,COUNTA\('(.+)'!(.+)\)\)", it) for it in texts if isinstance(it, str)]
    watched = {it[1]: CellRange(it[2]) for it in found if it}
    assert len(watched) == 2 + len(gmscreen.load(game).tables)
    for title, around in watched.items():
        cells = [cell for row in book[title].iter_rows() for cell in row if not cell.protection.locked]
        assert cells and all(cell.coordinate in around for cell in cells), title


def test_the_same_choices_give_the_same_bytes():
    pack = gmscreen.load("l5r")
    assert lay_out(pack, WorkbookOptions(SEED, rows=12)).book.to_bytes() == built("l5r")


def test_a_shared_seed_is_asked_about_until_it_is_changed(office):
    book = lay_out(gmscreen.load("l5r"), WorkbookOptions(1, rows=12, shared_seed=True)).book.to_bytes()
    with office.open(book) as doc:
        assert "a seed of your own" in doc["gm_warning"]
        doc.set(dice_seed=2)
        assert doc["gm_warning"] == ""
