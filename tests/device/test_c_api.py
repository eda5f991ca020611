"""The C-style kernel API. Its programs compare each result with a formula, and the checker is on."""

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


@pytest.mark.parametrize(
    ("family", "chip"),
    [
        ("conversions", "910b"),
        ("conversions", "950"),
        ("cores", "910b"),
        ("cores", "950"),
        ("pointers", "910b"),
        ("registers", "950"),
    ],
)
def test_family_matches_its_formulas(asctwin, family, chip):
    assert asctwin("run", "--debug", "--soc", chip, PROGRAMS / f"kernel/c_api_{family}.asc").stderr == ""


def test_unaligned_store_must_be_finished_at_its_end(asctwin):
    result = asctwin(
        "run", "--debug", "--soc", "950", PROGRAMS / "kernel/c_api_registers.asc", "--", "faulty", status=3
    )
    assert "asc_storeunalign_post: dst + offset must be the end of what was stored" in result.stderr
