import pytest

from logreg_grader.classroom.gradebook import Row
from logreg_grader.classroom.outcome import Outcome
from logreg_grader.classroom.roster import fill_in, parse_roster, read_roster
from logreg_grader.classroom.students import Student
from logreg_grader.errors import UserError
from logreg_grader.result import Mark

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),Lab (5),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,100.00,(read only)
"Sample, Ann",11,00123,ann@example.edu,A,7,,70
"Sample, Bob",12,00124,bob@example.edu,A,8,EX,80
"Sample, Cat",13,00125,cat@example.edu,A,9,55,90
"""


def row(name="x", points=0, status="graded", **student):
    outcome = Outcome(Student(name=name, **student), status, True, {}, 80.5, {}, [], {})
    return Row(outcome, {"why_not_mse": Mark(points=points)}, {})


def fill(text, rows, kind, column=None):
    return fill_in(parse_roster(text, column), rows, kind, 100)


def test_canvas_gets_only_final_totals_and_only_this_assignment():
    rows = [row("ann", id="11"), row("bob", id="12"), row("cat", None, id="13"), row("dan", id="14")]
    filled = fill(CANVAS, rows, "Canvas", "lab")
    assert filled.text.splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (5)",
        ",,,,,Manual Posting",
        "    Points Possible,,,,,100.00",
        '"Sample, Ann",11,00123,ann@example.edu,A,80.5',
        '"Sample, Bob",12,00124,bob@example.edu,A,EX',
        '"Sample, Cat",13,00125,cat@example.edu,A,55',
    ]
    assert filled.left_out == {
        "Excused": ["bob"],
        "Written answers still unmarked": ["cat"],
        "Not in the Canvas export": ["dan"],
    }
    assert not filled.warning


def test_other_downloads_match_on_exact_ids_and_are_never_guessed():
    rows = [row("Sample, Ann", id="123"), row("one", id="00125"), row("two", email="CAT@example.edu")]
    assert fill(CANVAS, rows, "Gradescope", "5").left_out == {
        "Not in the Canvas export": ["Sample, Ann"],
        "More than one match": ["one", "two"],
        "No submission matched": ["Sample, Ann", "Sample, Bob"],
    }


@pytest.mark.parametrize("title", ["Grades; spring\n", "sep=,\r\n", 'Lab 3,,\n,,\n"Made up",,\n\n'])
def test_a_title_above_the_header_changes_nothing(title):
    rows = [row(id="11")]
    assert fill(title + CANVAS, rows, "Canvas", "Lab") == fill(CANVAS, rows, "Canvas", "Lab")


def test_ids_saved_as_decimals_still_match():
    assert fill("Student,ID,Lab (5)\nAnn,11.0,\n", [row(id="11")], "Canvas").filled == 1


def test_another_maximum_is_pointed_out():
    assert "out of 10," in fill(CANVAS, [], "Canvas", "Quiz").warning


def test_a_moodle_team_is_matched_by_its_name_not_its_number():
    text = "Identifier,Full name,Group,Grade\nParticipant 1,Ann,Red,\n"
    text += "Participant 2,Bob,Red,\nParticipant 7,Cat,Blue,"
    lines = fill(text, [row("Red", id="7")], "Moodle").text.splitlines()
    assert [line.split(",")[3] for line in lines[1:]] == ["80.5", "80.5", ""]


def test_a_worksheet_keeps_its_language_and_dialect():
    text = "\ufeffID;Bewertung;Bestwertung;Geändert;Text\r\nTeilnehmer/in7;;100,00;-;=1+1\r\n"
    filled = fill(text, [row(id="7")], "Moodle", "Bewertung")
    assert filled.text == text.replace(";;", ";80,5;").replace("=", "'=")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CANVAS.encode(), r"(?s)--column.*Quiz \(4\).*Lab \(5\)"),
        (b"Student,ID,Section\nAnn,1,A\n", "Create the assignment"),
        (b"Student,ID,Lab (5)\nSample, Ann,1,\n", "line 2 has 4 cells"),
        (b"Student,ID,Lab (5)\nZo\xeb,1,\n", "UTF-8"),
        (b"name,score\nAnn,1\n", "lacks the header"),
        (b"", "lacks the header"),
    ],
)
def test_an_unusable_export_is_refused_with_its_cause(content, message, tmp_path):
    (tmp_path / "grades.csv").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_roster(tmp_path / "grades.csv", None)
