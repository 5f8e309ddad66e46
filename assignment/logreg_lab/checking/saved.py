"""The public checks on saved work. The grader and the student's own last check both come through here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from logreg_lab.checking.accidents import accident
from logreg_lab.checking.answers import Unanswered, read_answer
from logreg_lab.checking.otter_files import public_cases
from logreg_lab.checking.recorded import Hint
from logreg_lab.checking.runs import Attempt, attempts, run_cases
from logreg_lab.checking.verdict import Verdict, verdict_on
from logreg_lab.questions import QUESTIONS, Question
from logreg_lab.reading.submission import Submission, words_in
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.session import Session, Setup
from logreg_lab.running.stand_in import StandIn

Substitutes = Mapping[str, Callable[..., Any]]


def setups(submission: Submission, question: Question, substitutes: Substitutes) -> Iterator[Setup]:
    """The student's own code first, then with right versions of the prerequisites that it mentions."""
    source = submission.program.source_of(question.id)
    where = f"{source.place}, line {source.line}, in {question.id}" if source else ""
    plans = submission.plans(question.id)
    yield from (Setup(plan, {}, where) for plan in plans)
    if any(words_in(plan).intersection(substitutes) for plan in plans):
        yield from (Setup(plan, substitutes, where) for plan in submission.plans(question.id, substitutes))


def diagnosed(session: Session, submission: Submission, attempt: Attempt) -> Verdict:
    """A gradient is also held against the student's cost, which its own statements may not define."""
    function, substitutes = attempt.function, attempt.setup.substitutes
    if (name := function.question.slope_of) and not attempt.run.passed:
        cost = session.stand_in(QUESTIONS[name], Setup(submission.plans(name, substitutes)[0], substitutes))
        own = function.run
        function.run = lambda calls: (cost.run if calls[0][0] == name else own)(calls)
    return verdict_on(function, attempt.run)


def check_function(session: Session, submission: Submission, question: Question) -> tuple[StandIn, Verdict]:
    made = attempts(session, question, public_cases(question.id), setups(submission, question, {}))
    best = max(made, key=lambda attempt: attempt.run.share)
    return best.function, diagnosed(session, submission, best)


def read_answers(session: Session, submission: Submission, question: Question) -> dict[str, Outcome]:
    def last_readable(variable: str) -> Outcome:
        """Scratch work may use the name again for something that is no answer."""
        source = submission.program.source_of(variable)
        is_broken = source and source.statement.is_broken
        outcomes = []
        for plan in [{"": [source]}] if source and is_broken else submission.answer_plans(variable):
            outcomes.append(session.stand_in(question, Setup(plan)).afresh((), variable))
            with suppress(AssertionError):
                read_answer(variable, outcomes[-1].value)
                return outcomes[-1]
        return outcomes[0]

    return {variable: last_readable(variable) for variable in question.answers}


def check_answers(question: Question, outcomes: Mapping[str, Outcome]) -> Verdict:
    """Says whether the answers are there and readable, never whether they are right."""
    run = run_cases(
        public_cases(question.id), {variable: outcome.value for variable, outcome in outcomes.items()}
    )
    problems = [str(failure) for failure in run.failures.values()]
    for variable, outcome in outcomes.items():
        if (error := outcome.error) and error.kind != "Missing":
            cause = accident(variable, error)
            words = cause.text if cause and error.kind != "NameError" else f"{error.kind}: {error.message}."
            problems = [problem for problem in problems if f"`{variable}`" not in problem]
            problems.append(
                f"`{variable}` cannot be read. {words} Letters and percentages go in quotes. At {error.where}"
            )
    blank = all(isinstance(failure, Unanswered) for failure in run.failures.values()) and not any(
        outcome.error and outcome.error.kind != "Missing" for outcome in outcomes.values()
    )
    hints = [Hint("general.not_written", "Not answered yet.")] if problems and blank else []
    lines = problems or ["Filled in and readable. Whether it is right is shown only with your grade."]
    return Verdict(not problems, "\n".join(lines), hints)
