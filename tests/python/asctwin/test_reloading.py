"""Loading an operator again gives what its files hold now."""

import shutil
import subprocess

import asctwin
import numpy as np
import pytest
from support import PROJECTS

PROJECT = PROJECTS / "absent"
X = np.zeros(1, np.float32)


@pytest.mark.parametrize("is_packaged", [False, True])
def test_after_a_change_to_host_code_and_kernel(tmp_path, is_packaged):
    project = shutil.copytree(PROJECT, tmp_path / "census")

    def change(file, old, new):
        (project / file).write_text((project / file).read_text().replace(old, new))

    def load():
        if not is_packaged:
            return asctwin.load(project)
        command = [asctwin.toolkit_home() / "bin/asctwin", "build", project, "--all-variants"]
        subprocess.run([*command, "-o", tmp_path / "package"], check=True)
        return asctwin.load(tmp_path / "package")

    assert load()(X, None, X).tolist() == [1, -1, 1, -1, 1]
    change("op_host/census.cpp", ": -1;", ": -7;")
    change("op_kernel/census.cpp", "= data.lengths[i]", "= 10 * data.lengths[i]")
    assert load()(X, None, X).tolist() == [10, -70, 10, -70, 10]
