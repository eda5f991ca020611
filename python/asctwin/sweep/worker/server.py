"""The main loop of a worker's process."""

from __future__ import annotations

import traceback
from multiprocessing.connection import Connection
from typing import Any

from asctwin import _native
from asctwin._errors import Error
from asctwin.sweep.references.names import MissingImport
from asctwin.sweep.worker.process import SweepFailed
from asctwin.sweep.worker.runner import Runner


def serve(connection: Connection[Any, Any]) -> None:
    runner = None
    while True:
        target, method, arguments = connection.recv()
        try:
            if method == "operators":
                options = target.options
                answer = _native.Operator.operators_in(target.source, options.soc, options.includes, options.debug)
            else:
                runner = runner or Runner(target, connection.send)
                answer = getattr(runner, method)(*arguments)
            connection.send((True, answer))
        except MissingImport as error:
            connection.send((False, error))
        except (Error, MemoryError) as error:
            connection.send((False, Error(str(error))))
        except Exception:
            connection.send((False, SweepFailed(f"asctwin itself has failed:\n{traceback.format_exc()}")))
