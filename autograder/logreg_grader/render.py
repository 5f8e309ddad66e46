"""A result as Gradescope's JSON and as the student's feedback page."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.pictures import pictures
from logreg_grader.result import Mark, Part, QuestionResult, Result
from logreg_lab.reading.written import written_problem

TEMPLATES = Environment(
    loader=PackageLoader("logreg_grader"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_WHEN_SHOWN = {
    "after_published": "shown when grades are published",
    "after_due_date": "shown after the due date",
    "visible": "shown below",
    "hidden": "not shown",
}


def write_result(
    result: Result, folder: Path, course: Course, *, marks: Mapping[str, Mark] = {}, release: bool = False
) -> None:
    write_whole(folder / "results.json", gradescope_json(result, course))
    released = release or course.hidden_results == "visible"
    page = TEMPLATES.get_template("feedback.html").render(
        result=result,
        summary=summary(result, course, released),
        released=released,
        marks=marks,
        pictures=pictures(result.fit) if result.fit else [],
        written_problem=written_problem,
    )
    write_whole(folder / "feedback.html", page)


def summary(result: Result, course: Course, released: bool = False) -> list[str]:
    """Unless `released`, it rests on the public results alone."""
    if result.status == "grader_error":
        return result.notes
    public = [question.public for question in result.questions]
    earned, possible = sum(part.score for part in public), sum(part.max_score for part in public)
    lines = [f"Graded file: {result.file}" if result.file else "Nothing could be graded.", *result.notes]
    if released:
        lines.append(f"Automatic points: {result.score:g} of {result.max_score:g}.")
    else:
        lines += [
            f"Public subtotal: {earned:g} of {possible:g}. This is not your grade.",
            f"Hidden checks: {result.max_score - possible:g} points, {_WHEN_SHOWN[course.hidden_results]}.",
        ]
    if by_hand := sum(answer.max_score for answer in result.written):
        lines.append(f"Written answers: {by_hand:g} points, marked by a person.")
    return lines


def gradescope_json(result: Result, course: Course) -> str:
    """Every format is `text`, since the default is HTML and the messages quote students' code."""
    tests = [_entry(question, "public", question.public, "visible") for question in result.questions]
    tests += [
        {
            "name": f"{answer.id}: written answer ({answer.max_score:g} points, marked by a person)",
            "output": written_problem(answer.id, answer.text) or answer.text,
            "status": "passed" if answer.text else "failed",
            "visibility": "visible",
            "tags": [answer.id, "written"],
        }
        for answer in result.written
    ]
    tests += [
        _entry(question, "hidden", question.hidden, course.hidden_results) for question in result.questions
    ]
    if result.status == "grader_error":
        tests = [
            {
                "name": "Grader error: not a grade",
                "output": result.notes[0],
                "status": "failed",
                "visibility": "visible",
            },
            {
                "name": "For staff: what failed",
                "output": "\n".join(result.review),
                "status": "failed",
                "visibility": "hidden",
            },
        ]
    contents = {
        "score": result.score,
        "output": "\n".join(summary(result, course)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status, "file": result.file},
        "tests": tests,
    }
    return json.dumps(contents, allow_nan=False)


def _entry(question: QuestionResult, side: str, part: Part, visibility: str) -> dict[str, Any]:
    return {
        "name": f"{question.id}: {side} check",
        "score": part.score,
        "max_score": part.max_score,
        "status": "passed" if part.passed else "failed",
        "output": part.feedback,
        "output_format": "text",
        "visibility": visibility,
        "tags": [question.id, side],
        "extra_data": {"mistakes": list(part.mistakes), "follow_through": part.follow_through},
    }
