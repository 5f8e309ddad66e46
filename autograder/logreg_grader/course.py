"""course.toml: what an instructor may change without touching code."""

import tomllib
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from logreg_grader.errors import UserError
from logreg_lab.questions import QUESTIONS, Question

Points = Annotated[float, Field(ge=0, le=1000)]
MAX_BYTES = 100_000


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class QuestionSettings(Table):
    enabled: bool | None = None
    points: Points | None = None
    written_points: Points | None = None


class Limits(Table):
    cpu_seconds: float = Field(default=2, ge=0.2, le=60)  # for one test case
    memory_mb: int = Field(default=400, ge=100, le=16_000)


class Course(Table):
    seed: int = Field(default=0, ge=0)
    hidden_results: Literal["after_published", "after_due_date", "visible", "hidden"] = "after_published"
    limits: Limits = Limits()
    questions: dict[str, QuestionSettings] = {}

    @cached_property
    def assigned(self) -> list[Question]:
        """The questions that are on, with this course's points."""
        changes = {name: settings.model_dump(exclude_none=True) for name, settings in self.questions.items()}
        questions = [replace(question, **changes.get(name, {})) for name, question in QUESTIONS.items()]
        return [question for question in questions if question.enabled]

    @model_validator(mode="after")
    def _check_questions(self) -> Self:
        for name, settings in self.questions.items():
            if name not in QUESTIONS:
                choices = get_close_matches(name.lower(), QUESTIONS) or QUESTIONS
                raise ValueError(f"questions.{name}: no such question. Did you mean {' or '.join(choices)}?")
            if settings.written_points and not QUESTIONS[name].written_points:
                raise ValueError(f"questions.{name}.written_points: this question has no written part")
        turned_on = {question.id for question in self.assigned}
        if not turned_on:
            raise ValueError("questions: every question is turned off")
        for question in self.assigned:
            for name in question.needs:
                if name not in turned_on:
                    raise ValueError(
                        f"questions.{name}.enabled: {question.id} builds on {name}. "
                        f"Turn {question.id} off too, or keep {name} with points = 0"
                    )
        return self


def load_course(path: Path | None) -> Course:
    if path is None:
        return Course()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is over {MAX_BYTES // 1000} kB, so it is not a course file")
        return Course.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                problems.append(f"{key}: no such setting")
            elif key:
                problems.append(f"{key} = {problem['input']!r}: {problem['msg']}")
            else:
                problems.append(str(problem["ctx"]["error"]))
        raise UserError("\n".join(f"{path}: {problem}" for problem in problems)) from None
    except (OSError, ValueError, RecursionError) as error:
        raise UserError(f"{path} cannot be read as TOML in UTF-8: {error}") from None
