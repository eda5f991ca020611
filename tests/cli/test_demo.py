import re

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


def test_paged_attention_matches_its_reference_on_both_architectures(asctwin):
    result = asctwin("test", ROOT / "examples/paged_attention")
    assert re.findall(r"(Ascend\d{3})\w+ +1 +24 .* passed", result.stdout) == ["Ascend910", "Ascend950"]
    assert "warning" not in result.stdout + result.stderr
