"""The trusted end of a student's process. It believes nothing that comes back."""

import math
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from logreg_lab.questions import Question
from logreg_lab.reading.submission import Plan
from logreg_lab.running.clock import Clock
from logreg_lab.running.launch import LaunchFailure, Process
from logreg_lab.running.outcome import Call, Error, Outcome
from logreg_lab.running.reach import Reach
from logreg_lab.running.stand_in import StandIn
from logreg_lab.running.wire import Garbled, GraderEnd, plain
from logreg_lab.text import printable

CPU_SECONDS = 2.0
LIMITS_PER_RUN = 3
LIMITS_PER_SUBMISSION = 75
SUBSTITUTE_ALLOWANCE = 3  # a call to the grader is slower than a call within the process
MAX_SUBSTITUTE_WORK = 10_000_000
# The process is gone, or its reply does not have the form that was asked for.
_BROKEN = (EOFError, OSError, Garbled, TypeError, ValueError, LookupError, AttributeError, RecursionError)

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """One way to run a question: which statements, and which prerequisites the grader answers."""

    plan: Plan
    substitutes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    where: str = ""  # blamed where the process cannot name a line


_NO_STUDENT_CODE = Setup({"": []})  # tried after a crash, to tell whose fault it was


class _Lost(Exception):
    def __init__(self, error: Error) -> None:
        self.error = error


class Session:
    """One submission's process, replaced whenever it dies or is spoiled."""

    def __init__(self, launch: Callable[[], Process], cpu_seconds: float = CPU_SECONDS) -> None:
        self._launch, self._limit = launch, cpu_seconds
        self._running: tuple[Process, GraderEnd] | None = None
        self._loaded: Setup | None = None
        self._runs = 0  # in this process
        self._crashed_after_other_runs = False
        self._used = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    @property
    def out_of_time(self) -> bool:
        return self._used > self._limit * LIMITS_PER_SUBMISSION

    def stand_in(self, question: Question, setup: Setup) -> StandIn:
        setup, used_before = replace(setup), self._used  # a copy, so that it gets a new namespace
        limit = self._limit * (SUBSTITUTE_ALLOWANCE if setup.substitutes else 1)
        self._crashed_after_other_runs = False

        def run(calls: Sequence[Call]) -> list[Outcome]:
            def read(reply: Any) -> list[Outcome]:
                outcomes = [_outcome(one, question.draws) for one in reply[: len(calls)]]
                if len(outcomes) < len(calls) and not outcomes[-1].error:
                    raise Garbled  # leaving out the hard examples must not pass a case
                return outcomes

            if self.out_of_time or self._used - used_before > limit * LIMITS_PER_RUN:
                return [Outcome(error=Error("Timeout", where=setup.where))]
            try:
                return self._request({"calls": calls}, setup, limit, read)
            except _Lost as lost:
                return [Outcome(error=replace(lost.error, where=lost.error.where or setup.where))]

        def reach() -> Reach:
            with suppress(_Lost):
                if self._used - used_before < limit:  # loading its statements may be what hangs
                    return self._request({"reach": question.id}, setup, limit, _reach)
            return Reach()

        return StandIn(question, run, reach)

    def restart_if_spoiled(self) -> bool:
        """After a failed run: might an earlier question's code be to blame? If so, start afresh."""
        spoiled = self._crashed_after_other_runs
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
            self._running = started, GraderEnd(started.connection)
        if self._loaded is not setup:
            request |= {"plan": _steps(setup.plan), "substituted": list(setup.substitutes)}
            self._loaded, self._runs = setup, self._runs + (setup is not _NO_STUDENT_CODE)
        process, channel = self._running
        clock = Clock(process.pid, limit)
        try:
            channel.send(request)
            reply = _await_reply(channel, clock, setup.substitutes)
            if not clock.has_interrupted:
                return read(reply)
            error = _outcome(reply[-1]).error
        except _BROKEN:
            error = None
        finally:
            self._used += clock.used
        self._crashed_after_other_runs |= self._runs > 1 and not clock.has_interrupted
        status = self._stop()
        if clock.has_interrupted:
            raise _Lost(Error("Timeout", where=error.where if error else ""))
        if setup is _NO_STUDENT_CODE:
            raise LaunchFailure(
                f"the student's process fails before it runs any of their code ({_ending(status)})"
            )
        self._request({"calls": [("", ())]}, _NO_STUDENT_CODE, limit, lambda reply: _outcome(reply[0]))
        raise _Lost(Error("Crash", _ending(status)))

    def _stop(self) -> int:
        running, self._running, self._loaded, self._runs = self._running, None, None, 0
        if running is None:
            return 0
        with running[0].connection:
            return running[0].stop()


def _await_reply(channel: GraderEnd, clock: Clock, substitutes: Mapping[str, Callable[..., Any]]) -> Any:
    """Meanwhile, answer its calls to the substitutes. None if time ran out."""
    while not clock.is_up:
        try:
            reply = channel.receive(clock.until_tick())
        except TimeoutError:
            clock.tick(was_silent=True)
            continue
        if isinstance(reply, dict) and "ask" in reply:
            channel.send(_answer(substitutes[reply["ask"]], reply["arguments"]))
        elif reply is not None:
            return reply
        clock.tick(was_silent=False)
    return None


def _steps(plan: Plan) -> dict[str, list[Any]]:
    return {
        module: [(one.statement.source, one.place, one.line, one.statement.binds) for one in placed]
        for module, placed in plan.items()
    }


def _answer(substitute: Callable[..., Any], arguments: list[Any]) -> Any:
    try:
        arrays = [np.asarray(argument, dtype=float) for argument in arguments]
        may_broadcast = len({array.shape for array in arrays}) > 1
        if may_broadcast and math.prod(array.size or 1 for array in arrays) > MAX_SUBSTITUTE_WORK:
            return ValueError("these arrays are too large")
        with np.errstate(all="ignore"):
            value = np.asarray(substitute(*arrays))
        # Bytes are far quicker to pickle than an array, but an object's bytes are only its address.
        return value if value.dtype.hasobject else (value.shape, value.dtype.str, value.tobytes())
    except Exception as error:
        return ValueError(str(error))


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
