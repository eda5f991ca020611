"""The parts of the manual that scripts write."""

import runpy

import pytest
from support import ROOT


@pytest.mark.parametrize("name", ["write_operator_table.py", "write_compatibility.py"])
def test_a_generated_page_is_up_to_date(name):
    script = runpy.run_path(str(ROOT / "scripts" / name))
    assert script["PAGE"].read_text() == script["page"](), f"run scripts/{name}"
