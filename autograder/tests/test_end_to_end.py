"""From the build to Gradescope's file, and the student's side of the same bundle."""

import csv
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from logreg_grader import build, handout, render
from logreg_grader.course import Course
from logreg_grader.record import hints_json
from logreg_grader.result import Mark
from logreg_lab.checking.recorded import HINTS_FILE
from logreg_reference import key
from routes import ROUTES, Installation, total
from works import COURSE, RIGHT, notebook, question, script, write

PROJECT = Path(__file__).parents[2]
FLIPPED = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("suffix", ["ipynb", "py"])
@pytest.mark.parametrize("points", [0, 88])
def test_solved_gets_everything_and_blank_nothing(dist, bundle, tmp_path, route, suffix, points):
    work = dist / "staff" / f"solved.{suffix}" if points else bundle / f"logistic_regression.{suffix}"
    results = Installation(Path(sys.executable)).grade(route, work, dist, tmp_path)
    assert total(results) == points
    assert sum(test.get("max_score", 0) for test in results["tests"]) == 88


def test_gradescope_shows_each_public_check_once_and_says_what_is_hidden(grade):
    contents = json.loads(render.gradescope_json(grade(notebook(sigmoid=FLIPPED)), COURSE))
    scored = [test for test in contents["tests"] if "score" in test]
    for visibility in ("visible", "after_published"):
        shown = [test["tags"][0] for test in scored if test["visibility"] == visibility]
        assert shown == [one.id for one in COURSE.assigned]
    assert contents["score"] == total(contents) == 82
    assert {name for test in scored for name in test["extra_data"]["mistakes"]} == {
        "sigmoid.flipped_exponent"
    }
    assert contents["output"].split("\n")[1:] == [
        "Public subtotal: 16 of 17.5. This is not your grade.",
        "Hidden checks: 70.5 points, shown when grades are published.",
        "Written answers: 12 points, marked by a person.",
    ]
    prose = {test["tags"][0]: test["output"] for test in contents["tests"] if "score" not in test}
    assert prose == handout.model_answers()


def test_a_grader_that_cannot_start_still_leaves_a_result(dist, tmp_path):
    zipfile.ZipFile(dist / "autograder.zip").extractall(tmp_path / "source")
    (tmp_path / "source" / "logreg_grader" / "gradescope.py").write_text("raise SystemExit(9)")
    assert subprocess.run(["bash", tmp_path / "source" / "run_autograder"]).returncode
    assert "NOT A GRADE" in json.loads((tmp_path / "results" / "results.json").read_bytes())["output"]


def test_student_text_stays_text(grade, tmp_path):
    markup = "<script>alert(1)</script>"
    work = script(
        sigmoid=f"def sigmoid(z):\n    raise ValueError('{markup}')", written={"why_not_mse": markup}
    )
    result = grade({"<img src=x>.py": work})
    render.write_result(result, tmp_path, COURSE, marks={"why_not_mse": Mark(points=1, comment=markup)})
    page, contents = (
        (tmp_path / "feedback.html").read_text(),
        json.loads((tmp_path / "results.json").read_bytes()),
    )
    assert "&lt;script&gt;" in page and "<script" not in page and "<img" not in page
    assert {contents[name] for name in contents if name.endswith("_format")} == {"text"}


def test_the_feedback_page_gives_nothing_hidden_away_until_release(grade, tmp_path):
    def page(answer, **options):
        render.write_result(grade(script(answers={"loss_at_one": answer})), tmp_path, COURSE, **options)
        return (tmp_path / "feedback.html").read_text()

    assert page(0) == page(1)
    assert page(0).count("<polyline") == 4
    assert "Why not 1" in page(1, release=True)


def test_the_student_zip_holds_no_secret(dist):
    with zipfile.ZipFile(dist / "student.zip") as archive:
        names = archive.namelist()
        text = " ".join(archive.read(name).decode() for name in names if not name.endswith(".csv"))
    text = re.sub(r"[\s#]+", " ", text)
    secrets = [
        line.strip()
        for code in RIGHT.values()
        for line in code.split("\n")
        if re.search("return .{15}| = .{20}", line)
    ]
    secrets += [words for answer in key.ANSWERS.values() for words in [answer.why, *answer.wrong.values()]]
    secrets += [words for rubric in key.RUBRICS.values() for words in [rubric.model_answer, *rubric.criteria]]
    secrets += ["logreg_reference", "import logreg_grader", "from logreg_grader", "Draw(", "expect_key"]
    assert len(secrets) > 80
    assert [secret for secret in secrets if re.sub(r"\s+", " ", secret) in text] == []
    assert [name for name in names if re.search("hidden|solution|key|rubric|solved", name)] == []


