"""The Roster sheet: the typed list of fighters, the checks on it, and the stats that follow from it."""

from __future__ import annotations

from gmscreen import limits
from gmscreen.dice.plain import code_of
from gmscreen.formula import Literal, Type
from gmscreen.model.inputs import InputKind, InputSpec
from gmscreen.model.pack import Fight, OutputSpec
from gmscreen.model.program import (
    ROSTER,
    ROSTER_KEY,
    ROSTER_PROBLEM,
    ROSTER_SIDE,
    Field,
    Input,
    ParsedDice,
    Step,
    value_for_no_fighter,
)
from gmscreen.model.slicing import filled_from_tables
from gmscreen.validation.roster import LIKE, NAME, NOTE
from gmscreen.workbook import dice_text
from gmscreen.workbook.context import BuildContext, LookupIndex
from gmscreen.workbook.emitter import Emitter, as_output
from gmscreen.workbook.fight.keys import KeyColumns
from gmscreen.workbook.helper_cells import HelperColumns, with_first
from gmscreen.workbook.input_checks import CheckedInput, fighter_key, problem, read_all, reading
from gmscreen.workbook.input_list import EDGE, InputList, head
from gmscreen.workbook.inputs import make_input, value_style
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.workbook.names import CARRIED
from gmscreen.workbook.tables import first_problem
from gmscreen.workbook.theme import MUTED, width_for
from gmscreen.xlsx import Binding, Formula, Range, formula

TOP = 5
STAMP = InputSpec(
    ":carried",
    "Carried from",
    InputKind.TEXT,
    help="Pasted from Next fight. By this the book knows when an old log would count twice.",
)


