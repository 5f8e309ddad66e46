"""From a run to what the student reads. The notebook, pytest, the terminal and Gradescope all show this."""

from dataclasses import dataclass, field

import numpy as np

from logreg_lab.checking.accidents import accident
from logreg_lab.checking.expect import Mismatch
from logreg_lab.checking.recognisers import no_return, recognise
from logreg_lab.checking.recorded import Hint, known_mistakes
from logreg_lab.checking.runs import Run
from logreg_lab.running.stand_in import StandIn
from logreg_lab.text import listed, printable


@dataclass(frozen=True)
class Verdict:
    passed: bool
    text: str
    hints: list[Hint] = field(default_factory=list)

    @property
    def is_unanswered(self) -> bool:
        return any(hint.id in ("general.not_written", "general.missing") for hint in self.hints)


def verdict_on(function: StandIn, run: Run, *, hidden: bool = False) -> Verdict:
    if run.passed:
        return Verdict(True, "\n".join([f"All {len(run.cases)} cases passed.", *_advice(function)]))
    with np.errstate(all="ignore"):
        hints = _hints(function, run, {} if hidden else known_mistakes(function.question.id, run))
    title, failure = next(iter(run.failures.items()))
    lines = _explanation(failure, hints.get(title))
    if run.passed_cases:
        lines += ["", checklist(run)]
    further = [hint for hint in dict.fromkeys(hints.values()) if hint != hints.get(title)]
    lines += [f"Also: {hint.text}" for hint in further]
    return Verdict(False, "\n".join(lines), list(dict.fromkeys(hints.values())))


def checklist(run: Run) -> str:
    return "\n".join(f"{'✓' if case in run.passed_cases else '✗'} {case.title}" for case in run.cases)


def _hints(function: StandIn, run: Run, known: dict[str, Hint]) -> dict[str, Hint]:
    """The most certain cause comes first. One wrong formula gets one hint, however many cases it fails."""
    hints: dict[str, Hint] = {}
    for title, failure in run.failures.items():
        if not isinstance(failure, Mismatch):
            continue
        error = failure.first.outcome.error
        is_first = title == next(iter(run.failures))
        stands_alone = failure.fault.aspect in ("shape", "unchanged")
        hint = accident(function.question.id, error) if error else None
        if is_first and not stands_alone and (hint is None or hint.id == "general.foreign_import"):
            hint = hint if error and hint and error.message != "logreg_lab" else _reads_data(function) or hint
        if is_first:
            hint = hint or no_return(failure)
        hint = hint or known.get(title)
        if hint := hint or (recognise(failure) if is_first or stands_alone else None):
            hints[title] = hint
    return hints


def _reads_data(function: StandIn) -> Hint | None:
    if not (variables := function.reach().data):
        return None
    return Hint(
        "general.reads_global",
        f"It reads {listed(variables)} from the notebook, so it is right only on the notebook's own data. "
        "Work everything out from the function's arguments.",
    )


def _explanation(failure: Exception, hint: Hint | None) -> list[str]:
    lines = [hint.text] if hint else []
    if not isinstance(failure, Mismatch):
        return [*lines, printable(str(failure) or type(failure).__name__, 1000)]
    outcome = failure.first.outcome
    if hint and hint.id == "general.not_written":
        return [*lines, *([f"At {outcome.error.where}"] if outcome.error and outcome.error.where else [])]
    if outcome.error and outcome.error.where:
        lines.append(f"At {outcome.error.where}")
    if not (outcome.error and accident("", outcome.error)):
        lines += [""] * bool(lines) + [str(failure)]
    if outcome.printed.strip():
        lines.append(f"Printed:  {printable(outcome.printed.strip(), 200)}")
    return lines


def _advice(function: StandIn) -> list[str]:
    outcomes = [outcome for _, outcome in function.calls]
    advice = []
    if warning := next((outcome.warning for outcome in outcomes if outcome.warning), ""):
        advice.append(f'NumPy warned "{warning}" on the way. Your results are right, so that costs nothing.')
    if any(outcome.printed for outcome in outcomes):
        advice.append("It prints as it runs. That costs nothing, but will flood the page during training.")
    return advice
