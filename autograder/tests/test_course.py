import pytest

from logreg_grader.course import Course, load_course
from logreg_grader.errors import UserError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sead = 1", "sead: no such setting"),
        ("seed = 'abc'", "seed = 'abc'"),
        ("seed = true", "seed = True"),
        ("hidden_results = 'later'", "hidden_results = 'later'.*after_published"),
        ("[limits]\ncpu_seconds = 0", "limits.cpu_seconds = 0"),
        ("[questions.sigmod]\npoints = 1", "questions.sigmod: no such question. Did you mean sigmoid"),
        ("[questions.sigmoid]\npoints = -1", "questions.sigmoid.points = -1"),
        ("[questions.sigmoid]\npoints = nan", "questions.sigmoid.points = nan"),
        ("[questions.sigmoid]\nwritten_points = 1", "no written part"),
        ("[questions.sigmoid]\nenabled = false", "predict_proba builds on sigmoid"),
        ("seed = = 1", "line 1"),
        ("seed = " + "[" * 5000, "cannot be read"),
        ("#" * 200_000, "over 100 kB"),
    ],
    ids=range(13),
)
def test_a_wrong_key_or_value_is_named(tmp_path, text, message):
    (tmp_path / "course.toml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_course(tmp_path / "course.toml")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "course.toml").write_bytes(
        b"\xef\xbb\xbfseed = 7\r\n\r\n[questions.cost]\r\npoints = 2.5\r\n"
    )
    assert load_course(tmp_path / "course.toml") == Course(seed=7, questions={"cost": {"points": 2.5}})


def test_the_defaults_give_the_stated_points():
    questions = load_course(None).assigned
    assert sum(question.points for question in questions if question.is_code) == 70
    assert sum(question.points for question in questions) == 88
    assert sum(question.written_points for question in questions) == 12
