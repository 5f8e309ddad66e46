"""The trusted end of a student's process: it sends calls, keeps the time, and believes nothing that comes back."""

import math
import signal
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import psutil

from logreg_lab.questions import Question
from logreg_lab.reading.submission import Plan
from logreg_lab.running.launch import Process
from logreg_lab.running.outcome import Error, Outcome
from logreg_lab.running.reach import Reach
from logreg_lab.running.stand_in import StandIn
from logreg_lab.running.wire import Channel, Garbled, plain
from logreg_lab.text import printable

CPU_SECONDS = 2.0
TICK_SECONDS = 0.1
SLEEP_COUNTS = 0.5  # a second asleep counts as this much CPU time
GRACE_SECONDS = 0.3  # between the interrupt, which finds the student's line, and the kill
STALL_SECONDS = 60  # of wall clock for each second of the limit
LIMITS_PER_RUN = 3
LIMITS_PER_SUBMISSION = 75
SUBSTITUTE_ALLOWANCE = 3  # a call to the grader is slower than a call within the process
MAX_SUBSTITUTE_WORK = 10_000_000

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """One way to run a question: which statements, and which prerequisites the grader answers."""

    plan: Plan
    substitutes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    where: str = ""  # blamed where the process cannot name a line


class _Lost(Exception):
    def __init__(self, error: Error) -> None:
        self.error = error


class _Clock:
    """Counts the process's CPU time and its sleep, so that a busy machine changes no grade."""

    def __init__(self, pid: int) -> None:
        self._pid, self.started = pid, time.monotonic()
        self._ticked, self._asleep, self.used = self.started, 0.0, 0.0
        self._first_cpu: float | None = None  # read at the first tick, so that a quick call costs no look

    def tick(self, silent: bool) -> None:
        if time.monotonic() - self._ticked < TICK_SECONDS:
            return
        self._ticked = time.monotonic()
        with suppress(psutil.Error):
            process = psutil.Process(self._pid)
            # A substitute's answer is computed here, on the student's behalf.
            cpu = sum(process.cpu_times()[:2]) + time.thread_time()
            self._first_cpu = cpu if self._first_cpu is None else self._first_cpu
            if silent and process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
                self._asleep += TICK_SECONDS
            self.used = cpu - self._first_cpu + self._asleep * SLEEP_COUNTS


