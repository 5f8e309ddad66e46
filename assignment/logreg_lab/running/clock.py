"""Time limits that count a process's CPU time and its sleep, so that a busy machine changes no grade."""

import signal
import time
from contextlib import suppress

import psutil

from logreg_lab.running.launch import LaunchFailure

TICK_SECONDS = 0.1
SLEEP_COUNTS = 0.5  # a second asleep counts as this much CPU time
GRACE_SECONDS = 0.3  # between the interrupt, which finds the student's line, and the kill
STALL_SECONDS = 200  # of wall clock, on top of the limit


class Clock:
    def __init__(self, pid: int, limit: float) -> None:
        self._pid, self._limit = pid, limit
        self._started = self._ticked = time.monotonic()
        self._first_cpu: float | None = None  # read at the first tick, so that a quick call costs no look
        self._asleep = 0.0
        self.used = 0.0
        self.has_interrupted = False

    @property
    def is_up(self) -> bool:
        return self.used > self._limit + GRACE_SECONDS

    def until_tick(self) -> float:
        return max(0.001, self._ticked + TICK_SECONDS - time.monotonic())

    def tick(self, was_silent: bool) -> None:
        """A process that has just spoken is waiting for us, which is not sleep."""
        now = time.monotonic()
        if now - self._ticked < TICK_SECONDS:
            return
        self._ticked = now
        if now - self._started > STALL_SECONDS + self._limit / SLEEP_COUNTS:
            raise LaunchFailure("the machine is too busy to run the student's code")
        with suppress(psutil.Error, ValueError):  # it has just died, or this is Windows, which has no SIGINT
            process = psutil.Process(self._pid)
            cpu = sum(process.cpu_times()[:2]) + time.thread_time()  # substitutes run here, on its behalf
            self._first_cpu = cpu if self._first_cpu is None else self._first_cpu
            if was_silent and process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
                self._asleep += TICK_SECONDS
            self.used = cpu - self._first_cpu + self._asleep * SLEEP_COUNTS
            if self.used > self._limit and not self.has_interrupted:
                self.has_interrupted = True
                process.send_signal(signal.SIGINT)
