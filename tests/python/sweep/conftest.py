import json
import os
import subprocess
from pathlib import Path

import pytest
from support import ROOT

COMMAND = Path(os.environ.get("ASCTWIN", ROOT / "build/bin/asctwin"))


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ASCTWIN_", "ASCEND_"))}
    base = tmp_path_factory.getbasetemp()
    cache = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "sweep-cache"
    return kept | {"ASCTWIN_CACHE": str(cache), "PATH": f"{COMMAND.parent}{os.pathsep}{kept['PATH']}"}


@pytest.fixture
def sweep(environment, tmp_path):
    """Runs `asctwin test`, and gives what it printed and its report."""

    def run(*arguments, status=0):
        report = tmp_path / "report.json"
        command = [COMMAND, "test", *arguments, "--report", report]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr, json.loads(report.read_text()) if report.exists() else None

    return run
