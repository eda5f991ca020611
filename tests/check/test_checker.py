"""Runs the faulty programs of tests/check/cases and their correct twins. cases.h explains the markers."""

import functools
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parent / "cases"
BUILDS = {
    "910b": [],
    "950": ["--npu-arch=dav-3510"],
    "manual": ["--cce-auto-sync=off"],
    "manual950": ["--cce-auto-sync=off", "--npu-arch=dav-3510"],
}
FAMILIES = {
    path.stem: re.search(r"^// Builds: (.*)", path.read_text(), re.MULTILINE)[1].split(", ")
    for path in sorted(FOLDER.glob("*.asc"))
    if path.stem != "main"
}
VECTOR_CORE_EXCEPTION = 507035
VECTOR_CORE_TIMEOUT = 507034


@dataclass
class Case:
    name: str
    file: str
    expected: list = field(default_factory=list)
    notes: set = field(default_factory=set)
    is_strict: bool = False


def cases_in(family):
    path = FOLDER / f"{family}.asc"
    cases = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if start := re.match(r"(?:KERNEL|HOST|THREAD|MIXED)_CASE\((\w+)", line):
            cases.append(Case(start[1], str(path)))
        if marker := re.search(r"// (error|warning|strict): ([a-z-]+)", line):
            cases[-1].is_strict |= marker[1] == "strict"
            cases[-1].expected.append((marker[2], marker[1].replace("strict", "warning"), str(path), number))
        if re.search(r"(//|,) note$", line):
            cases[-1].notes.add(number)
    return cases


def line_of(family, text):
    lines = (FOLDER / f"{family}.asc").read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if text in line]
    return number


# Where the 950 has another rule than the 910B, these are the kinds that it gives for the faulty case and for its twin.
ON_THE_950 = {
    "CompareOfPartRepeat": ([], []),  # It takes any count.
    "FixedIdCollidesWithQueue": ([], []),  # Its queues take none of the eight ids.
    "ScratchOfReductionRead": ([], []),  # Its reductions use no scratch memory.
    "OrderedOnlyInsideReduceSum": (["pipe-race"], ["pipe-race"]),  # Its ReduceSum has no flags inside.
    "UnusedOverRead": (["out-of-bounds"], ["out-of-bounds"]),  # Its allocator adds no padding.
}
# Cases that have tests of their own, below.
SPECIAL = {("910b", "RaceInInlinedFunction"), ("manual950", "VectorAfterVector")}
SPECIAL |= {("950", name) for name in ["RaceInInlinedFunction", *ON_THE_950]}
MARKED = [
    pytest.param(build, case, id=f"{build}-{family}-{case.name}")
    for family, builds in FAMILIES.items()
    for build in builds
    for case in cases_in(family)
    if (build, case.name) not in SPECIAL
]
FAMILY_OF = {case.name: family for family in FAMILIES for case in cases_in(family)}


@dataclass
class Outcome:
    findings: list
    stderr: str
    synchronise: int

    def only(self):
        [finding] = self.findings
        return finding


