"""The command as part of a shell: completion, pipes, and a compiler that is missing."""

import pytest
from support import ROOT


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("co", "compile-commands completion"),
        ("run k.asc --ba", "--baseline"),
        ("test op --check w", "warn"),
        ("call op --soc Ascend910B", "Ascend910B1"),
        ("completion z", "zsh"),
        ("build --from", ""),
        ("run k", ""),
    ],
)
def test_bash_completes_commands_options_and_their_values(asctwin, line, offered):
    script = """eval "$("$0" completion bash)"; COMP_WORDS=(asctwin $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _asctwin; echo "${COMPREPLY[*]}" """
    assert asctwin.program("bash", "-c", script, asctwin.path, line).stdout == offered + "\n"


def test_zsh_takes_the_completion_without_any_set_up(asctwin, tmp_path):
    script = 'eval "$("$0" completion zsh)"; echo $_comps[asctwin]'
    ran = asctwin.program("zsh", "-fc", script, asctwin.path, env={"ZDOTDIR": tmp_path})
    assert ran.stdout.split()[-1] == "_asctwin" and ran.stderr == ""


def test_a_closed_pipe_ends_a_sweep_in_silence(asctwin):
    script = '"$0" test Relu6 --soc 950 --types float32 --budget 0 | true; exit ${PIPESTATUS[0]}'
    said = asctwin.program("bash", "-c", script, asctwin.path, status=141).stderr
    assert "Broken" not in said and "Traceback" not in said


def test_a_missing_or_old_compiler_is_named_with_the_command_that_installs_one(asctwin, tmp_path):
    run = ("run", ROOT / "examples/missing_flag.asc")
    said = asctwin(*run, env={"PATH": tmp_path, "CXX": ""}, status=2).stderr
    assert "'clang++' was not found" in said and "conda install" in said
    old = tmp_path / "old-clang++"
    old.write_text("#!/bin/sh\necho clang version 12.0.1\n")
    old.chmod(0o755)
    said = asctwin(*run, env={"CXX": old}, status=2).stderr
    assert "has version 12, but must have 14 or newer" in said and "install clang" in said
