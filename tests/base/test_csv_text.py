import csv

import pytest

from agentweir.base.csv_text import csv_lines


@pytest.mark.parametrize("lead", ["", " ", "\t", "\r\n", "\u3000"])
@pytest.mark.parametrize("sign", "=+-@\uff1d\uff0b\uff0d\uff20")
def test_a_formula_stays_text(lead, sign):
    [[cell]] = csv.reader(csv_lines([[f"{lead}{sign}SUM(A1)"]]))
    assert cell.startswith("'")
    assert cell.endswith(f"{sign}SUM(A1)")


def test_a_formula_after_a_semicolon_stays_text():
    assert list(csv_lines([["a;=1"]])) == ['"a;\'=1"\r\n']


def test_escapes_are_spelt_out_and_other_values_kept():
    [row] = csv.reader(csv_lines([["\x1b[2J\n", 'é, "b"', -1, None, ("a", "b")]]))
    assert row == ["\\x1b[2J\\n", 'é, "b"', "-1", "", "a, b"]
