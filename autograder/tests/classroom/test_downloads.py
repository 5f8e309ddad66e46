import pytest

from classroom.samples import RIGHT, WRONG, as_folder, as_zip, column, grade, read_csv, work
from logreg_grader import handout
from logreg_grader.classroom.downloads import read_download
from logreg_grader.errors import UserError

GRADESCOPE = """---
submission_1:
  :submitters:
  - :name: Zoë Sample
    :sid: 00123
    :email: zoe@example.edu
  - :name: Sam Sample
    :sid:
    :email: sam1@example.edu
  :created_at: 2025-01-02 03:04:05.000000000 Z
  :results: !ruby/hash:Results
    tests:
    - output: 'two

        lines'
  :history: []
submission_2:
  :submitters:
  - :name: Sam Sample
    :sid: '007'
    :email: sam2@example.edu
submission_3:
  :submitters:
  - :name: Lost Sample
submission_4:
  :submitters:
"""


def names(source):
    return [each.student.name for each in read_download(source, set())[1]]


@pytest.mark.parametrize("pack", [as_folder, as_zip])
def test_plain_class(pack, tmp_path):
    files = {
        "all/a.py": work(code=WRONG),
        "all/a.ipynb": work(form=handout.as_notebook),
        "all/j.doe/deep/hw.py": work(),
        "all/007.py": work(),
        "all/=1+1.py": work(),
        "all/.DS_Store": "",
    }
    rows = grade(pack(tmp_path / "in", files), tmp_path / "out", jobs=2)
    assert column(rows, "sigmoid") == {"007": "6", "'=1+1": "6", "a.ipynb": "6", "a.py": "0", "j.doe": "6"}
    assert (tmp_path / "out/students/j.doe/results.json").exists()


def test_gradescope_export(tmp_path):
    files = {
        "assignment_9_export/submission_metadata.yml": GRADESCOPE,
        "assignment_9_export/submission_1/hw.py": work(),
        "assignment_9_export/submission_2/hw.py": work(code=WRONG),
        "assignment_9_export/submission_4/hw.py": work(),
    }
    rows = grade(as_zip(tmp_path, files), tmp_path / "out")
    assert {name: (row["status"], row["sigmoid"], row["id"]) for name, row in rows.items()} == {
        "Lost Sample": ("not_gradable", "0", ""),
        "Sam Sample (007)": ("graded", "0", "007"),
        "Sam Sample (sam1@example.edu)": ("graded", "6", ""),
        "submission_4": ("graded", "6", ""),
        "Zoë Sample": ("graded", "6", "00123"),
    }


@pytest.mark.parametrize("pack", [as_folder, as_zip])
def test_canvas_download_to_import_file(pack, tmp_path):
    files = {
        "samplezoë_LATE_11_501_hw-1.py": work(
            code="from helpers import squash\ndef sigmoid(z): return squash(z)"
        ),
        "samplezoë_LATE_11_502_helpers-2.py": "import numpy as np\n" + RIGHT.replace("sigmoid", "squash"),
        "samplesam_12_503_hw.py": work(code=WRONG),
        "samplesam_13_text.html": "<p>Sorry</p>",
    }
    roster = tmp_path / "grades.csv"
    roster.write_text("Student,ID,Section,Lab (5)\nZoe,11,A,\nSam,12,A,\nSam,13,A,\n")
    rows = grade(pack(tmp_path / "in", files), tmp_path / "out", roster=roster)
    assert column(rows, "late") == {"samplesam (12)": "", "samplesam (13)": "", "samplezoë": "late"}
    assert [row["Lab (5)"] for row in read_csv(tmp_path / "out/canvas-import.csv")] == ["8", "2", ""]


def test_moodle_download_to_import_file(tmp_path):
    files = {
        "Zoë Sample_21_assignsubmission_file_/hw.py": work(),
        "Zoë Sample_21_assignsubmission_onlinetext_/onlinetext.html": "<p>Hello</p>",
        "Sam Sample_22_assignsubmission_file/hw.py": work(code=WRONG),
        "Sam Sample_23_assignsubmission_file_hw.py": work(),
    }
    roster = tmp_path / "grades.csv"
    roster.write_text("Identifier,Grade\nParticipant 21,\nParticipant 22,\nParticipant 23,\n")
    rows = grade(as_zip(tmp_path, files), tmp_path / "out", roster=roster)
    assert list(rows) == ["Sam Sample (22)", "Sam Sample (23)", "Zoë Sample"]
    assert [row["Grade"] for row in read_csv(tmp_path / "out/moodle-import.csv")] == ["8", "2", "8"]


def test_a_bad_zip_entry_costs_only_its_student(tmp_path):
    files = {"ann/hw.py": work(), "bob/../../../escaped.py": work(), "cat/hw.py": "x = 'intact'"}
    source = as_zip(tmp_path, files)
    source.write_bytes(source.read_bytes().replace(b"intact", b"broken"))
    rows = grade(source, tmp_path / "out")
    assert column(rows, "status") == {"ann": "graded", "bob": "not_gradable", "cat": "not_gradable"}
    assert "points outside" in (tmp_path / "out/report.html").read_text()


def test_every_name_gets_a_safe_folder_of_its_own(tmp_path):
    stems = ["Ann", "ann", "a:b", "a?b", "CON", "x.", "é" * 200, "Jose\u0301", "José"]
    _, found = read_download(as_zip(tmp_path, {f"{stem}.py": "" for stem in stems}), set())
    assert {each.student.name for each in found} == set(stems)
    folders = {each.student.folder.casefold() for each in found}
    assert len(folders) == len(stems)
    assert all(len(folder.encode()) < 200 and not set(folder) & set(":?.") for folder in folders)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["hw_1_2024_ann.py", "hw_1_2024_bob.py"], ["hw_1_2024_ann", "hw_1_2024_bob"]),
        (["ann/logistic_regression.py", "ann/helpers.py"], ["ann"]),
        (["all/ann.py", "all/bob.py", "../cat.py"], ["ann", "bob", "cat"]),
        (["ann\\hw.py", "bob\\hw.py", "empty/"], ["ann", "bob", "empty"]),
        (["LATE_anon_Ab3xZ_7_hw.py", "anon_12345_8_hw.py"], ["anon_12345", "anon_Ab3xZ"]),
        (["ann_1_7_hw.py", "ann_1_8_2024_data.csv", "stray.py"], ["ann", "stray"]),
    ],
)
def test_layouts_that_are_easy_to_misread(files, students, tmp_path):
    assert names(as_zip(tmp_path, dict.fromkeys(files, ""))) == students


def test_utf8_names_without_the_zip_flag(tmp_path):
    source = as_zip(tmp_path, {"ZoXX.py": ""})
    source.write_bytes(source.read_bytes().replace(b"ZoXX", "Zoë".encode()))
    assert names(source) == ["Zoë"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({".DS_Store": ""}, "no submissions"),
        ({"submission_metadata.yml": "a: [b"}, "submission_metadata.yml"),
    ],
)
def test_unusable_sources_are_refused(files, message, tmp_path):
    with pytest.raises(UserError, match=message):
        names(as_folder(tmp_path, files))
