import datetime
import io
import subprocess

import pytest
from openpyxl import load_workbook

from classroom.samples import (
    COURSE,
    answer_rows,
    as_folder,
    column,
    grade,
    merge,
    read_csv,
    small_course,
    type_marks,
    work,
)
from logreg_grader.classroom.gradebook import make_rows
from logreg_grader.classroom.marks import Marks
from logreg_grader.classroom.outcome import summarise
from logreg_grader.classroom.store import StudentRecord
from logreg_grader.classroom.students import Student
from logreg_grader.classroom.workbook import marking_workbook
from logreg_grader.errors import UserError
from logreg_grader.result import Result, WrittenAnswer
from logreg_reference.key import RUBRICS

CONVEX, FORMULA = "It is not convex.", "=1+1 <b>is</b> two"
NOT_FOUND = "[Not found. Look for it in the work of eve.]"


def test_the_workbook_has_the_rubric_and_each_distinct_answer_once(out):
    book = load_workbook(out / "marking.xlsx")
    rows = answer_rows(book)
    assert {text: row[3].value for text, row in rows.items()} == {CONVEX: 2, FORMULA: 1, NOT_FOUND: 1}
    assert rows[FORMULA][0].data_type == "s"
    assert RUBRICS["why_not_mse"].criteria[0] in book["why_not_mse"]["B1"].value


def test_awkward_text_fits_in_a_cell():
    answer = WrittenAnswer(id="why_not_mse", title="", max_score=2, text="a\x00\x1b\uffffb" + "😀" * 40_000)
    record = StudentRecord(work="", grader="", result=Result(status="graded", written=[answer]))
    outcomes, marks = [summarise(Student(name="ann", folder="ann"), record)], Marks()
    marks.add(outcomes)
    content = marking_workbook(make_rows(outcomes, marks, COURSE), marks, COURSE.assigned)
    ((text, row),) = answer_rows(load_workbook(io.BytesIO(content))).items()
    assert text.startswith("a\ufffd\ufffd\ufffdb") and len(text.encode("utf-16-le")) < 2 * 32_767
    assert "students/ann/feedback.html" in row[4].value
    assert row[0].parent.row_dimensions[row[0].row].height == 409


def test_marks_reach_the_gradebook_and_the_feedback(out):
    type_marks(out, {CONVEX: (" 1,5", "Why <does> it matter?"), FORMULA: (0, None)})
    totals = column(merge(out), "total")
    assert totals == {"ann": "9.5", "bob": "3.5", "cat": "8", "dan": "8", "eve": "", "fay": "0"}
    assert "Why &lt;does&gt; it matter?" in (out / "students/bob/feedback.html").read_text()
    type_marks(out, {CONVEX: (None, None)})
    assert merge(out)["ann"]["why_not_mse_written"] == "unmarked"


def test_release_shows_the_hidden_results(out):
    page = out / "students/bob/feedback.html"
    assert "Automatic points: 2 of 8" not in page.read_text()
    merge(out, release=True)
    assert "Automatic points: 2 of 8" in page.read_text()


def test_the_roster_is_remembered(source, out, tmp_path):
    roster = tmp_path / "grades.csv"
    roster.write_text("Student,ID,SIS Login ID,Quiz (4),Lab (5)\nAnn,1,ann,3,\n")
    grade(source, out, roster=roster, column="Lab")
    roster.unlink()
    assert read_csv(out / "canvas-import.csv")[0]["Lab (5)"] == ""
    type_marks(out, {CONVEX: (2, None)})
    merge(out)
    assert read_csv(out / "canvas-import.csv")[0]["Lab (5)"] == "10"


@pytest.mark.parametrize("points", ["good", 2.5, -1, "nan", "1/2", True, datetime.date(2025, 5, 1)])
def test_a_bad_cell_is_named_and_nothing_is_merged(points, out):
    before = (out / "records/marks.json").read_bytes()
    cell = type_marks(out, {FORMULA: (1, None), CONVEX: (points, None)})
    with pytest.raises(UserError, match=cell):
        merge(out)
    assert (out / "records/marks.json").read_bytes() == before


