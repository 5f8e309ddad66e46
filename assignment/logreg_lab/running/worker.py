"""The student's process. It answers requests until the other end closes."""

import builtins
import math
import os
import random
import signal
import socket
import sys
import threading
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np

from logreg_lab.running.outcome import Error, Outcome, make_calls
from logreg_lab.running.reach import LIBRARIES
from logreg_lab.running.wire import MAX_ARRAY_BYTES, StudentEnd, plain
from logreg_lab.running.workspace import Workspace

LOADED_ON_DEMAND = ["mpl_toolkits", "pylab", "fontTools", "contourpy"]  # by matplotlib


class _NothingElseInstalled(PathFinder):
    """Code that tries an optional library must find it missing on every machine, not unreadable on some."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_allowed = path is not None or name in (*LIBRARIES, *LOADED_ON_DEMAND) or name.startswith("_")
        return super().find_spec(name, path, target) if is_allowed else None


class SharedState:
    """What one question's code could change for the next."""

    def __init__(self) -> None:
        self._modules = [(module, dict(vars(module))) for module in (np, np.linalg, math, builtins, plt)]
        self._settings = self._current_settings()

    @staticmethod
    def _current_settings() -> object:
        return sys.getrecursionlimit(), sys.gettrace(), threading.active_count(), np.geterr()

    def is_changed(self) -> bool:
        return self._settings != self._current_settings() or any(
            vars(module).get(name) is not value
            for module, saved in self._modules
            for name, value in saved.items()
        )


def serve(connection: socket.socket, state: SharedState) -> None:
    channel = StudentEnd(connection)

    def ask(name: str, arguments: list[Any]) -> Any:
        channel.send({"ask": name, "arguments": [plain(one, MAX_ARRAY_BYTES // 9) for one in arguments]})
        reply = channel.receive()
        if isinstance(reply, Exception):
            raise reply
        return (np.ndarray(*reply).copy() if isinstance(reply, tuple) else reply)[()]

    signal.signal(signal.SIGINT, signal.default_int_handler)  # how a call that runs too long is stopped
    sys.meta_path[sys.meta_path.index(PathFinder)] = _NothingElseInstalled
    random.seed(0)
    np.random.seed(0)
    workspace = Workspace({}, [], ask)
    while True:
        request = channel.receive()
        if "plan" in request:
            workspace = Workspace(request["plan"], request["substituted"], ask)
        if "calls" in request:
            channel.send([_as_reply(outcome) for outcome in make_calls(request["calls"], workspace.call)])
        elif "reach" in request:
            channel.send(vars(workspace.reach(request["reach"])))
        else:
            channel.send({"spoiled": state.is_changed()})


def _as_reply(outcome: Outcome) -> list[Any]:
    error: Error | None = outcome.error
    return [
        outcome.value,
        error and list(vars(error).values()),
        outcome.changed,
        outcome.printed,
        outcome.warning,
    ]


def _main() -> None:
    """Started by `launch.spawn`, where there is no sandbox to fork from."""
    port, token = sys.stdin.read().split()
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    matplotlib.use("agg")
    connection.sendall(f"{token} {os.getpid()}\n".encode())
    serve(connection, SharedState())


if __name__ == "__main__":
    _main()
