from typing import Any

import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import close, expect, ordinary, same_shape, unchanged
from logreg_lab.public.predict import unless_refused
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "predict"

draw = Draw(name)


def mixed(m: int, n: int, *threshold: float, integers: bool = False) -> tuple[Any, ...]:
    """Both labels occur, none is a near tie, and another threshold than 0.5 changes some."""
    while True:
        theta, X, _ = draw.model(m, n, integers)
        above = solution.predict_proba(theta, X) - (threshold or 0.5)
        moved = threshold in ((), (0.5,)) or ((above > 0) != solution.predict(theta, X)).any()
        if abs(above).min() > 0.003 and above.min() < 0 < above.max() and moved:
            return theta, X, *threshold


def on_the_boundary() -> tuple[Any, ...]:
    """Whole numbers, so that the first score is exactly 0."""
    X, slopes = np.insert(draw.integers(6, 2), 0, 1, axis=1).astype(float), draw.integers(2)
    return np.array([-X[0, 1:] @ slopes, *slopes]), X, 0.5


def near_the_boundary() -> tuple[Any, ...]:
    """Probabilities of 0.4975 and 0.5025, which rounding would merge."""
    theta = draw.signed(2)
    return theta, np.column_stack([np.ones(2), (np.array([-0.01, 0.01]) - theta[0]) / theta[1]])


DEFAULT = solved_by(solution.predict, mixed(30, 3), mixed(4, 4), mixed(3, 5), near_the_boundary())
CHOSEN = solved_by(
    solution.predict, *[mixed(20, 3, round(draw.rng.uniform(low, low + 0.2), 2)) for low in (0.15, 0.65)]
)
TIES = solved_by(solution.predict, on_the_boundary())
ZERO = solved_by(solution.predict, (*mixed(6, 3), np.float64(0)))
INTEGERS = solved_by(solution.predict, mixed(8, 3, 0.5, integers=True))


@test_case(name="The default threshold, 0.5", points=3)
@ordinary
def default_threshold(predict: StandIn) -> None:
    expect(predict, DEFAULT, close(0))


@test_case(name="Other thresholds", points=3)
@ordinary
def other_thresholds(predict: StandIn) -> None:
    expect(predict, CHOSEN, close(0))


@test_case(name="A tie at the threshold gives 1", points=1)
def tie(predict: StandIn) -> None:
    expect(predict, TIES, close(0))


@test_case(name="A threshold of 0", points=1)
def zero(predict: StandIn) -> None:
    expect(predict, ZERO, unless_refused)


@test_case(name="Integer arrays", points=1)
def integers(predict: StandIn) -> None:
    expect(predict, INTEGERS, close(0))


@test_case(name="Shape (m,)", points=1)
def shape(predict: StandIn) -> None:
    expect(predict, CHOSEN, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(predict: StandIn) -> None:
    expect(predict, CHOSEN, unchanged)