def test_the_committed_generated_files_are_fresh():
    """If this fails, run `make generated`."""
    for name, content in build.templates(Course()).items():
        assert (PROJECT / "student_template" / name).read_text(encoding="utf-8") == content

    def hints(text):
        return [
            (entry["id"], entry["hint"], [list(one) for one in entry["patterns"]])
            for entries in json.loads(text).values()
            for entry in entries
        ]

    assert hints(HINTS_FILE.read_bytes()) == hints(hints_json())


CHECK_ALL = """
import importlib.util, otter
assert not importlib.util.find_spec("logreg_grader") and not importlib.util.find_spec("logreg_reference")
from logreg_lab.checker import Checker
from logreg_lab.questions import assigned
ours, stock = Checker(), otter.Notebook(tests_dir="logreg_lab/public")
for one in assigned():
    print("RESULT", ours.check(one.id).passed_all, stock.check(one.id).passed_all)
"""


def test_every_check_works_in_the_bundle_with_nothing_of_ours_installed(bundle, environment):
    answers = [f"{name} = {value!r}" for name, value in handout.right_answers().items()]
    code = "\n".join(["import numpy as np, matplotlib.pyplot as plt", *RIGHT.values(), *answers, CHECK_ALL])
    assert Installation(environment()).run(["python", "-c", code], bundle).count("RESULT True True") == 20


def test_the_same_hint_appears_in_the_script_in_pytest_and_in_the_grader(bundle, environment, grade):
    work = script(sigmoid=FLIPPED)
    feedback = question(grade(work), "sigmoid").public.feedback
    write(bundle, {"logistic_regression.py": work})

    def run(*arguments):
        return subprocess.run([environment(), *arguments], cwd=bundle, capture_output=True, text=True).stdout

    everything, one, live = (
        run("-m", "pytest"),
        run("-m", "pytest", "-k", "sigmoid"),
        run("logistic_regression.py"),
    )
    assert all(feedback in output for output in (everything, one, live))
    assert "6 failed, 14 passed" in everything and "1 failed in" in one
    assert everything.count("Fix `sigmoid` first") == 5 and "Fix `sigmoid` first" in live
    assert "Checked logistic_regression.py" in one and "logistic_regression.py is not finished" in live


def test_pytest_finds_the_students_own_package(bundle, environment):
    package = f"import numpy as np\n{RIGHT['sigmoid']}"
    write(
        bundle,
        {"logistic_regression.py": script(sigmoid="from mine import sigmoid"), "mine/__init__.py": package},
    )
    assert "20 passed" in Installation(environment()).run(["python", "-m", "pytest"], bundle)


def test_the_course_file_changes_the_handout_both_zips_and_the_gradebook(tmp_path):
    toml = (
        "[questions]\nsigmoid.points = 7.5\nplot_boundary.enabled = false\nregularized_cost.enabled = true\n"
    )
    logreg = Installation(Path(sys.executable))
    logreg.run(["logreg", "build", "--config", write(tmp_path, {"c.toml": toml}) / "c.toml"], tmp_path)
    with zipfile.ZipFile(tmp_path / "dist" / "student.zip") as archive:
        text, asked = (
            archive.read("logistic_regression.py").decode(),
            json.loads(archive.read("logreg_lab/course.json")),
        )
    assert (
        "`sigmoid` (7.5 points)" in text
        and "def regularized_cost" in text
        and "def plot_boundary" not in text
    )
    assert "regularized_cost" in asked and "plot_boundary" not in asked
    solved = tmp_path / "dist" / "staff" / "solved.py"
    assert total(logreg.grade("run_autograder", solved, tmp_path / "dist", tmp_path)) == 90.5
    logreg.run(["logreg", "grade-class", "submission", "--config", "c.toml"], tmp_path)
    (row,) = csv.DictReader(
        (tmp_path / "graded" / "gradebook.csv").read_text(encoding="utf-8-sig").splitlines()
    )
    assert (row["sigmoid"], row["regularized_cost"], row["auto_total"]) == ("7.5", "4", "90.5")
    assert "plot_boundary" not in row


def test_the_demo_runs_from_an_installed_wheel(from_wheel, tmp_path):
    assert "report.html" in Installation(from_wheel).run(["logreg", "demo"], tmp_path)
    text = (tmp_path / "demo" / "graded" / "gradebook.csv").read_text(encoding="utf-8-sig")
    totals = {row["student"]: row["auto_total"] for row in csv.DictReader(text.splitlines())}
    assert len(totals) == 40
    assert [totals[f"sample-{name}"] for name in ("perfect", "sign-error", "endless-loop", "blank")] == [
        "88",
        "82",
        "82",
        "0",
    ]
