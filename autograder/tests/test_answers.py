"""Concept answers and written answers."""

import pytest

from logreg_grader import handout
from logreg_lab.checking.answers import LETTERS
from logreg_reference.key import ANSWERS
from works import COURSE, cells, lost, notebook, question, script

TRUE = ANSWERS["line_problems"].right
FALSE = next(iter(ANSWERS["line_problems"].wrong))


@pytest.mark.parametrize("typed", [0.3, "0.3", "30%", " 30 % ", "0,3", "3/10", 1 - 0.7, [0.3]])
def test_a_number_is_read_however_it_is_typed(grade, typed):
    assert lost(grade(script(answers={"chance_of_spam": typed}))) == {}


@pytest.mark.parametrize("form", ["{}, {}", "{}{}", "{1} and {0}", "({}) ({})", "{};{}.", list, set, tuple])
def test_letters_are_read_however_they_are_typed(grade, form):
    letters = ANSWERS["binary_tasks"].right.lower()
    typed = form.format(*letters) if isinstance(form, str) else form(letters)
    assert lost(grade(script(answers={"binary_tasks": typed}))) == {}


def test_ticking_every_choice_earns_nothing(grade):
    result = grade(script(answers={variable: letters or -1 for variable, letters in LETTERS.items()}))
    assert result.score == 70


@pytest.mark.parametrize(("chosen", "points"), [(TRUE, 2), (TRUE[:2], 2), (TRUE[0], 1), (TRUE + FALSE, 0)])
def test_two_true_reasons_are_enough(grade, chosen, points):
    assert question(grade(script(answers={"line_problems": chosen})), "why_not_linear").score == points


def test_a_wrong_choice_is_explained_only_in_the_hidden_result(grade):
    right = question(grade(script()), "why_not_linear")
    wrong = question(grade(script(answers={"line_problems": FALSE})), "why_not_linear")
    assert wrong.public == right.public
    assert ANSWERS["line_problems"].wrong[FALSE] in wrong.hidden.feedback
    assert list(wrong.hidden.mistakes) == [f"line_problems.{FALSE}"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mse_problem = B", "in quotes"),
        ("mse_problem = 'B", "SyntaxError"),
        ("mse_problem = 'Z'", "letters from A to D"),
        ("mse_problem = 2", "letters from A to D"),
    ],
)
def test_an_unreadable_answer_says_what_to_type(grade, line, message):
    work = script(answers={"mse_problem": "X"}).replace("mse_problem = 'X'", line)
    result = grade(work)
    assert lost(result) == {"why_not_mse": 2}
    assert message in question(result, "why_not_mse").public.feedback


@pytest.mark.parametrize("scratch", ["predict(theta_tumour, X_tumour)[0]", "np.ones(9)", "1", "..."])
def test_scratch_work_under_an_answers_name_does_not_replace_it(grade, scratch):
    assert lost(grade(notebook(after=f"predicted_class = {scratch}"))) == {}


def test_the_last_readable_answer_counts(grade):
    assert list(lost(grade(notebook(after="chance_of_spam = 0.9")))) == ["read_probability"]


@pytest.mark.parametrize("write", [handout.as_notebook, handout.as_script])
def test_no_question_is_taken_for_its_answer(grade, write):
    assert [answer.text for answer in grade(write(handout.blank(COURSE))).written] == [""] * 6


def written(result):
    return next(answer.text for answer in result.written if answer.id == "why_not_mse")


PROSE = r"""With $\theta^\top x$ it isn't <b>convex</b>.

# A heading
- so descent "sticks"
def not_code(): said I"""


@pytest.mark.parametrize("write", [notebook, script])
def test_prose_arrives_as_it_was_written(grade, write):
    assert written(grade(write(written={"why_not_mse": PROSE}))) == PROSE


def edited(change):
    work = cells(written={"why_not_mse": "*Write your answer here.*"})
    at = next(n for n, cell in enumerate(work.cells) if "Your answer (why_not_mse)" in cell.source)
    change(work.cells, at)
    return work


def text_cell(source):
    return handout.nbformat.v4.new_markdown_cell(source)


EDITS = {
    "label typed over": (lambda all, at: all.__setitem__(at, text_cell("Not convex.")), "Not convex."),
    "in a new cell": (lambda all, at: all.insert(at + 1, text_cell("Not convex.")), "Not convex."),
    "on the label's line": (
        lambda all, at: all[at].update(source="**Your answer (why_not_mse):** Not convex."),
        "Not convex.",
    ),
    "under the placeholder": (
        lambda all, at: all[at].update(source=all[at].source + "\nNot convex."),
        "Not convex.",
    ),
    "check deleted": (
        lambda all, at: (all[at].update(source=all[at].source + "Not convex."), all.pop(at + 1)),
        "Not convex.",
    ),
    "above the label": (
        lambda all, at: all[at].update(source="Not convex.\n\n" + all[at].source),
        "Not convex.",
    ),
    "in the question's cell": (
        lambda all, at: all[at - 1].update(source=all[at - 1].source + "\n\nNot convex."),
        "Not convex.",
    ),
    "left blank": (lambda all, at: None, ""),
    "deleted": (lambda all, at: all.pop(at), None),
}


@pytest.mark.parametrize("write", [handout.as_notebook, handout.as_script])
@pytest.mark.parametrize("name", EDITS)
def test_a_written_answer_is_found_or_reported(grade, name, write):
    change, expected = EDITS[name]
    assert written(grade(write(edited(change)))) == expected


def test_an_answer_in_a_string_is_found_in_a_script(grade):
    work = script(written={"why_not_mse": "HERE"}).replace("# HERE", '"""\nNot convex.\n"""')
    assert written(grade(work)) == "Not convex."
