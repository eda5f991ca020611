"""A process for one chip, since a process has just one, and calls in it on NumPy arrays."""

import json
import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np
from asctwin._aclnn import Acl, AclError, Tensor

ROOT = Path(__file__).resolve().parents[2]
TOOLKIT = Path(os.environ.get("ASCTWIN", ROOT / "build/bin/asctwin")).resolve().parents[1]


class Chip:
    def __init__(self, name, folder, package=None, check="error"):
        self.name = name
        self.report = folder / "report.json"
        self.findings_seen = 0
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("ASCTWIN_", "ASCEND_"))}
        environment |= {"ASCTWIN_SOC": name, "ASCTWIN_CHECK": check, "ASCTWIN_REPORT": str(self.report)}
        environment |= {"ASCTWIN_CACHE": str(folder / "cache"), "PYTHONPATH": str(ROOT / "python")}
        if package is None:
            # The built-in library must not need a compiler.
            environment["CXX"] = "/bin/false"
        command = [sys.executable, __file__, *([package] if package else [])]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

    def close(self):
        self.process.communicate()

    def call(self, name, *arguments):
        """Arrays may be any views. All the memory behind them goes to the device and back, even if the call fails.

        A failure is an AclError. A call that succeeds must leave the checker silent, warnings included.
        """
        owners = []
        described = [describe(argument, owners) for argument in arguments]
        pickle.dump((name, described, [owner.tobytes() for owner in owners]), self.process.stdin)
        self.process.stdin.flush()
        error, contents = pickle.load(self.process.stdout)
        for owner, content in zip(owners, contents):
            if owner.flags.writeable:
                owner[:] = np.frombuffer(content, np.uint8)
        findings = json.loads(self.report.read_text())["findings"] if self.report.exists() else []
        count = sum(finding["count"] for finding in findings)
        count, self.findings_seen = count - self.findings_seen, count
        if error:
            raise error
        assert count == 0, findings[-1]


def describe(argument, owners):
    """Turns an array into a Tensor whose address is the number of its memory among `owners`."""
    if isinstance(argument, list):
        return [describe(member, owners) for member in argument]
    if not isinstance(argument, np.ndarray):
        return argument
    owner = argument
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    memory = owner.ravel("K").view(np.uint8)
    assert owner.size == 0 or memory.ctypes.data == owner.ctypes.data
    known = [number for number, other in enumerate(owners) if other.ctypes.data == memory.ctypes.data and other.size]
    owners += [] if known else [memory]
    strides = [stride // argument.itemsize for stride in argument.strides]
    offset = (argument.ctypes.data - owner.ctypes.data) // argument.itemsize if argument.size else 0
    return Tensor(known[0] if known else len(owners) - 1, argument.dtype.name, argument.shape, strides, offset)


def place(argument, addresses):
    if isinstance(argument, list):
        return [place(member, addresses) for member in argument]
    return replace(argument, address=addresses[argument.address]) if isinstance(argument, Tensor) else argument


def answer(acl, name, arguments, contents):
    memories = [np.frombuffer(bytearray(content), np.uint8) for content in contents]
    error = None
    with ExitStack() as stack:
        addresses = [stack.enter_context(acl.tensor(memory)).address for memory in memories]
        try:
            acl.call(name, *(place(argument, addresses) for argument in arguments))
        except AclError as failure:
            error = failure
            # A layer may have launched a kernel before it failed.
            acl.library.aclrtSynchronizeDevice()
        for memory, address in zip(memories, addresses):
            acl.copy(memory.ctypes.data, address, memory.size)
    return error, [memory.tobytes() for memory in memories]


def serve(package):
    # A kernel may print, which must not end up among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    acl = Acl(TOOLKIT, package)
    while sys.stdin.buffer.peek(1):
        pickle.dump(answer(acl, *pickle.load(sys.stdin.buffer)), answers)
        answers.flush()


if __name__ == "__main__":
    serve(Path(sys.argv[1]) if sys.argv[1:] else None)