@pytest.fixture(scope="module")
def run_case(asctwin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checker")

    @functools.cache
    def main_for(build):
        asctwin("cc", "-O2", *BUILDS[build], "-c", FOLDER / "main.asc", "-o", folder / f"{build}.o")
        return folder / f"{build}.o"

    @functools.cache
    def program_for(build, family):
        program = folder / f"{build}-{family}"
        asctwin("cc", "-O2", *BUILDS[build], main_for(build), FOLDER / f"{family}.asc", "-o", program)
        return program

    def run(name, faulty=True, build="910b", check="error", threads=2, suppress="", strict=False):
        report = folder / "report.json"
        report.unlink(missing_ok=True)
        env = {
            "ASCTWIN_CHECK": check,
            "ASCTWIN_REPORT": report,
            "ASCTWIN_THREADS": threads,
            "ASCTWIN_SUPPRESS": suppress,
            "ASCTWIN_STRICT": int(strict),
        }
        result = asctwin.program(
            program_for(build, FAMILY_OF[name]), name, "faulty" if faulty else "correct", env=env, status=None
        )
        document = json.loads(report.read_text())
        assert document["format"] == 1
        has_failed = check == "error" and any(each["severity"] == "error" for each in document["findings"])
        assert result.returncode == (3 if has_failed else 0), result.stderr
        return Outcome(document["findings"], result.stderr, int(result.stdout.split()[-1]))

    return run


@pytest.mark.parametrize(("build", "case"), MARKED)
def test_fault_is_reported_and_its_twin_is_silent(run_case, build, case):
    if case.is_strict:
        assert run_case(case.name, build=build) == Outcome([], "", 0)
    run = functools.partial(run_case, case.name, build=build, strict=case.is_strict)
    outcome = run()
    found = [(each["kind"], each["severity"], each["file"], each["line"]) for each in outcome.findings]
    assert found == case.expected, outcome.stderr
    finding = outcome.only()
    assert {each["line"] for each in finding["related"] if each["file"] == case.file} == case.notes
    assert f"{case.file}:{finding['line']}: {finding['severity']}: {finding['message']}" in outcome.stderr
    assert run(threads=1).findings == outcome.findings
    assert run(faulty=False) == Outcome([], "", 0)


@pytest.mark.parametrize("name", [case.name for case in cases_in("manual_sync")])
def test_auto_sync_closes_scalar_and_vector_hazards(run_case, name):
    assert run_case(name) == Outcome([], "", 0)


@pytest.mark.parametrize("name", ON_THE_950)
def test_950_has_rules_of_its_own(run_case, name):
    outcomes = [run_case(name, faulty, build="950") for faulty in (True, False)]
    assert tuple([each["kind"] for each in outcome.findings] for outcome in outcomes) == ON_THE_950[name]


def test_950_orders_vector_after_vector_by_itself(run_case):
    assert run_case("VectorAfterVector", build="manual950") == Outcome([], "", 0)


@pytest.mark.parametrize("build", ["910b", "950"])
def test_inlined_calls_are_listed(run_case, build):
    outcome = run_case("RaceInInlinedFunction", build=build)
    finding = outcome.only()
    assert (finding["function"], finding["line"]) == ("Square", line_of("pipes", "Mul(tile"))
    assert [(call["function"], call["line"]) for call in finding["called_from"][:2]] == [
        ("Compute", line_of("pipes", "Square(tile)")),
        ("Run", line_of("pipes", "Compute(a)")),
    ]
    assert f"= in Square, called at {finding['file']}:{line_of('pipes', 'Square(tile)')}" in outcome.stderr


def test_race_names_both_sides_and_the_fix_without_colour(run_case):
    text = run_case("ComputeBeforeCopyIn").stderr
    assert "Abs on pipe V reads bytes [0, 256) of the 256-byte UB buffer at offset 0" in text
    assert "DataCopy on pipe MTE2 may still be writing them [pipe-race]" in text
    assert "|   Abs(b, a, kTile);" in text
    assert "|   DataCopy(a, x, kTile);" in text
    assert "SetFlag<HardEvent::MTE2_V>" in text
    assert "\x1b" not in text


def test_stream_race_names_the_allocation(run_case):
    assert "bytes [0, 256) of a 4096-byte allocation" in run_case("ReadBackWithoutSynchronise").only()["message"]


def test_repeats_fold_into_one_finding(run_case):
    outcome = run_case("DoubleBufferingSkipsDeQue")
    assert (outcome.only()["count"], outcome.only()["cores"]) == (16, [0, 1, 2, 3])
    assert outcome.stderr.count("[pipe-race]") == 1
    assert "16 times in all, on 4 cores" in outcome.stderr


def test_deadlock_says_who_waits(run_case):
    outcome = run_case("IdleCoreSkipsBarrier")
    assert "cores 0-2 waiting in SyncAll; core 3 already returned" in outcome.only()["message"]
    assert outcome.synchronise == VECTOR_CORE_TIMEOUT


@pytest.mark.parametrize(
    ("name", "check", "findings", "code"),
    [
        ("ComputeBeforeCopyIn", "error", 1, VECTOR_CORE_EXCEPTION),
        ("ComputeBeforeCopyIn", "warn", 1, 0),
        ("ComputeBeforeCopyIn", "off", 0, 0),
        ("UnusedOverRead", "error", 1, 0),
        ("UsedOverRead", "error", 1, VECTOR_CORE_EXCEPTION),
        ("HostCopyPastAllocation", "error", 1, VECTOR_CORE_EXCEPTION),
        ("HostCopyPastAllocation", "warn", 1, 0),
        ("WritePastUb", "warn", 1, VECTOR_CORE_EXCEPTION),
        ("WritePastUb", "off", 1, VECTOR_CORE_EXCEPTION),
    ],
)
def test_what_fails_the_next_synchronise(run_case, name, check, findings, code):
    outcome = run_case(name, check=check)
    assert (len(outcome.findings), outcome.synchronise) == (findings, code)


@pytest.mark.parametrize("rules", ["pipe-race", "pipe-race:pipes.asc", "*:cases/p*.asc", "deadlock,pipe-race"])
def test_matching_rule_suppresses(run_case, rules):
    assert run_case("ComputeBeforeCopyIn", suppress=rules) == Outcome([], "", 0)


@pytest.mark.parametrize("rules", ["core-race", "pipe-race:cores.asc", "*:ipes.asc"])
def test_other_rule_does_not_suppress(run_case, rules):
    assert run_case("ComputeBeforeCopyIn", suppress=rules).only()["kind"] == "pipe-race"


def test_run_turns_findings_into_its_exit_status(asctwin, tmp_path):
    report = tmp_path / "report.json"

    def kinds(variant, *options, status):
        sources = [FOLDER / "main.asc", FOLDER / "pipes.asc"]
        asctwin("run", *sources, "--report", report, *options, "--", "TwoCopiesIn", variant, status=status)
        return [finding["kind"] for finding in json.loads(report.read_text())["findings"]]

    assert kinds("faulty", status=3) == ["pipe-race"]
    assert kinds("correct", status=0) == []
    assert kinds("faulty", "--check", "warn", status=0) == ["pipe-race"]
    assert kinds("faulty", "--check", "off", status=0) == []
    assert kinds("faulty", "--suppress", "pipe-race:pipes.asc", status=0) == []
