"""What makes the log quick must change none of its values."""

import random
import textwrap
from dataclasses import replace

import pytest

import gmscreen
from formula.random_formulas import COLUMNS, NAMES, TYPES, agree, random_formula, random_values
from gmscreen.engine.interpreter import ABOVE, run
from gmscreen.errors import FormulaError
from gmscreen.formula import Literal, Name, Type, call, checked, parse, substitute
from gmscreen.formula.tree import extent
from gmscreen.model.inputs import NEUTRAL
from gmscreen.model.pack import LogField
from gmscreen.model.program import PreviousRow, Program, RowLookup, Step, reads
from gmscreen.workbook import WorkbookOptions, lay_out
from gmscreen.workbook.optimizer import optimize
from gmscreen.workbook.optimizer.cost_model import USUAL
from gmscreen.workbook.optimizer.inlining import stateful_fields
from support.books import SEED, status
from support.faults import faults
from support.stored import differences

KEPT = {"b": Type.NUMBER, "who": Type.TEXT, "hit": Type.YES_NO}
EARLIER = [PreviousRow(name, name, NEUTRAL[kind], kind) for name, kind in KEPT.items()]


def tune(steps, wanted, rare=None):
    return optimize([*EARLIER, *steps], wanted, lambda name: 8, rare)[0]


def rarely_stateful(steps, rare):
    """`steps` as a log has them: they read the row above only where the test `rare` holds."""
    own = {"b": Name("a"), "who": Literal("Katana"), "hit": parse("c > a")}
    played = [Step(f"{it}:played", call("IF", rare, Name(it), own[it]), KEPT[it]) for it in KEPT]
    # `hit` stays stateful in every row.
    names = {it: Name(f"{it}:played") for it in ("b", "who")}
    begun = Step(LogField.BEGUN, parse("a <> 3"), Type.YES_NO)
    return [begun, *played, *(replace(it, formula=substitute(it.formula, names)) for it in steps)]


def random_steps(rng):
    """Steps that read and guard one another, as a log's do."""
    names, steps = {kind: [*its] for kind, its in NAMES.items()}, []

    def test(depth):
        if not depth or rng.random() < 0.4:
            return Name(rng.choice(names[Type.YES_NO])) if rng.random() < 0.7 else part(Type.YES_NO)
        function = rng.choice(["AND", "OR", "NOT"])
        return call(function, *(test(depth - 1) for _ in range(1 if function == "NOT" else 3)))

    def part(kind):
        node = checked(random_formula(rng, kind, rng.randint(0, 1)), TYPES.__getitem__)[0]
        return substitute(node, lambda n: None if n in COLUMNS else Name(rng.choice(names[TYPES[n]])))

    for number in range(14):
        kind = rng.choice([*Type, Type.YES_NO])
        node = test(2) if kind is Type.YES_NO else part(kind)
        for _ in range(rng.randint(0, 3)):
            node = call("IF", test(1), node, Literal(NEUTRAL[kind]) if rng.random() < 0.6 else part(kind))
        steps.append(Step(f"s{number}", node, kind))
        names[kind].append(f"s{number}")
    return steps


@pytest.mark.parametrize("rare", [None, parse("c = 2")])
def test_a_tuned_program_has_the_same_values(rare, monkeypatch):
    # These formulas are small, so everything that can be hoisted is.
    for least in ("_LEAST", "_WORTH"):
        monkeypatch.setattr(f"gmscreen.workbook.optimizer.hoisting.{least}", -99)
    rng, compared, hoisted = random.Random(3), 0, 0
    for _ in range(150):
        steps = random_steps(rng)
        wanted = [step.name for step in rng.sample(steps, 4)]
        steps = rarely_stateful(steps, rare) if rare else steps
        plain, quick = Program((*EARLIER, *steps)), tune(steps, wanted, rare and [rare])
        hoisted += USUAL.name in quick.by_name
        for _ in range(12):
            values = random_values(rng)
            try:
                expected = run(plain, {**values, ABOVE: values})
            except FormulaError:
                continue
            found = run(quick, {**values, ABOVE: values})
            assert all(agree(found[name], expected[name]) for name in wanted), (steps, values)
            compared += 1
    assert compared > 500
    assert (hoisted > 100) == bool(rare), hoisted


