"""Runs the asctwin command as a user does, with a cache of the test run's own."""

import os
import subprocess
from pathlib import Path

import pytest
from support import ROOT


@pytest.fixture(scope="session")
def asctwin(tmp_path_factory):
    command = Path(os.environ.get("ASCTWIN", ROOT / "build/bin/asctwin"))
    base = {name: value for name, value in os.environ.items() if not name.startswith(("ASCTWIN_", "ASCEND_"))}
    base["ASCTWIN_CACHE"] = str(tmp_path_factory.mktemp("cache"))

    def run_program(*arguments, status=0, env=None, cwd=None):
        result = subprocess.run(
            [str(argument) for argument in arguments],
            env=base | {name: str(value) for name, value in (env or {}).items()},
            cwd=cwd,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=1200,
            check=False,
        )
        assert status is None or result.returncode == status, result.stdout + result.stderr
        return result

    def run(*arguments, **options):
        return run_program(command, *arguments, **options)

    run.program = run_program
    run.path = command
    return run
