"""The warm server. It forks one confined process at a time.

It never imports the reference or the hidden tests, and never sees a submission, so a fork has nothing to find
in its memory.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import logreg_lab.data  # noqa: F401
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from logreg_lab.running.figures import drawing
from logreg_lab.running.worker import SharedState, serve

from logreg_grader.sandbox.confinement import Confinement


def main(control: socket.socket, memory_mb: int, other_user: bool) -> None:
    matplotlib.rcdefaults()
    drawing(_warm_up)
    root = Path(tempfile.mkdtemp(prefix="logreg-"))
    try:
        root.chmod(0o711)
        scratch = root / "scratch"
        confinement = Confinement(root, memory_mb, other_user=other_user)
        os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
        tempfile.tempdir = None
        state = SharedState()
        gc.freeze()  # or each fork's first collection would copy every page
        control.send(b"ready")
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            scratch.mkdir(0o700)
            if not (pid := os.fork()):
                control.close()
                _become_student(socket.socket(fileno=descriptors[0]), scratch, confinement, state)
            os.close(descriptors[0])
            try:
                control.send(str(pid).encode())
                control.recv(1)  # "stop", or the grader has gone
            finally:
                os.kill(pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                _empty(root)
            control.send(str(status).encode())
    finally:
        root.rmdir()


def _warm_up() -> None:
    """What matplotlib and NumPy load on first use is then loaded once, not in every fork."""
    plt.scatter([0, 1], np.random.default_rng(0).random(2), marker="x", label="points")
    plt.plot([0, 1], "k--")
    plt.legend()


def _become_student(
    connection: socket.socket, scratch: Path, confinement: Confinement, state: SharedState
) -> NoReturn:
    try:
        os.chdir(scratch)
        confinement.apply()
        os.dup2(1, 2)  # the null device
        connection.send(b"+")
        serve(connection, state)
    finally:
        os._exit(1)


def _empty(root: Path) -> None:
    """The next student must find nothing. These tools cope with locked and endlessly nested folders."""
    for path in root.iterdir():
        try:
            path.rmdir()
        except OSError:
            subprocess.run(["chmod", "-R", "u+rwX", path], check=True)
            subprocess.run(["rm", "-rf", path], check=True)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), **json.loads(sys.argv[2]))
