import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import PROJECTS, ROOT, replace_in

COMMAND = Path(os.environ.get("ASCTWIN", ROOT / "build/bin/asctwin"))


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ASCTWIN_", "ASCEND_"))}
    base = tmp_path_factory.getbasetemp()
    cache = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "sweep-cache"
    return kept | {
        "ASCTWIN_CACHE": str(cache),
        "ASCTWIN_SOC": "Ascend910B1",
        "PATH": f"{COMMAND.parent}{os.pathsep}{kept['PATH']}",
    }


@pytest.fixture
def sweep(environment, tmp_path):
    """Runs `asctwin test`, and gives what it printed and its report."""

    def run(*arguments, status=0, on_every_chip=False):
        report = tmp_path / "report.json"
        command = [COMMAND, "test", *arguments, "--report", report]
        chips = environment | ({"ASCTWIN_SOC": ""} if on_every_chip else {})
        done = subprocess.run(command, env=chips, capture_output=True, text=True, timeout=900)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr, json.loads(report.read_text()) if report.exists() else None

    return run


def _edit(project, edits):
    """Each (file, old, new) is replaced, (file, text) sets a whole file, and (file,) removes one."""
    for file, *change in edits:
        path = project / file
        path.parent.mkdir(parents=True, exist_ok=True)
        if len(change) == 2:
            replace_in(path, *change)
        elif change:
            path.write_bytes(change[0].encode())
        else:
            path.unlink()
    return project


@pytest.fixture
def scale(environment, tmp_path):
    """Writes the project of `asctwin new`, with edits."""

    def write(*edits, name="scale"):
        subprocess.run(["asctwin", "new", tmp_path / name], env=environment, check=True, capture_output=True)
        return _edit(tmp_path / name, edits)

    return write


@pytest.fixture
def edited(tmp_path_factory):
    """Copies one of the tests' projects, with edits. Its path stays the same, so unedited files are compiled once."""

    def write(name, *edits):
        project = tmp_path_factory.getbasetemp() / "edited" / name
        shutil.rmtree(project, ignore_errors=True)
        return _edit(shutil.copytree(PROJECTS / name, project), edits)

    return write
