import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from classroom.samples import WRONG, as_folder, column, grade, gradebook, merge, small_course, work
from logreg_grader import grading
from logreg_grader.errors import UserError
from logreg_grader.result import grader_fault


def test_gradebook_columns_and_totals(out):
    rows = gradebook(out)
    wanted = ["student", "status", "sigmoid", "why_not_mse", "auto_total", "written_total", "total"]
    assert list(rows["ann"])[:7] == wanted
    assert column(rows, "auto_total") == {
        "ann": "8",
        "bob": "2",
        "cat": "8",
        "dan": "8",
        "eve": "6",
        "fay": "0",
    }
    assert column(rows, "total") == {"ann": "", "bob": "", "cat": "", "dan": "8", "eve": "", "fay": "0"}
    assert rows["ann"]["why_not_mse_written"] == "unmarked"


def test_only_changed_work_is_graded_again(source, out, capsys):
    as_folder(source, {"dan.py": work(code=WRONG)})
    (out / "records/results/ann.json").write_text("{")
    assert grade(source, out)["dan"]["total"] == "2"
    assert "not graded again: 4" in capsys.readouterr().out


def test_a_new_configuration_regrades(source, out):
    assert grade(source, out, small_course(points=5))["dan"]["total"] == "11"


def test_the_out_folder_is_not_a_student(tmp_path):
    source = as_folder(tmp_path, {"ann.py": work()})
    assert list(grade(source, source / "runs/first")) == list(grade(source, source / "runs/first")) == ["ann"]
    with pytest.raises(UserError, match="another --out"):
        grade(source, source)


@pytest.fixture
def forked(monkeypatch):
    """So that the workers inherit a test's patches, which they do not by default from Python 3.14."""
    monkeypatch.setattr("logreg_grader.classroom.pool.Process", multiprocessing.get_context("fork").Process)


def test_our_faults_score_nothing_stop_nobody_and_are_tried_again(tmp_path, monkeypatch, forked):
    source = as_folder(tmp_path / "in", dict.fromkeys(["dies.py", "fails.py", "fine.py"], work()))
    real = grading.Grader.grade

    def faulty(self, paths):
        if paths[0].stem == "dies":
            os._exit(1)
        return grader_fault("broken") if paths[0].stem == "fails" else real(self, paths)

    with monkeypatch.context() as patch:
        patch.setattr(grading.Grader, "grade", faulty)
        rows = grade(source, tmp_path / "out")
    assert column(rows, "status") == {"dies": "grader_error", "fails": "grader_error", "fine": "graded"}
    assert {rows["fails"][name] for name in ["sigmoid", "auto_total", "written_total", "total"]} == {""}
    assert set(column(grade(source, tmp_path / "out"), "total").values()) == {"8"}


def test_a_system_that_cannot_confine_stops_the_run(tmp_path, monkeypatch, forked):
    def refuse(self, *_, **__):
        raise UserError("use --unconfined")

    monkeypatch.setattr(grading.Grader, "__init__", refuse)
    with pytest.raises(UserError, match="--unconfined"):
        grade(as_folder(tmp_path / "in", {"ann.py": work()}), tmp_path / "out")


@pytest.mark.parametrize("stop", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.slow)])
def test_a_stopped_run_carries_on_to_the_same_gradebook(stop, tmp_path):
    source = as_folder(tmp_path / "in", {f"s{number:02}.py": work(f"No. {number}") for number in range(16)})
    main = [sys.executable, "-c", "from logreg_grader.cli import main; main()"]
    command = [*main, "grade-class", source, "--jobs", "2", "--out"]
    run = subprocess.Popen([*command, tmp_path / "out"], start_new_session=True)
    while run.poll() is None and not list(tmp_path.glob("out/records/results/s*.json")):
        time.sleep(0.005)
    started = psutil.Process(run.pid).children(recursive=True)
    os.killpg(run.pid, stop)
    assert run.wait() != 0
    _, left = psutil.wait_procs(started, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
    with pytest.raises(UserError, match="did not finish"):
        merge(tmp_path / "out")
    for out in ["out", "unbroken"]:
        subprocess.run([*command, tmp_path / out], check=True)
    assert gradebook(tmp_path / "out") == gradebook(tmp_path / "unbroken")


def test_format_1_is_still_read(tmp_path):
    part = {"score": 1, "max_score": 1, "passed": True, "feedback": ""}
    result = {
        "status": "graded",
        "questions": [{"id": "why_not_mse", "title": "Why not", "public": part, "hidden": part}],
        "written": [{"id": "why_not_mse", "title": "Why not", "max_score": 2, "text": "Not convex."}],
    }
    answer = {"question": "why_not_mse", "text": "Not convex.", "authors": ["7"], "points": 1.5, "out_of": 2}
    student = {"name": "ann", "folder": "ann", "id": "7", "late": True}
    records = {
        "class.json": {"finished": True, "kind": "Canvas", "course": {"seed": 0}, "students": [student]},
        "marks.json": {"answers": {"A-6a217fb48593": answer | {"comment": "Say more"}}},
        "results/ann.json": {"work": "w", "grader": "g", "result": result},
    }
    as_folder(
        tmp_path / "records", {name: json.dumps({"format": 1} | each) for name, each in records.items()}
    )
    row = merge(tmp_path)["ann"]
    assert (row["total"], row["id"], row["late"]) == ("3.5", "7", "late")
    assert "Say more" in (tmp_path / "students/ann/feedback.html").read_text()


def test_records_carry_their_format_and_another_is_refused(source, out):
    assert {json.loads(path.read_bytes())["format"] for path in out.glob("records/**/*.json")} == {1}
    (out / "records/marks.json").write_text('{"format": 2}')
    with pytest.raises(UserError, match="marks.json.*format 1"):
        grade(source, out)