class RosterSheet:
    """Lays out the sheet, and adds the roster's columns and the index of its names to `context`."""

    def __init__(self, context: BuildContext, fight: Fight) -> None:
        self._context, self._fight = context, fight
        fighters = fight.cast if context.options.fighters is None else context.options.fighters
        self.count, self.height = len(fighters), context.options.rows_for(len(fighters))
        self.sheet = context.sheet("Roster", "The fighters and their stats.", tab=context.theme.accent)
        self.form = form = InputList(context, self.sheet.cell(TOP, 2), _in_order(fight), self.height)
        form.size(fighters)
        self.sheet.set_width(form.columns[NAME], max(18, self.sheet.width_of(form.columns[NAME])))
        form.head()
        form.type_in(fighters)
        # A blank cell cannot show what a bestiary fills it with, so that gets a column of its own.
        self._from_tables = [field for field in filled_from_tables(fight) if field.entry.inherit]
        self.helpers = helpers = HelperColumns(
            self.sheet, TOP, form.beyond + len(self._from_tables) + len(fight.roster_steps) + 2, self.height
        )
        self._cells = Emitter(context, helpers, fight.roster)
        self.names = self._cells.places[NAME] = helpers.slot("Name")
        self.named = formula('name <> ""', name=self.names.here)
        self._keys = helpers.slot("Name, for lookups").fill(
            formula('IF(named, key, "")', named=self.named, key=fighter_key(self.names.here))
        )
        self.keys = KeyColumns(helpers, self.names, self._keys)
        self._list_fighters()
        words = self._read()
        self._cells.emit()
        self.keys.fill(self._cells.reads[fight.key_column].cell if fight.key_column else "")
        context.shared[ROSTER_KEY] = with_first(self.keys.keys, formula('""'))
        context.shared[ROSTER_SIDE] = with_first(self._sides(), 0)
        for field in fight.roster.fields:
            if (fault := self._fault(field)) is not None:
                words = formula(
                    'IF(it = "", fault, it)', it=helpers.put("Problem so far", words), fault=fault
                )
        problems = helpers.slot("Problem").fill(words)
        for field in fight.roster.fields:
            first = code_of("") if isinstance(field, ParsedDice) else value_for_no_fighter(field)
            context.shared[f"{ROSTER}:{field.name}"] = with_first(self._cells.places[field.name], first)
        context.shared[ROSTER_PROBLEM] = with_first(problems, formula('""'))
        self.sound = helpers.slot("Sound").fill(
            formula('own & rules = ""', own=problems.here, rules=context.problem)
        )
        self._show(problems)

    def column(self, field: str) -> Range:
        """The helper column of the roster program's field that is named `field`."""
        return self._cells.places[field]

    def values_of(self, name: str) -> Binding:
        """Every fighter's value of the field `name`, as a column that starts with fighter 0 (nobody).

        If the field's formula is the constant 0, no or empty text, returns that constant instead of a column.
        """
        field = self._fight.roster.by_name[name]
        if isinstance(field, Step) and field.formula == Literal(value := value_for_no_fighter(field)):
            return value
        return self._context.shared[f"{ROSTER}:{name}"]

    def when_blank(self, name: str) -> Range | None:
        """Add a helper column with what a blank in the column `name` would stand for, and return it.

        Returns None unless that value follows from the fighter's other columns.
        """
        field = self._fight.roster.inputs[name]
        if isinstance(field.fallback, Literal) or field.entry.inherit or field.entry.kind is InputKind.ROW:
            return None
        return self.helpers.slot(f"{field.entry.label}, if blank").fill(self._cells.formula(field.fallback))

    def _sides(self) -> Range:
        """A column with the number of the first fighter on each fighter's side, or their own if none."""
        side = self._cells.bound["side"]
        lookup = self.helpers.slot("Side, for lookups")
        lookup.fill(formula('IF(side = "", "", key)', side=side, key=fighter_key(side)))
        text = 'IF(side = "", ROW() - top, IFERROR(MATCH(side, all, 0), ROW() - top))'
        return self.helpers.slot("First on this side").fill(
            formula(text, side=lookup.here, all=lookup, top=TOP - 1)
        )

    def _fault(self, field: Field) -> Formula | None:
        """The message for a field that fails although every typed cell is valid, or None if it cannot
        fail.
        """
        value = self._cells.bound[field.name]
        if isinstance(field, ParsedDice):
            return dice_text.fault(value, self._cells.formula(field.text))
        if isinstance(field, Input) and field.entry.kind is InputKind.ROW and field.entry.default is not None:
            words = (
                f'{field.entry.label} is blank, and there is no longer a "{field.entry.default}". Pick one.'
            )
            return formula('IF(AND(named, row = 0), words, "")', named=self.named, row=value, words=words)
        return None

    def _list_fighters(self) -> None:
        """Number those who are in the fight, for the dropdowns and the cards."""
        context, helpers = self._context, self.helpers
        present = self._cells.places["in_fight"] = helpers.slot("In the fight")
        self.present = formula("AND(named, present)", named=self.named, present=present.here)
        self.so_far, last = helpers.slot("In the fight so far"), helpers.slot("Last row in use")
        with_first(
            self.so_far.fill(formula("above + present", above=self.so_far.above, present=self.present)), 0
        )
        with_first(
            last.fill(
                formula("IF(named, ROW() - top, above)", named=self.named, top=TOP - 1, above=last.above)
            ),
            0,
        )
        text = 'IF(ROW() - top > all, "", INDEX(names, MATCH(ROW() - top, so_far, 0)))'
        listed = helpers.slot("Listed").fill(
            formula(text, top=TOP - 1, all=self.so_far[-1], names=self.names, so_far=self.so_far)
        )
        context.indexes[ROSTER] = LookupIndex(
            context.dropdown("fighters", listed, self.so_far[-1]),
            self.names,
            self._keys,
            short_keys=self.keys.lookup,
        )
        # The number of the last fighter who has a name.
        self.last_fighter = last[-1]
        self._everyone = context.dropdown("roster", self.names, self.last_fighter)

    def _read(self) -> Formula:
        """Check each row, filling its blanks from the fighters that it is like. Returns the row's problem."""
        context, helpers, form, entries = self._context, self.helpers, self.form, self._fight.roster_columns
        typed = [reading(context, helpers, entry, form.raw(entry.name), keys=False) for entry in entries]
        own, places = read_all(context, helpers, entries, typed)
        like = with_first(helpers.slot("Like").fill(formula("N(it)", it=own[LIKE].cell)), 0)
        models: list[Binding] = [like.here]
        for _ in range(limits.LIKE_STEPS):
            models.append(
                helpers.put("And like", formula("INDEX(like, model + 1)", like=like, model=models[-1]))
            )
        filled = [_inherited(own[e.name], places[e.name], models[:-1] if e.inherit else []) for e in entries]
        self._cells.reads, places = read_all(context, helpers, entries, filled)
        for entry in entries:
            make_input(
                context,
                form.columns[entry.name].define(f"roster_{entry.name}"),
                entry,
                source=self._everyone if entry.name == LIKE else None,
            )
            form.columns[entry.name].highlight(own[entry.name].bad, context.theme.alarm)
        if STAMP.name in form.columns:
            style = context.theme.input_text.but(size=8, color=MUTED, shrink=True)
            make_input(context, form.columns[STAMP.name].define(CARRIED), STAMP, style)
        return formula(
            'IF(begun, IF(named, IF(cells <> "", cells, IF(LEN(name) > longest, long, '
            "IF(COUNTIF(keys, key) > 1, twice,"
            ' IF(further > 0, circle, "")))), IF(SUMPRODUCT(1 * (row <> "")) > 0, unnamed, "")), "")',
            begun=form.begun,
            named=self.named,
            name=self.names.here,
            further=models[-1],
            keys=self._keys,
            key=self._keys.here,
            longest=limits.NAME_LENGTH,
            cells=helpers.put("Problem in a cell", problem(context, helpers, entries, places)),
            row=places[entries[0].name].to(places[entries[-1].name]).here,
            long=f"The name is too long. Keep it to {limits.NAME_LENGTH} characters.",
            twice="Two fighters have this name. Rename one.",
            circle=f"Like leads in a circle, or through more than {limits.LIKE_STEPS} fighters.",
            unnamed="Name is blank. Name the fighter, or clear the row.",
        )

    def _in_play(self, field: Input) -> tuple[OutputSpec, Binding]:
        """A column that shows an input's value, whether it was typed or filled in."""
        entry, value = field.entry, self._cells.bound[field.name]
        if entry.kind is InputKind.ROW:
            names = self._context.indexes[entry.table].names
            value = formula('IF(row > 0, INDEX(names, row), "")', row=value, names=names)
        return OutputSpec(entry.name, f"{entry.label} in play", field.name, entry.kind.type), value

    def _show(self, problems: Range) -> None:
        context, sheet, theme, form = self._context, self.sheet, self._context.theme, self.form
        column = sheet.block(TOP, form.beyond, rows=self.height)
        sheet.set_width(column, 8)
        head(column, "Key in the log", theme.header)
        column = column.fill(
            single_threaded(self.keys.keys.here), theme.computed.but(bold=True, shrink=True)
        ).right()
        steps = [(line, self._cells.bound[line.field]) for line in self._fight.roster_steps]
        for line, content in (*map(self._in_play, self._from_tables), *steps):
            widest = max(width_for(word, theme.header) for word in line.label.split())
            sheet.set_width(column, 26 if line.type is Type.TEXT else max(7, widest))
            head(column, line.label, theme.header)
            value = as_output(content, line.type)
            shown = formula(
                'IF(AND(named, sound), value, "")', named=self.named, sound=self.sound.here, value=value
            )
            column = column.fill(shown, value_style(context, line)).right()
        sheet.set_width(column, 64)
        head(column, "Check", theme.header_text)
        words = formula('IF(it = "", warning, it)', it=problems.here, warning=self.keys.warnings.here)
        column.fill(words, theme.warning.but(size=10, wrap=False, shrink=True))
        form.columns[NAME].highlight(formula('it <> ""', it=problems.here), theme.alarm)
        form.columns[NAME].highlight(formula('it <> ""', it=self.keys.warnings.here), theme.caution)
        form.block.highlight(
            formula("AND(named, NOT(present))", named=self.named, present=self.present), theme.faded
        )
        sheet.set_width(1, EDGE)
        sheet.set_height(1, 30)
        sheet.cell(1, 2).put("Roster", theme.title)
        advice = (
            "A blank takes its value from Like, or else from the brackets. "
            "A change here replays the whole log: for a change from now on, add a row on Fight."
        )
        sheet.cell(2, 2).put(advice, theme.subtitle.but(size=10))
        self.problem = self.helpers.slot("First problem")[0].put(first_problem(problems))
        self.key_warning = self.helpers.slot("First warning")[0].put(first_problem(self.keys.warnings))
        self.warning = sheet.cell(3, 2).put(None, theme.warning.but(wrap=False, indent=0))
        sheet.freeze(sheet.cell(TOP, 3))
        sheet.select(form.columns[NAME][min(self.count, self.height - 1)])
        area = sheet.cell(1, 1).to(column[-1].right(-1))
        sheet.set_up_print(landscape=True, area=area, titles=sheet.cell(TOP - 1, 1))


def _in_order(fight: Fight) -> list[InputSpec]:
    """The columns that are carried over stand together, so that one paste fills them."""
    by_name = {entry.name: entry for entry in fight.roster_columns}
    carried = [by_name.pop(line.name) for line in fight.carry]
    note = [by_name.pop(NOTE)] if NOTE in by_name else []
    return [*by_name.values(), *carried, *[STAMP] * bool(carried), *note]


def _inherited(own: CheckedInput, column: Range, models: list[Binding]) -> Formula:
    """The fighter's own checked value, or else the first that is not blank among those that they are like."""
    rest: Binding = ""
    for model in reversed(models):
        theirs = formula("INDEX(column, model)", column=column, model=model)
        rest = formula(
            'IF(model = 0, "", IF(theirs <> "", theirs, rest))', model=model, theirs=theirs, rest=rest
        )
    return formula('IF(own <> "", own, rest)' if models else "own", own=own.cell, rest=rest)
