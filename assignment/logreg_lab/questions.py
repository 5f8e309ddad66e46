"""Every question, declared once, in the order of the lesson."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

NUMBER = ""  # an answer that has no letters to choose from


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    points: float
    enabled: bool = True

    # Code questions. The id is the function's name.
    parameters: str = ""
    needs: tuple[str, ...] = ()  # prerequisites that the handout builds on
    may_use: tuple[str, ...] = ()  # prerequisites that only some right solutions call
    draws: bool = False  # judged by its figure, not by what it returns
    slope_of: str = ""  # the function that this one is the gradient of

    # Concept questions.
    answers: dict[str, str] = field(default_factory=dict)  # variable -> its letters, or NUMBER
    written_points: float = 0

    @property
    def is_code(self) -> bool:
        return not self.answers

    @property
    def parameter_names(self) -> list[str]:
        return self.parameters.split(", ")


_DECLARED = [
    Question(
        "task_kinds",
        "Kinds of task",
        3,
        answers={"regression_tasks": "ABCDEF", "binary_tasks": "ABCDEF", "multiclass_tasks": "ABCDEF"},
    ),
    Question(
        "why_not_linear", "Why not a straight line", 2, answers={"line_problems": "ABCDEF"}, written_points=2
    ),
    Question("sigmoid", "The sigmoid", 6, parameters="z"),
    Question(
        "sigmoid_range",
        "The sigmoid's range",
        2,
        answers={"sigmoid_outputs": "ABCD", "sigmoid_at_zero": NUMBER},
        written_points=2,
    ),
    Question("add_intercept", "The intercept column", 3, parameters="X"),
    Question("predict_proba", "Probabilities", 4, parameters="theta, X", needs=("sigmoid",)),
    Question(
        "read_probability",
        "Reading a probability",
        2,
        answers={"chance_of_spam": NUMBER, "chance_of_not_spam": NUMBER, "predicted_class": "ABC"},
        written_points=2,
    ),
    Question("why_not_mse", "Why not squared error", 2, answers={"mse_problem": "ABCD"}, written_points=2),
    Question("log_loss", "Log loss", 8, parameters="y, p"),
    Question(
        "loss_intuition",
        "The shape of log loss",
        2,
        answers={"loss_near_zero": "ABCD", "loss_at_one": NUMBER},
        written_points=2,
    ),
    Question("cost", "The cost", 5, parameters="theta, X, y", needs=("predict_proba", "log_loss")),
    Question(
        "gradient",
        "The gradient",
        10,
        parameters="theta, X, y",
        needs=("predict_proba",),
        may_use=("cost",),
        slope_of="cost",
    ),
    Question(
        "gradient_descent",
        "Gradient descent",
        12,
        parameters="theta, X, y, alpha, num_iters",
        needs=("cost", "gradient"),
    ),
    Question("predict", "Labels", 5, parameters="theta, X, threshold", needs=("predict_proba",)),
    Question(
        "choose_threshold",
        "Choosing the threshold",
        4,
        parameters="y, p, thresholds, cost_fp, cost_fn",
        may_use=("predict",),
    ),
    Question(
        "threshold_choice",
        "Where the threshold comes from",
        3,
        answers={"threshold_data": "ABCD", "threshold_move": "ABC"},
    ),
    Question("boundary_line", "The boundary line", 6, parameters="theta, x1"),
    Question(
        "plot_boundary",
        "Drawing the boundary",
        3,
        parameters="theta, X, y",
        may_use=("boundary_line", "predict", "add_intercept"),
        draws=True,
    ),
    Question(
        "boundary_meaning",
        "What the boundary is",
        2,
        answers={"boundary_points": "ABCD", "boundary_shape": "ABCD"},
        written_points=2,
    ),
    Question(
        "polynomial_features",
        "Polynomial features",
        4,
        parameters="x1, x2, degree",
        may_use=("add_intercept",),
    ),
    Question(
        "regularized_cost",
        "The cost with an L2 penalty",
        4,
        enabled=False,
        parameters="theta, X, y, lam",
        needs=("cost",),
    ),
    Question(
        "regularized_gradient",
        "The gradient with an L2 penalty",
        4,
        enabled=False,
        parameters="theta, X, y, lam",
        needs=("gradient",),
        may_use=("regularized_cost",),
        slope_of="regularized_cost",
    ),
]

QUESTIONS = {question.id: question for question in _DECLARED}
FUNCTIONS = frozenset(question.id for question in _DECLARED if question.is_code)
COURSE_FILE = Path(__file__).with_name("course.json")  # `logreg build` writes it into student.zip


def prerequisites(question: Question) -> list[str]:
    """All that a question may rest on, directly or not, the most basic first."""
    found: list[str] = []
    for name in question.needs + question.may_use:
        found += [*prerequisites(QUESTIONS[name]), name]
    return list(dict.fromkeys(found))


def assigned() -> list[Question]:
    """The questions that this copy of the handout asks, with the course's points."""
    if not COURSE_FILE.exists():
        return [question for question in _DECLARED if question.enabled]
    course = json.loads(COURSE_FILE.read_bytes())
    return [replace(QUESTIONS[name], **points) for name, points in course.items()]
