"""Running one test file against one version of the student's work."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from logreg_lab.checking.expect import Mismatch
from logreg_lab.checking.otter_files import Case
from logreg_lab.questions import Question
from logreg_lab.running.launch import LaunchFailure
from logreg_lab.running.session import Session, Setup
from logreg_lab.running.stand_in import StandIn


@dataclass
class Run:
    cases: list[Case]
    passed_cases: list[Case] = field(default_factory=list)
    failures: dict[str, Exception] = field(default_factory=dict)  # by the case's title

    @property
    def passed(self) -> bool:
        return len(self.passed_cases) == len(self.cases)

    @property
    def share(self) -> float:
        total = sum(case.weight for case in self.cases)
        return sum(case.weight for case in self.passed_cases) / total if total else float(self.passed)


def run_cases(cases: list[Case], names: Mapping[str, Any]) -> Run:
    """Ordinary cases go first. If none passes, the rest could only reward a constant, so they are not run."""
    run = Run(cases)
    has_ordinary = any(case.is_ordinary for case in cases)
    stand_ins = [value for value in names.values() if isinstance(value, StandIn)]
    for case in sorted(cases, key=lambda case: not case.is_ordinary):
        if has_ordinary and not run.passed_cases and (not case.is_ordinary or _was_stopped(run)):
            break
        try:
            case.run(dict(names))
            run.passed_cases.append(case)
        except AssertionError as failure:
            run.failures[case.title] = failure
        except Exception as failure:
            # Only a test that handles the student's values itself can fail on them. All else is our fault.
            if isinstance(failure, LaunchFailure) or not any(one.called_directly for one in stand_ins):
                raise
            run.failures[case.title] = failure
    return run


def _was_stopped(run: Run) -> bool:
    errors = [
        failure.first.outcome.error for failure in run.failures.values() if isinstance(failure, Mismatch)
    ]
    return any(error.is_fatal for error in errors if error)


@dataclass(frozen=True)
class Attempt:
    setup: Setup
    function: StandIn
    run: Run


def attempts(
    session: Session, question: Question, cases: list[Case], setups: Iterable[Setup]
) -> list[Attempt]:
    """Try each setup until one passes."""
    made = []
    for setup in setups:
        attempt = _attempt(session, question, cases, setup)
        if not attempt.run.passed and session.restart_if_spoiled():
            attempt = _attempt(session, question, cases, setup)
        made.append(attempt)
        if attempt.run.passed:
            break
    return made


def _attempt(session: Session, question: Question, cases: list[Case], setup: Setup) -> Attempt:
    function = session.stand_in(question, setup)
    return Attempt(setup, function, run_cases(cases, {question.id: function}))
