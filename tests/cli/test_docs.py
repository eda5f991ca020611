"""The parts of the manual that scripts write."""

import runpy

import pytest
from support import PROJECTS


@pytest.mark.parametrize("name", ["write_operator_table.py", "write_compatibility.py"])
def test_a_generated_page_is_up_to_date(name):
    script = runpy.run_path(str(PROJECTS.parents[1] / "scripts" / name))
    assert script["PAGE"].read_text() == script["page"](), f"run scripts/{name}"