def test_what_only_a_rare_row_takes_from_above_is_worked_out_apart_for_the_rest():
    test = parse('OR(who = "a", who = "an", who = "Katana", b > 9)')
    steps = rarely_stateful(
        [Step("total", call("IF", test, Name("hit"), False), Type.YES_NO)], parse("c = 2")
    )
    steps[2] = replace(steps[2], formula=call("IF", parse("c = 2"), Name("who"), parse('a & ""')))
    program = tune(steps, ["total"], [parse("c = 2")])
    usual, apart, _ = program.by_name["total"].formula.args[0].args
    assert usual == USUAL and apart.name not in stateful_fields(program.fields)


def test_a_division_stays_behind_its_guard():
    share = parse("IF(hit, 1 + ABS(b) / a + 2 / a + 3 / a + 4 / a + 5 / a + 6 / a, 0)")
    program = tune(
        rarely_stateful([Step("share", share, Type.NUMBER)], parse("c = 2")), ["share"], [parse("c = 2")]
    )
    values = {"a": 0, "b": 1, "c": 1, "hit": False, "who": ""}
    assert run(program, {**values, ABOVE: values})["share"] == 0


def test_a_test_that_a_step_has_made_is_read_from_that_step():
    steps = [
        Step("live", parse("AND(hit, armed)"), Type.YES_NO),
        Step("fighting", parse('IF(live, OR(who = "a", who = "an"), FALSE)'), Type.YES_NO),
        Step("inside", parse('IF(live, IF(OR(who = "a", who = "an"), b, 7), 0)'), Type.NUMBER),
        Step("outside", parse('IF(armed, IF(OR(who = "a", who = "an"), b, 8), 0)'), Type.NUMBER),
    ]
    program = tune(steps, [step.name for step in steps])
    assert program.by_name["inside"].formula == parse("IF(live, IF(fighting, b, 7), 0)")
    assert program.by_name["outside"] == steps[-1]


def levels(guard, table="levels"):
    """A step that reads a table behind `guard`, and the two fields that find its row."""
    return [
        Step(f"{guard}:key", parse(f"IF({guard}, MAX(0, b - 1), 0)"), Type.NUMBER),
        RowLookup(f"{guard}:row", table, Name(f"{guard}:key"), Name(guard)),
        Step(f"{guard}:level", call("IF", Name(guard), call("+", Name(f"{guard}:row"), 7), 0), Type.NUMBER),
    ]


@pytest.mark.parametrize(
    ("attack", "table", "lookups"),
    [
        ("IF(live, b > 1, FALSE)", "levels", ["live:row"]),
        ("IF(live, b > 1, FALSE)", "ranks", ["attack:row", "live:row"]),
        ("OR(live, b > 1)", "levels", ["attack:row", "live:row"]),
    ],
)
def test_a_lookup_is_read_from_a_later_one_only_if_that_is_sure_to_be_the_same(attack, table, lookups):
    guards = [Step("live", parse("AND(hit, armed)"), Type.YES_NO), Step("attack", parse(attack), Type.YES_NO)]
    fields = tune([*guards, *levels("attack", table), *levels("live")], ["attack:level", "live:level"]).fields
    assert [field.name for field in fields if isinstance(field, RowLookup)] == lookups
    order = [field.name for field in fields]
    assert order.index(lookups[0]) < order.index("attack:level")


@pytest.mark.parametrize(
    ("hit", "b", "expected"), [(True, 3, (6, 6)), (True, 1, (-1, 2)), (False, 3, (-1, 0))]
)
def test_a_step_that_is_read_from_another_keeps_its_own_guard(hit, b, expected):
    steps = [
        Step("attack", parse("IF(hit, b > 1, FALSE)"), Type.YES_NO),
        Step("narrow", parse("IF(attack, b * 2, -1)"), Type.NUMBER),
        Step("wide", parse("IF(hit, b * 2, 0)"), Type.NUMBER),
    ]
    program = tune(steps, ["narrow", "wide"])
    assert "wide" in reads(program.by_name["narrow"])
    found = run(program, {ABOVE: {"hit": hit, "b": b}})
    assert (found["narrow"], found["wide"]) == expected


def test_a_comparison_is_folded_once_the_guard_of_its_step_is_gone():
    steps = [
        Step("stance", parse('IF(hit, IF(b > 1, "bold", "calm"), "")'), Type.TEXT),
        Step("may", parse('IF(hit, stance <> "wary", FALSE)'), Type.YES_NO),
    ]
    assert tune(steps, ["may"]).by_name["may"].formula == Name("hit")


