import shutil
from dataclasses import replace

import pytest

from classroom.samples import COURSE
from logreg_grader.classroom.gradebook import Row
from logreg_grader.classroom.outcome import Outcome
from logreg_grader.classroom.report import report_html
from logreg_grader.classroom.students import Student

OUTCOME = Outcome(Student(name="<img src=x>", folder="a #1"), "graded", True, {}, 0, {}, ["<i>why</i>"], {})


def test_the_report_says_who_made_each_mistake_and_who_needs_a_look(out):
    report = (out / "report.html").read_text(encoding="utf-8")
    mistakes, look = report.split("<h2>Students")[0].split('<h2 id="look">')
    assert "students/bob/" in mistakes and "students/ann/" not in mistakes
    assert "students/eve/" in look and "students/fay/" in look and "students/ann/" not in look


def test_student_text_is_escaped():
    report = report_html([Row(OUTCOME, {}, {})], COURSE, None)
    assert "<img" not in report and "<i>why" not in report
    assert 'href="students/a%20%231/feedback.html"' in report


@pytest.mark.slow
def test_a_thousand_students_can_be_searched_and_sorted(tmp_path):
    from playwright.sync_api import sync_playwright

    outcomes = [replace(OUTCOME, student=Student(name=f"Zoë {n}"), auto_total=n / 125) for n in range(1000)]
    path = tmp_path / "report.html"
    path.write_text(report_html([Row(each, {}, {}) for each in outcomes], COURSE, None), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(path.as_uri())
        names = page.locator("#students tbody tr:visible a")
        page.get_by_role("button", name="Automatic").dblclick()
        assert names.first.inner_text() == "Zoë 999"
        page.fill("#search", "zoe 123")
        assert names.all_inner_texts() == ["Zoë 123"]
