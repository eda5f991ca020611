"""Random programs give the same findings whether or not the checker takes its fast paths."""

import json
import re
from pathlib import Path

PROGRAMS = 150


def comparable(finding):
    """On the plain path, harmless accesses of threads can cut the bytes of a race between cores into more pieces."""
    if finding["kind"] != "core-race":
        return finding
    return finding | {"count": None, "message": re.sub(r", \d+\) of", ") of", finding["message"])}


def test_random_programs_give_the_findings_of_the_plain_paths(asctwin, tmp_path):
    program, report = tmp_path / "random", tmp_path / "report.json"
    asctwin("cc", "-O2", "--npu-arch=dav-3510", Path(__file__).with_name("random_programs.asc"), "-o", program)

    def findings(seed, takes_fast_paths):
        settings = {"ASCTWIN_CHECK": "warn", "ASCTWIN_THREADS": 1, "ASCTWIN_FAST_PATHS": takes_fast_paths}
        asctwin.program(program, seed, env=settings | {"ASCTWIN_REPORT": report})
        return [comparable(finding) for finding in json.loads(report.read_text())["findings"]]

    kinds = []
    for seed in range(PROGRAMS):
        plain = findings(seed, 0)
        assert findings(seed, 1) == plain, f"seed {seed}"
        kinds.append({finding["kind"] for finding in plain})
    assert set.union(*kinds) >= {"pipe-race", "core-race", "stream-race", "uninitialized"}
    assert any("core-race" not in one for one in kinds)
