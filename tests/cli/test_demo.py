import pytest
from support import ROOT


def test_the_demo_matches_its_reference_and_catches_the_race(asctwin):
    result = asctwin.program(ROOT / "scripts/demo.sh")
    assert "1000003 of 1000003 elements match" in result.stdout
    assert "[pipe-race]" in result.stderr


def test_the_fixed_example_is_silent(asctwin):
    assert asctwin("run", ROOT / "examples/missing_flag.asc", "-DFIXED").stderr == ""


@pytest.mark.parametrize("soc", ["910B", "950"])
def test_the_fused_matmul_matches_its_reference_and_is_silent(asctwin, soc):
    result = asctwin("run", ROOT / "examples/matmul_gelu.asc", "--soc", soc)
    assert float(result.stdout.split()[-1]) < 1e-4
    assert result.stderr == ""
