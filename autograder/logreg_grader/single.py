"""Grading one submission in a process of its own, where start-up is most of the time."""

from pathlib import Path

from logreg_grader.course import Course
from logreg_grader.result import Result
from logreg_grader.sandbox.client import Sandbox


def grade_alone(submission: Path, course: Course, sandbox: Sandbox | None) -> Result:
    from logreg_grader.grading import Grader  # after the sandbox has been started, so that both load at once

    with Grader(course, confined=False, sandbox=sandbox) as grader:
        return grader.grade([submission])


def grade_one(submission: Path, out: Path, course: Course, *, confined: bool, release: bool) -> Result:
    result = grade_alone(submission, course, Sandbox(course.limits.memory_mb) if confined else None)
    from logreg_grader.render import write_result
    from logreg_grader.terminal import print_result

    write_result(result, out, course, release=release)
    print_result(result, course)
    return result
