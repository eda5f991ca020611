"""The C-style kernel API. Its program compares each result with a formula, and the checker is on."""

import re

import pytest
from support import PROGRAMS


@pytest.mark.parametrize("chip", ["910b", "950"])
def test_results_match_their_formulas(asctwin, chip):
    result = asctwin("run", "--debug", "--soc", chip, PROGRAMS / "kernel/c_api.asc")
    assert result.stderr == ""
    dumps = [("5", "UB", "1,2"), ("6", "GM", "100,99")]
    if chip == "950":
        dumps += [("7", "REG", "100,99"), ("7", "REG", "36,35")]
    assert re.findall(r"desc=(\d+).*position=(\w+).*\n\[(.*)\]", result.stdout.replace(".000000", "")) == dumps
