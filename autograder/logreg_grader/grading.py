"""One submission in, one result out: find, read, run, check, diagnose."""

import traceback
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Self

from logreg_grader.course import Course
from logreg_grader.result import Part, QuestionResult, Result, WrittenAnswer, grader_fault
from logreg_grader.sandbox.client import Sandbox
from logreg_grader.scoring import Scorer, points_of
from logreg_lab.archive import Refused
from logreg_lab.reading.submission import NothingToGrade, Submission, find_submission
from logreg_lab.reading.written import MAX_ANSWER_CHARACTERS, written_answer
from logreg_lab.running.launch import spawn
from logreg_lab.running.session import Session
from logreg_lab.text import printable

UNCONFINED = "Graded without confinement: the code could reach the grader's files."
NEEDS_A_LOOK = {
    "general.timeout": "ran out of time",
    "general.crash": "crashed Python",
    "general.not_allowed": "tried to leave its folder",
}


class Grader:
    """Keep one for a whole class: it owns the warm server."""

    def __init__(self, course: Course, confined: bool = True, sandbox: Sandbox | None = None) -> None:
        self.course = course
        self._sandbox = sandbox or (Sandbox() if confined else None)

    def __enter__(self) -> Self:
        if self._sandbox:
            self._sandbox.wait_until_ready()
        return self

    def __exit__(self, *_: object) -> None:
        if self._sandbox:
            self._sandbox.close()

    def grade(self, paths: Sequence[Path]) -> Result:
        """Never raises: whatever goes wrong is in the result."""
        try:
            return self._grade(find_submission(paths))
        except (NothingToGrade, Refused) as problem:
            return self._nothing_graded(printable(str(problem).strip(), 3000))
        except Exception:
            return grader_fault(traceback.format_exc())

    def _grade(self, submission: Submission) -> Result:
        limits = self.course.limits
        launch = partial(self._sandbox.launch, limits.memory_mb) if self._sandbox else spawn
        with Session(launch, limits.cpu_seconds) as session:
            questions, fit = Scorer(self.course, session, submission).score(self.course.assigned)
        document = submission.program.document
        written = self._written(
            {q.id: written_answer(document, q.id) for q in self.course.assigned if q.written_points}
        )
        notes = [*submission.notes, *_unreadable_lines(submission), *([] if self._sandbox else [UNCONFINED])]
        review = [f"work in other files too: {', '.join(submission.rivals[:5])}"] * bool(submission.rivals)
        review += ["used up the time for the whole submission"] * session.out_of_time
        for question in questions:
            review += [
                f"{question.id} {why}"
                for name, why in NEEDS_A_LOOK.items()
                if name in question.public.mistakes
            ]
            if question.public.score and question.public.passed and not question.hidden.passed:
                review.append(f"{question.id} passes its public cases but not its hidden ones")
        return Result(
            status="graded",
            file=printable(document.name),
            notes=[printable(note, 1000) for note in notes],
            review=[printable(reason) for reason in review],
            questions=questions,
            written=written,
            fit=fit,
        )

    def _written(self, texts: dict[str, str | None]) -> list[WrittenAnswer]:
        return [
            WrittenAnswer(
                id=question.id,
                title=question.title,
                max_score=question.written_points,
                text=(text := texts.get(question.id)) and printable(text, MAX_ANSWER_CHARACTERS),
            )
            for question in self.course.assigned
            if question.written_points
        ]

    def _nothing_graded(self, why: str) -> Result:
        questions = []
        for question in self.course.assigned:
            public, hidden = (
                Part(score=0, max_score=points, passed=False, feedback="Not graded: no work could be read.")
                for points in points_of(question)
            )
            questions.append(
                QuestionResult(id=question.id, title=question.title, public=public, hidden=hidden)
            )
        return Result(
            status="not_gradable", notes=[why], review=[why], questions=questions, written=self._written({})
        )


def _unreadable_lines(submission: Submission) -> list[str]:
    places = [f"{one.place}, line {one.line}" for one in submission.program.placed if one.statement.is_broken]
    if not places:
        return []
    shown = "; ".join(places[:5])
    return [f"Python could not read the code that starts at {shown}. Only what needs it is affected."]
