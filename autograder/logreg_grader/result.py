"""One submission's result. The terminal, Gradescope's JSON, the feedback page and the gradebook read it."""

from typing import Literal

from pydantic import BaseModel


class Part(BaseModel):
    """The public or the hidden half of a question."""

    score: float
    max_score: float
    passed: bool
    feedback: str
    mistakes: dict[str, str] = {}  # id -> hint; a wrong choice counts, as "<variable>.<letter>"
    follow_through: bool = False


class QuestionResult(BaseModel):
    id: str
    title: str
    public: Part
    hidden: Part

    @property
    def score(self) -> float:
        return round(self.public.score + self.hidden.score, 4)

    @property
    def max_score(self) -> float:
        return round(self.public.max_score + self.hidden.max_score, 4)


class WrittenAnswer(BaseModel):
    id: str
    title: str
    max_score: float
    text: str | None  # "" where it was left blank, None where it could not be found


class Mark(BaseModel):
    """What a person gave a written answer."""

    points: float | None = None
    comment: str = ""


class Fit(BaseModel):
    """Where the student's gradient descent went on the public convergence case."""

    theta: list[float]
    history: list[float]


class Result(BaseModel):
    # not_gradable: no work could be read, so every score is 0.
    # grader_error: the fault is ours, so there are no scores at all.
    status: Literal["graded", "not_gradable", "grader_error"]
    file: str = ""
    notes: list[str] = []  # for the student
    review: list[str] = []  # for staff only: why a person should look
    questions: list[QuestionResult] = []
    written: list[WrittenAnswer] = []
    fit: Fit | None = None

    @property
    def score(self) -> float:
        return round(sum(question.score for question in self.questions), 4)

    @property
    def max_score(self) -> float:
        return round(sum(question.max_score for question in self.questions), 4)


def grader_fault(details: str) -> Result:
    note = (
        "THIS IS NOT A GRADE. The grader failed, and that is our fault, not yours. "
        "Tell your instructor, who can grade this submission again."
    )
    return Result(status="grader_error", notes=[note], review=[details])
