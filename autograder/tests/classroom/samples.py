"""Made-up classes, and the steps that an instructor takes with them."""

import csv
import zipfile
from functools import cache

from openpyxl import load_workbook

from logreg_grader import handout
from logreg_grader.classroom.merge import merge_marks
from logreg_grader.classroom.run import grade_class
from logreg_grader.course import Course
from logreg_lab.questions import QUESTIONS

ASKED = ["sigmoid", "why_not_mse"]  # 6 + 2 automatic points, and 2 written


def small_course(**why_not_mse):
    off = {name: {"enabled": False} for name in QUESTIONS if name not in ASKED}
    return Course.model_validate({"questions": off | {"why_not_mse": why_not_mse}})


COURSE = small_course()
RIGHT = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
WRONG = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"


@cache
def work(answer="", code=RIGHT, form=handout.as_script):
    written = {"why_not_mse": answer} if answer else {}
    return form(handout.filled(COURSE, {"sigmoid": code}, handout.right_answers(), written))


def as_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def as_zip(folder, files):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "class.zip"


def grade(source, out, course=COURSE, **options):
    grade_class(
        source, out, course, **{"jobs": 1, "confined": True, "roster": None, "release": False} | options
    )
    return gradebook(out)


def merge(out, **options):
    merge_marks(out, **{"course": None, "roster": None, "column": None, "release": False} | options)
    return gradebook(out)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def gradebook(out):
    return {row["student"]: row for row in read_csv(out / "gradebook.csv")}


def column(rows, name):
    return {student: row[name] for student, row in rows.items()}


def answer_rows(book):
    return {row[0].value: row for row in book["why_not_mse"].iter_rows(min_row=4, max_col=6)}


def type_marks(out, marks):
    """Type (points, comment) beside each answer, and return the name of the last points cell."""
    book = load_workbook(out / "marking.xlsx")
    rows = answer_rows(book)
    for answer, (points, comment) in marks.items():
        rows[answer][1].value, rows[answer][2].value = points, comment
    book.save(out / "marking.xlsx")
    return f"why_not_mse!{rows[answer][1].coordinate}"
