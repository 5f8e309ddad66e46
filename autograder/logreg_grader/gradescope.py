"""The entry point inside autograder.zip. It runs from the zip's own copy of the code, in Gradescope's layout."""

import os
import stat
import sys
import traceback
from pathlib import Path

from logreg_grader.course import Course
from logreg_grader.errors import UserError
from logreg_grader.files import write_whole
from logreg_grader.result import Result, grader_fault
from logreg_grader.sandbox.client import Sandbox
from logreg_grader.single import grade_alone

SOURCE = Path(__file__).parents[1]
SHARED_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"]


def grade(submission: Path, course: Course) -> Result:
    try:
        return grade_alone(submission, course, _sandbox(course))
    except Exception:
        return grader_fault(traceback.format_exc())


def grade_for_otter(submission: Path, course: Course) -> Result:
    """Stock Otter confines nothing, so a system with no sandbox still grades. The result says so."""
    try:
        return grade_alone(submission, course, Sandbox(course.limits.memory_mb))
    except UserError:
        return grade_alone(submission, course, None)


def _sandbox(course: Course) -> Sandbox:
    """As root, add another user and file modes, which hold on a kernel that has no Landlock."""
    libraries = [Path(sys.prefix), Path(sys.base_prefix), SOURCE]
    folders = {folder for path in libraries for folder in (path.resolve(), *path.resolve().parents)}
    other_user = os.geteuid() == 0 and all(folder.stat().st_mode & stat.S_IXOTH for folder in folders)
    if other_user:
        _close_folders()
    return Sandbox(course.limits.memory_mb, other_user=other_user)


def _close_folders() -> None:
    from logreg_grader.sandbox.confinement import SANDBOX_ID, has_landlock

    ours = ["submission", "results", "submission_metadata.json"]
    for path in [*SOURCE.iterdir(), *(SOURCE.parent / name for name in ours)]:
        if path.exists() and path.name != "logreg_lab":
            path.chmod(path.stat().st_mode & 0o700)
    for folder in [] if has_landlock() else filter(os.path.isdir, SHARED_FOLDERS):
        os.chown(folder, -1, SANDBOX_ID)  # a group with fewer rights than others shuts out that group alone
        os.chmod(folder, os.stat(folder).st_mode & ~stat.S_IWGRP)


def main() -> None:
    course = Course.model_validate_json((SOURCE / "course.json").read_bytes())
    match sys.argv[1:]:
        case ["--grade-reference"]:
            result = grade(SOURCE / "solved.ipynb", course)
            print(f"The reference scores {result.score:g} of {result.max_score:g}.", *result.review)
            sys.exit(result.status != "graded" or result.score != result.max_score)
        case ["--otter", submission]:
            sys.stdout.buffer.write(grade_for_otter(Path(submission), course).model_dump_json().encode())
        case _:
            result = grade(SOURCE.parent / "submission", course)
            from logreg_grader.render import gradescope_json

            write_whole(SOURCE.parent / "results" / "results.json", gradescope_json(result, course))
            print(*result.review, sep="\n")  # only staff see this
            sys.exit(result.status == "grader_error")


if __name__ == "__main__":
    main()
