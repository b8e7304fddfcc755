"""The forms that the odds' array formulas take."""

import pytest

from gmscreen.formula import Name, parse, to_excel
from gmscreen.workbook.odds.array_forms import multiplied, weighted_sum

CHANCES = {"a": Name("pa"), "b": Name("pb")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("--AND(ready, a > 1, AND(b > 2, a > b))", "ready*SUM(pa*(a>1)*(pb*(b>2))*(a>b))"),
        ("IF(AND(a > 1, b > 2), 6, 0)", "6*SUM(pa*(a>1))*SUM(pb*(b>2))"),
        ("IF(ready, IF(a < b, 0, a - b), 0)", "IF(ready,SUM(pa*pb*(a>=b)*(a-b)),0)"),
        ("IF(ready, a + b, 1)", "SUM(pa*pb*IF(ready,a+b,1))"),
        # The division must not be made where its test fails.
        ("IF(AND(a > 0, b > 0), 6 / a, 0)", "SUM(pa*pb*IF(AND(a>0,b>0),6/a,0))"),
    ],
)
def test_only_a_factor_that_reads_both_axes_is_worked_out_for_each_pair(text, expected):
    assert to_excel(weighted_sum(multiplied(parse(text), CHANCES), CHANCES), str) == expected
