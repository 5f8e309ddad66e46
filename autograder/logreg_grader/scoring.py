"""From a submission that has been read to its scores.

Every public case runs before any hidden one, and a public result never depends on a hidden one. So nothing
that has seen hidden inputs can reach what a student is shown.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from logreg_grader.course import Course
from logreg_grader.hidden_answers import WrongAnswer
from logreg_grader.hidden_inputs import hidden_cases
from logreg_grader.result import Fit, Part, QuestionResult
from logreg_lab.checking.expect import numbers
from logreg_lab.checking.models import TUMOUR_DESCENT
from logreg_lab.checking.otter_files import Case, public_cases
from logreg_lab.checking.runs import Attempt, Run, attempts, run_cases
from logreg_lab.checking.saved import Substitutes, check_answers, diagnosed, read_answers, setups
from logreg_lab.checking.verdict import Verdict, checklist, verdict_on
from logreg_lab.questions import Question, prerequisites
from logreg_lab.reading.submission import Submission, words_in
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.session import Session, Setup
from logreg_lab.text import listed
from logreg_reference import solution

PUBLIC_SHARE = 0.25  # of a code question's points


def points_of(question: Question) -> tuple[float, float]:
    """Public and hidden. A concept question's public check only says "readable", so it earns nothing."""
    public = round(question.points * PUBLIC_SHARE, 4) if question.is_code else 0
    return public, round(question.points - public, 4)


def _earned(run: Run, points: float) -> float:
    """Rounded down to a hundredth, so that a failed case always shows."""
    return points if run.passed else math.floor(round(run.share * points * 100, 6)) / 100


def _part(run: Run, points: float, verdict: Verdict, credit: str = "") -> Part:
    return Part(
        score=_earned(run, points),
        max_score=points,
        passed=run.passed,
        feedback="\n".join(filter(None, [credit, verdict.text])),
        mistakes={hint.id: hint.text for hint in verdict.hints},
        follow_through=bool(credit),
    )


@dataclass
class Scorer:
    course: Course
    session: Session
    submission: Submission
    _failed: dict[str, Run] = field(default_factory=dict)  # the public runs so far that did not pass

    def score(self, questions: list[Question]) -> tuple[list[QuestionResult], Fit | None]:
        answers = {q.id: read_answers(self.session, self.submission, q) for q in questions if not q.is_code}
        public = {question.id: self._public(question) for question in questions if question.is_code}
        fit = _fit(public["gradient_descent"][0]) if "gradient_descent" in public else None
        results = []
        for question in questions:
            if question.is_code:
                parts = public[question.id][1], self._hidden(question, *public[question.id])
            else:
                parts = self._concept(question, answers[question.id])
            results.append(
                QuestionResult(id=question.id, title=question.title, public=parts[0], hidden=parts[1])
            )
        return results, fit

    def _setups(self, question: Question) -> Iterable[Setup]:
        substitutes: Substitutes = {name: getattr(solution, name) for name in prerequisites(question)}
        return setups(self.submission, question, substitutes)

    def _best(self, question: Question, cases: list[Case], tries: Iterable[Setup]) -> tuple[Attempt, bool]:
        """The best run, and whether it needed right prerequisites. They win a tie, to isolate the slip."""
        made = attempts(self.session, question, cases, tries)
        best = max(made, key=lambda attempt: (attempt.run.share, bool(attempt.setup.substitutes)))
        return best, all(
            attempt.run.share < best.run.share for attempt in made if not attempt.setup.substitutes
        )

    def _credit(self, setup: Setup) -> str:
        to_blame = [name for name in setup.substitutes if name in self._failed]
        mistake = f"the mistake in {listed(to_blame)}" if to_blame else "an earlier mistake"
        return (
            "Follow-through credit: checked with right versions of the functions that it builds on, "
            f"so {mistake} costs points only once."
        )

    def _public(self, question: Question) -> tuple[Attempt, Part]:
        tries = self._setups(question)
        broken = {name for name, run in self._failed.items() if not run.passed_cases}
        if broken & set(prerequisites(question)):  # start with what is likely to pass, and will not hang
            tries = sorted(tries, key=lambda setup: not (setup.substitutes and words_in(setup.plan) & broken))
        best, helped = self._best(question, public_cases(question.id), tries)
        verdict = diagnosed(self.session, self.submission, best)
        if not best.run.passed:
            self._failed[question.id] = best.run
        credit = self._credit(best.setup) if helped else ""
        return best, _part(best.run, points_of(question)[0], verdict, credit)

    def _hidden(self, question: Question, public: Attempt, public_part: Part) -> Part:
        points = points_of(question)[1]
        if not public.run.passed_cases:
            feedback = "Not run: the hidden cases count once the public values are right."
            return Part(
                score=0, max_score=points, passed=False, feedback=feedback, mistakes=public_part.mistakes
            )

        def tries() -> Iterable[Setup]:
            """What did best in public goes first, since it usually ends the search."""
            yield public.setup
            yield from (setup for setup in self._setups(question) if setup != public.setup)

        best, helped = self._best(question, hidden_cases(question.id, self.course.seed), tries())
        is_credited = helped and (public_part.follow_through or public.run.passed)
        credit = self._credit(best.setup) if is_credited else ""
        if not best.run.passed and best.run.failures.keys() <= public.run.failures.keys():
            text = f"The same cases fail as in the public check.\n{checklist(best.run)}"
            return _part(best.run, points, Verdict(False, text), credit).model_copy(
                update={"mistakes": public_part.mistakes}
            )
        if self.course.hidden_results == "visible":  # students can still resubmit, so the inputs stay secret
            return _part(best.run, points, Verdict(best.run.passed, checklist(best.run)), credit)
        return _part(best.run, points, verdict_on(best.function, best.run, hidden=True), credit)

    def _concept(self, question: Question, answers: Mapping[str, Outcome]) -> tuple[Part, Part]:
        verdict, points = check_answers(question, answers), points_of(question)[1]
        run = run_cases(
            hidden_cases(question.id, self.course.seed), {name: one.value for name, one in answers.items()}
        )
        wrong = [failure for failure in run.failures.values() if isinstance(failure, WrongAnswer)]
        hidden = Part(
            score=_earned(run, points),
            max_score=points,
            passed=run.passed,
            feedback="\n".join(dict.fromkeys(map(str, run.failures.values()))) or "Right.",
            mistakes={choice: why for failure in wrong for choice, why in failure.mistakes.items()},
        )
        return Part(score=0, max_score=0, passed=verdict.passed, feedback=verdict.text), hidden


def _fit(descent: Attempt) -> Fit | None:
    """For the feedback page's pictures. Where the cases got as far as this call, it is not made again."""
    if not descent.function.calls or descent.function.calls[0][1].error:
        return None
    steps = TUMOUR_DESCENT[-1]
    made = [outcome for arguments, outcome in descent.function.calls if arguments[-1] == steps]
    value = (made[0] if made else descent.function.afresh(TUMOUR_DESCENT)).value
    theta, history = map(numbers, value) if isinstance(value, list) and len(value) == 2 else (None, None)
    if theta is None or history is None or theta.size != 3 or not np.isfinite(theta).all():
        return None
    return Fit(theta=theta.ravel().tolist(), history=history[np.isfinite(history)][: steps + 1].tolist())