def test_a_step_goes_into_its_one_reader_without_its_guard():
    steps = [
        Step("live", parse("AND(hit, armed)"), Type.YES_NO),
        Step("twice", parse("IF(live, b * 2, 0)"), Type.NUMBER),
        Step("total", parse("IF(live, IF(hit, twice + 1, 7), 0)"), Type.NUMBER),
    ]
    program = tune(steps, ["live", "total"])
    assert program.by_name["total"].formula == parse("IF(live, b * 2 + 1, 0)")
    assert "twice" not in program.by_name


def test_a_test_stops_as_soon_as_its_answer_is_known():
    steps = [Step("ok", parse('AND(IF(hit, "x", "y") = "x", c > a, b < 3)'), Type.YES_NO)]
    assert tune(steps, ["ok"]).by_name["ok"].formula == parse("IF(hit, IF(c > a, b < 3, FALSE), FALSE)")


@pytest.mark.parametrize("text", ["MAX(0, ABS({}))", '{} & "' + "x" * 200 + '"', "{} + b"])
def test_a_long_chain_of_steps_is_cut_into_cells_that_excel_takes(text):
    kind, first = (Type.TEXT, "who") if "&" in text else (Type.NUMBER, "b")
    steps = [Step(f"s{n}", parse(text.format(f"s{n - 1}" if n else first)), kind) for n in range(160)]
    sizes = [extent(field.formula) for field in tune(steps, ["s159"]).fields if isinstance(field, Step)]
    assert 1 < len(sizes) < 20
    assert max(length for length, _ in sizes) < 8_192
    assert max(depth for _, depth in sizes) < 64


ODD_GAME = """
    tables:
      charms: {columns: {name: {}, power: {default: 1}}, rows: {Salt: {}, Iron: {power: 3}}}
    calculators:
      hex:
        inputs: {size: {default: 1, min: 1, max: 6}}
        dice: {throw: {block: 0, dice: 'size & "d6-1d4+1"'}}
        steps: {harm: throw / 4}
        outputs: [harm]
    roster: {columns: {charm: {table: charms, default: Salt}}}
    fight:
      tracked:
        luck: {first: -0.5}
        word: {first: '"calm"'}
        charm: {table: charms, first: charm}
        lit: {first: yes}
        hexed: {first: no, lasts: round}
        foe: {type: fighter, first: nobody}
        old_foe: {type: fighter, first: nobody}
        older_foe: {type: fighter, first: nobody}
        rival: {type: fighter, first: nobody}
      status:
        out: luck < -999
        health: 1
        foes: {text: "{foe}, {old_foe}, {older_foe}, {rival}; {foe.foe} with {charm}"}
      report: [luck, word, lit, hexed, foes]
      panel: [luck]
      columns: {weapon: {table: charms}}
      uses:
        curse: {calculator: hex, when: action = "hex", inputs: {size: who.charm.power}}
      actions:
        hex:
          needs_target: yes
          who: {foe: target, old_foe: who.foe, older_foe: who.old_foe, lit: NOT(who.lit)}
          target: {luck: target.luck - curse.harm, hexed: yes, rival: who, word: '"by " & who.name'}
          say: "{who} hexes {target} for {curse.harm}, as {target.foe.word}."
        adjust: {who: {luck: who.luck + amount}}
"""


def test_a_game_with_every_kind_of_tracked_field_plays_as_in_python(office, tmp_path):
    (path := tmp_path / "pack.yaml").write_text(textwrap.dedent(ODD_GAME), "utf-8")
    pack, rng = gmscreen.load(path), random.Random(5)
    # The roster is as long as it may be and the rounds end as high as they may.
    fighters = [{"name": f"F{n}", "charm": ("Salt", "Iron")[n % 2]} for n in range(1, 501)]
    log = []
    for round in (1, 2, 2, 9_998, 9_999, 3, 9_999):
        for _ in range(6):
            who, target = rng.sample(["F1", "F2", "F499", "F500"], 2)
            log.append({"round": round, "who": who, "target": target, "weapon": rng.choice([None, "Iron"])})
    replay = pack.replay(log, roster=fighters, seed=SEED)
    assert {row.outcome for row in replay.rows} == {"done"}
    book = lay_out(pack, WorkbookOptions(SEED, fighters=fighters, log=log, rows=50)).book.to_bytes()
    assert faults(book) == []
    with office.open(book) as doc:
        assert doc["fight_result"][: len(log)] == [row.result for row in replay.rows]
        assert status(doc, pack) == replay.status
        assert doc.errors() == {}
    assert differences(office, book) == []
