"""Fighters' keys, such as `b5` for Bandit 5, as formulas on the Roster sheet.

They follow `validation.keys`: a key is the first candidate that no fighter above has as a name or a key.
"""

from __future__ import annotations

from gmscreen import limits
from gmscreen.workbook.helper_cells import HelperColumns
from gmscreen.workbook.input_checks import fighter_key
from gmscreen.workbook.libreoffice_workaround import single_threaded
from gmscreen.xlsx import Binding, Range, formula

# Longer than any name, so that padding the spaces with it leaves one word in the last so many characters.
_PAD = limits.NAME_LENGTH + 1


class KeyColumns:
    """The helper columns that hold the keys.

    `keys` has each key as the GM types it, and `lookup` has it in the form of `fighter_key`. `name_lookup`
    is the column with the names in that form. Call `fill` once the roster's cells have been read.
    """

    def __init__(self, helpers: HelperColumns, names: Range, name_lookup: Range) -> None:
        self._helpers, self._names, self._name_lookup = helpers, names, name_lookup
        self.keys, self.lookup = helpers.slot("Key"), helpers.slot("Key, for lookups")
        self.warnings = helpers.slot("Warning about the key")

    def fill(self, typed: Binding) -> None:
        """Write the formulas. `typed` is the text in the row's Key cell."""
        typed = self._helpers.put("Typed key", formula("LOWER(it)", it=typed))
        key: Binding = ""
        for candidate in reversed(self._candidates(typed)):
            lookup = self._helpers.put(
                "Candidate, for lookups",
                formula('IF(it = "", "", key)', it=candidate, key=fighter_key(candidate)),
            )
            key = formula(
                'IF(AND(it <> "", ISERROR(MATCH(lookup, names, 0)), ISERROR(MATCH(lookup, keys, 0))),'
                " it, key)",
                it=candidate,
                lookup=lookup,
                names=self._name_lookup.earlier,
                keys=self.lookup.earlier,
                key=key,
            )
        self.keys.fill(single_threaded(formula('IF(name = "", "", key)', name=self._names.here, key=key)))
        lookup = formula('IF(it = "", "", key)', it=self.keys.here, key=fighter_key(self.keys.here))
        self.lookup.fill(single_threaded(lookup))
        self._warn(typed)

    def _candidates(self, typed: Binding) -> list[Binding]:
        put, name = self._helpers.put, formula("LOWER(it)", it=self._names.here)
        text = 'IF(ISERROR(FIND(" ", name)), "", TRIM(RIGHT(SUBSTITUTE(name, " ", REPT(" ", pad)), pad)))'
        word = others = put("Last word of the name", formula(text, name=name, pad=_PAD))
        for digit in "0123456789":
            others = formula('SUBSTITUTE(it, digit, "")', it=others, digit=digit)
        digits = put("Number in the name", formula('IF(others = "", word, "")', others=others, word=word))
        text = 'SUBSTITUTE(LEFT(name, LEN(name) - LEN(digits)), " ", "")'
        letters = put("Rest of the name", formula(text, name=name, digits=digits))
        known: dict[str, Binding] = {
            "typed": typed,
            "longest": limits.KEY_LENGTH,
            "name": name,
            "letters": letters,
            "digits": digits,
            "top": self._names.top - 1,
        }
        return [
            put("Candidate for the key", formula(f'IF(name = "", "", {text})', **known))
            for text in (
                'IF(AND(LEN(typed) <= longest, ISERROR(FIND(" ", typed))), typed, "")',
                'LEFT(letters, IF(digits = "", 2, 1)) & digits',
                'LEFT(letters, IF(digits = "", 3, 2)) & digits',
                'LEFT(letters, 1) & "." & (ROW() - top)',
            )
        ]

    def _warn(self, typed: Binding) -> None:
        owner = formula("MATCH(name, keys, 0)", name=self._name_lookup.here, keys=self.lookup.earlier)
        text = (
            'IF(name = "", "", IFERROR("This name is the key of " & INDEX(names, owner) & rename,'
            ' IF(OR(typed = "", typed = key), "", unused & key & ".")))'
        )
        self.warnings.fill(
            formula(
                text,
                name=self._names.here,
                names=self._names.earlier,
                owner=owner,
                typed=typed,
                key=self.keys.here,
                rename=", and the name wins. Rename one, or type them a Key.",
                unused=f"This Key is taken, has a space, or is over {limits.KEY_LENGTH} characters. Using ",
            )
        )