class Session:
    """One submission's process, replaced whenever it dies or is spoiled."""

    def __init__(self, launch: Callable[[], Process], cpu_seconds: float = CPU_SECONDS) -> None:
        self._launch, self._limit = launch, cpu_seconds
        self._running: tuple[Process, Channel] | None = None
        self._loaded: Setup | None = None
        self._runs = 0  # in this process
        self._lost_after_other_runs = False
        self._used = 0.0

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    @property
    def out_of_time(self) -> bool:
        return self._used > self._limit * LIMITS_PER_SUBMISSION

    def stand_in(self, question: Question, setup: Setup) -> StandIn:
        """Each stand-in gets a new namespace."""
        setup, used_before = replace(setup), self._used
        limit = self._limit * (SUBSTITUTE_ALLOWANCE if setup.substitutes else 1)
        self._lost_after_other_runs = False

        def run(name: str, arguments: Sequence[Any]) -> Outcome:
            if self.out_of_time or self._used - used_before > limit * LIMITS_PER_RUN:
                return Outcome(error=Error("Timeout", "", setup.where))
            # JSON would turn a NumPy number into Python's, which overflows differently.
            request = {"call": name, "arguments": [[one, isinstance(one, np.float64)] for one in arguments]}
            try:
                return self._request(request, setup, limit, partial(_outcome, draws=question.draws))
            except _Lost as lost:
                return Outcome(error=replace(lost.error, where=lost.error.where or setup.where))

        def reach() -> Reach:
            with suppress(_Lost):
                if self._used - used_before < limit:  # loading its statements may be what hangs
                    return self._request({"reach": question.id}, setup, limit, _reach)
            return Reach()

        return StandIn(question, run, reach)

    def restart_if_spoiled(self) -> bool:
        """After a failed run: might an earlier question's code be to blame? If so, start afresh."""
        spoiled = self._lost_after_other_runs
        if not spoiled and self._runs > 1 and self._loaded:
            try:
                spoiled = self._request({}, self._loaded, self._limit, lambda reply: bool(reply["spoiled"]))
            except _Lost:
                spoiled = True
        if spoiled:
            self._stop()
        return spoiled

    def _request(self, request: dict[str, Any], setup: Setup, limit: float, read: Callable[[Any], T]) -> T:
        if self._running is None:
            started = self._launch()
            self._running = started, Channel(started.connection)
            started.connection.settimeout(TICK_SECONDS)
        if self._loaded is not setup:
            request |= {"plan": _steps(setup.plan), "substituted": list(setup.substitutes)}
            self._loaded, self._runs = setup, self._runs + 1
        clock = _Clock(self._running[0].pid)
        try:
            return read(self._exchange(request, setup, limit, clock))
        except _Lost:
            self._stop()
            raise
        except (
            EOFError,
            OSError,
            Garbled,
            TypeError,
            ValueError,
            LookupError,
            AttributeError,
            RecursionError,
        ):
            self._lost_after_other_runs |= self._runs > 1
            raise _Lost(Error("Crash", _ending(self._stop()))) from None
        finally:
            self._used += clock.used

    def _exchange(self, request: dict[str, Any], setup: Setup, limit: float, clock: _Clock) -> Any:
        assert self._running
        process, channel = self._running
        channel.queue(request)
        interrupted = False
        while clock.used < limit + GRACE_SECONDS and time.monotonic() - clock.started < limit * STALL_SECONDS:
            if clock.used > limit and not interrupted:
                interrupted = True
                with suppress(psutil.Error, ValueError):  # Windows cannot send it
                    psutil.Process(process.pid).send_signal(signal.SIGINT)
            try:
                channel.flush()
                reply = channel.receive()
            except TimeoutError:
                clock.tick(silent=True)
                continue
            except (EOFError, OSError):
                if interrupted:
                    break
                raise
            if not isinstance(reply, dict) or "ask" not in reply:
                if not interrupted:
                    return reply
                error = _outcome(reply).error
                raise _Lost(Error("Timeout", f"{limit:g}", error.where if error else ""))
            channel.queue(_answer(setup.substitutes[reply["ask"]], reply["arguments"]))
            clock.tick(silent=False)
        raise _Lost(Error("Timeout", f"{limit:g}"))

    def _stop(self) -> int:
        running, self._running, self._loaded, self._runs = self._running, None, None, 0
        if running is None:
            return 0
        with running[0].connection:
            return running[0].stop()


def _steps(plan: Plan) -> dict[str, list[Any]]:
    return {
        module: [[one.statement.source, one.place, one.line, list(one.statement.binds)] for one in placed]
        for module, placed in plan.items()
    }


def _answer(substitute: Callable[..., Any], arguments: list[Any]) -> dict[str, Any]:
    try:
        arrays = [np.asarray(argument, dtype=float) for argument in arguments]
        if (
            len({array.shape for array in arrays}) > 1
            and math.prod(a.size for a in arrays) > MAX_SUBSTITUTE_WORK
        ):
            raise ValueError("these arrays are too large")
        with warnings.catch_warnings(action="ignore"):
            return {"value": substitute(*arrays)}
    except Exception as error:
        return {"error": str(error)}


def _outcome(reply: Any, draws: bool = False) -> Outcome:
    value, error, changed, printed, warning = reply
    return Outcome(
        value if draws else plain(value),
        None if error is None else Error(*(printable(text) for text in error)),
        {int(position): plain(after) for position, after in changed.items()},
        printable(printed),
        printable(warning),
    )


def _reach(reply: Any) -> Reach:
    return Reach(*([printable(name, 50) for name in reply[kind][:20]] for kind in ("functions", "data")))


def _ending(status: int) -> str:
    if status >= 0 or status == -getattr(signal, "SIGKILL", 0):
        return "it ended abruptly"
    return signal.strsignal(-status) or "it was stopped"
