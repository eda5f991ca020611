"""What `asctwin gdb` and DumpTensor show of a running kernel."""

from support import PROGRAMS, ROOT, place_of

DEBUGGED = PROGRAMS / "kernel/debugged.asc"


def debug(asctwin, commands, *arguments):
    options = [word for command in commands for word in ("-ex", command)]
    result = asctwin("gdb", "-nx", "-batch", *options, "--", "run", *arguments, status=None)
    assert "Python Exception" not in result.stderr
    return result.stdout


def test_gdb_prints_tensors_registers_and_small_floats_of_a_chosen_core(asctwin):
    commands = [f"break {place_of(DEBUGGED, 'dump')} if $core() == 2", "run"]
    commands += [f"print {name}" for name in ("tile", "bytes", "brain", "eighth")]
    commands += [f"break {place_of(DEBUGGED, 'registers')}", "continue", "print lanes"]
    said = debug(asctwin, commands, DEBUGGED, "--soc", "950")
    assert "[on AIV 2]" in said
    assert "$1 = 16 elements in UB = {2, 2.5, 3, " in said
    assert "$2 = 3 elements in GM = {65, -2, 3}\n$3 = -1.5\n$4 = 448\n" in said
    assert "$5 = 64 lanes = {10, 11, 12, " in said


def test_gdb_stops_once_in_the_kernel_at_each_finding_and_never_in_its_correct_twin(asctwin):
    program = ROOT / "examples/missing_flag.asc"
    said = debug(asctwin, ["run", "print tile", "continue", "continue"], program)
    assert said.count("[pipe-race]") == 2 and "[on AIV 0]" in said and "exited with code" in said
    assert "21\t  Mul(tile, tile, tile, kPerCore);" in said and "1024 elements in UB" in said
    said = debug(asctwin, ["run"], program, "-DFIXED")
    assert "exited normally" in said and "[on AIV" not in said


def test_a_breakpoint_stays_on_a_line_that_only_calls_the_api(asctwin):
    said = debug(asctwin, ["break missing_flag.asc:22", "run"], ROOT / "examples/missing_flag.asc", "-DFIXED")
    assert "22\t  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);" in said


def test_dump_tensor_names_its_core_and_marks_undefined_elements(asctwin):
    said = asctwin("run", DEBUGGED, "--soc", "950").stdout
    assert "position=UB, dump_size=4, core=AIV3\n[3.000000,3.500000,4.000000,?]\n" in said
