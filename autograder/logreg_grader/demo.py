"""`logreg demo`: build the assignment, then grade a made-up class."""

import sys
from pathlib import Path

import click

from logreg_grader import handout
from logreg_grader.build import build_all
from logreg_grader.classroom.run import grade_class
from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.made_up import made_up_work
from logreg_grader.sandbox.client import can_confine

ORDINARY_STUDENTS = 32
ACCIDENTS = {
    "sign-error": "def sigmoid(z):\n    return 1 / (1 + np.exp(z))",
    "endless-loop": "def sigmoid(z):\n    while True:\n        pass",
    "missing-colon": "def sigmoid(z)\n    return 1 / (1 + np.exp(-z))",
    "uses-scipy": "from scipy.special import expit\n\ndef sigmoid(z):\n    return expit(z)",
}


def run_demo(course: Course, out: Path) -> None:
    build_all(course, out / "dist")
    for name, content in _class(course).items():
        write_whole(out / "submissions" / name, content)
    click.echo()
    graded = out / "graded"
    grade_class(
        out / "submissions", graded, course, jobs=None, confined=can_confine(), roster=None, release=False
    )
    click.echo(
        f"\nOpen these:\n"
        f"  {graded / 'report.html'}: the class at a glance\n"
        f"  {graded / 'students' / 'sample-sign-error' / 'feedback.html'}: what one student sees\n"
        f"  {graded / 'marking.xlsx'}: mark a few answers, then run `{sys.argv[0]} merge-marks {graded}`"
    )


def _class(course: Course) -> dict[str, str]:
    files = {
        f"sample-{number:02}.{'ipynb' if number % 4 else 'py'}": made_up_work(
            course, number, as_script=not number % 4
        )
        for number in range(1, ORDINARY_STUDENTS + 1)
    }
    for name, sigmoid in ACCIDENTS.items():
        code = handout.solution_code() | {"sigmoid": sigmoid}
        work = handout.filled(course, code, handout.right_answers(), handout.model_answers())
        files[f"sample-{name}.ipynb"] = handout.as_notebook(work)
    solved = handout.as_notebook(handout.solved(course))
    return files | {
        "sample-perfect.ipynb": solved,
        "sample-blank.ipynb": handout.as_notebook(handout.blank(course)),
        "sample-cut-short.ipynb": solved[: len(solved) // 2],
        "sample-wrong-file.txt": "Shopping: oats, tea, a new laptop charger.",
    }
