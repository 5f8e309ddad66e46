"""The entry point inside autograder.zip. It runs from the zip's own copy of the code."""

import sys
import traceback
from pathlib import Path

from logreg_grader.errors import UserError
from logreg_grader.files import write_whole
from logreg_grader.sandbox.client import Sandbox, can_confine
from logreg_grader.sandbox.root import shut_out_other_user

SOURCE = Path(__file__).parents[1]


def main(mode: str = "--gradescope", submission: str | Path = SOURCE.parent / "submission") -> int:
    if mode == "--otter":
        # Stock Otter confines nothing, so a system with no sandbox still grades, and says so.
        sandbox = Sandbox() if can_confine() else None
    else:
        sandbox = Sandbox(other_user=shut_out_other_user(SOURCE))

    # The sandbox warms up while these load.
    from logreg_grader.course import Course
    from logreg_grader.grading import Grader
    from logreg_grader.render import gradescope_json
    from logreg_grader.result import grader_fault

    course = Course.model_validate_json((SOURCE / "course.json").read_bytes())
    try:
        with Grader(course, confined=bool(sandbox), sandbox=sandbox) as grader:
            result = grader.grade([Path(submission)])
    except UserError:
        result = grader_fault(traceback.format_exc())

    if mode == "--otter":
        sys.stdout.buffer.write(result.model_dump_json().encode())
        return 0
    print(f"{result.status}: {result.score:g} of {result.max_score:g}", *result.review, sep="\n")  # for staff
    if mode == "--expect-full-marks":
        return int(result.status != "graded" or result.score != result.max_score)
    write_whole(SOURCE.parent / "results" / "results.json", gradescope_json(result, course))
    return int(result.status == "grader_error")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
