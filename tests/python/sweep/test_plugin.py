"""`pytest --asctwin`, on this machine and on pytest-xdist's remote workers."""

import re
import subprocess
import sys
from contextlib import ExitStack

CASES = '{"format": 1, "cases": [{"types": {"x": ["float32", "float16"]}, "attributes": {"alpha": 3}}]}'
# execnet's own server, on a port that the system chooses.
SERVER = """
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("main_thread_only")
server = socketserver.bind_and_listen("127.0.0.1:0", socketserver.execmodel)
print(server.getsockname()[1], flush=True)
socketserver.startserver(server)
"""


def test_each_combination_is_a_test_for_a_remote_worker(environment, scale, tmp_path):
    wrong_for_half = ("tests/assets/golden.py", "* alpha", "* (alpha if x.itemsize == 4 else 2)")
    scale(("tests/assets/cases.json", CASES), wrong_for_half, name="ops/scale")
    command = [sys.executable, "-m", "pytest", "-p", "asctwin.sweep.plugin", "--asctwin", "-v", "--dist", "load"]
    command += ["--rsyncdir=ops", str(tmp_path / "ops")]
    with ExitStack() as stack:
        for machine in (tmp_path / "first", tmp_path / "second"):
            machine.mkdir()
            server = subprocess.Popen(
                [sys.executable, "-c", SERVER], env=environment, cwd=machine, stdout=subprocess.PIPE
            )
            stack.enter_context(server)
            stack.callback(server.kill)
            command += ["--tx", f"socket=127.0.0.1:{int(server.stdout.readline())}"]
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    told = re.findall(r"\[(gw\d)\].* ([A-Z]+) \S*scale::(\S+)", done.stdout)
    verdicts = {name: verdict for _, verdict, name in told}
    assert verdicts == {"Scale[float32]": "PASSED", "Scale[float16]": "FAILED"}, done.stdout + done.stderr
    # The worker that is ready first gets the first test.
    assert {worker for worker, _, _ in told} == {"gw0", "gw1"}
    assert "to repeat it: asctwin test" in done.stdout and done.returncode == 1