@pytest.mark.parametrize("columns", [6, 3])
def test_whole_rows_may_be_sorted_but_not_parts_of_rows(columns, out):
    type_marks(out, {CONVEX: (2, None), FORMULA: (1, None)})
    book = load_workbook(out / "marking.xlsx")
    rows = answer_rows(book)
    for one, other in zip(rows[CONVEX][:columns], rows[FORMULA][:columns], strict=True):
        one.value, other.value = other.value, one.value
        one.data_type = "s" if isinstance(one.value, str) else one.data_type
    book.save(out / "marking.xlsx")
    if columns == 6:
        assert [merge(out)[name]["written_total"] for name in ["ann", "cat"]] == ["2", "1"]
    else:
        with pytest.raises(UserError, match="Undo the sort"):
            merge(out)


def test_a_regrade_keeps_unmerged_marks_and_flags_changed_answers(source, out):
    type_marks(out, {CONVEX: (2, "Good"), FORMULA: (0.5, "Off topic")})
    rows = grade(as_folder(source, {"ann.py": work("It has plateaus.")}), out)
    assert [rows[name]["written_total"] for name in ["ann", "bob", "cat"]] == ["", "2", "0.5"]
    sheet = answer_rows(load_workbook(out / "marking.xlsx"))
    assert sheet[FORMULA][2].value == "Off topic"
    assert "Changed since it was marked. The earlier answer had 2 of 2" in sheet["It has plateaus."][4].value


def test_an_absent_students_mark_waits_for_them(source, out, tmp_path):
    type_marks(out, {FORMULA: (1, None)})
    (source / "cat.py").rename(tmp_path / "cat.py")
    assert "cat" not in grade(source, out)
    merge(out)
    (tmp_path / "cat.py").rename(source / "cat.py")
    assert grade(source, out)["cat"]["written_total"] == "1"


def test_marks_scale_with_the_questions_points(source, out):
    type_marks(out, {CONVEX: (1.5, None)})
    with pytest.raises(UserError, match="other settings"):
        merge(out, course=small_course(written_points=4))
    assert grade(source, out, small_course(written_points=4))["ann"]["written_total"] == "3"
    assert merge(out)["ann"]["written_total"] == "3"


@pytest.mark.parametrize("damaged", [False, True])
def test_a_workbook_that_cannot_be_merged_is_never_overwritten(damaged, source, out, capsys):
    type_marks(out, {CONVEX: (2, None), FORMULA: ("two", None)})
    path = out / "marking.xlsx"
    path.write_bytes(typed := path.read_bytes()[: 500 if damaged else None])
    grade(source, out)
    assert path.read_bytes() == typed
    assert "left as it is" in capsys.readouterr().out


def test_a_lost_workbook_comes_back_with_its_merged_marks(out):
    type_marks(out, {CONVEX: (2, None)})
    merge(out)
    (out / "marking.xlsx").unlink()
    assert merge(out)["ann"]["total"] == "10"
    assert answer_rows(load_workbook(out / "marking.xlsx"))[CONVEX][1].value == 2


@pytest.mark.slow
def test_a_workbook_saved_by_libreoffice_merges(out, tmp_path):
    type_marks(out, {CONVEX: ("=1+0.5", "- Très bien"), FORMULA: ("0,5", None), NOT_FOUND: (0, None)})
    typed = (out / "marking.xlsx").rename(tmp_path / "marking.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", out, typed], check=True
    )
    totals = column(merge(out), "total")
    assert totals == {"ann": "9.5", "bob": "3.5", "cat": "8.5", "dan": "8", "eve": "6", "fay": "0"}
    assert "Très bien" in (out / "students/ann/feedback.html").read_text(encoding="utf-8")
