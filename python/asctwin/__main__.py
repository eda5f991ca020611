"""The asctwin command, which is a native program within the package."""

import os
import signal
import sys
from typing import NoReturn

from asctwin import toolkit_home


def main() -> NoReturn:
    # Python ignores this signal, and an ignored signal stays so across exec.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = str(toolkit_home() / "bin" / "asctwin")
    os.environ["ASCTWIN_PYTHON"] = sys.executable
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
