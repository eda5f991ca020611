"""The cube unit through each API. Its programs compare with products in double, and the checker is on."""

import pytest
from support import PROGRAMS

FAMILIES = ["instructions", "c_api", "matmul", "library_style"]


@pytest.mark.parametrize(
    ("family", "chip"), [*((one, chip) for one in FAMILIES for chip in ("910b", "950")), ("tensor_api", "950")]
)
def test_results_match_their_formulas(asctwin, family, chip):
    result = asctwin("run", "--debug", "--soc", chip, PROGRAMS / f"cube/{family}.asc")
    assert result.stdout and result.stderr == ""
