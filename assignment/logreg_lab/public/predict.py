import numpy as np
from otter.test_files import test_case

from logreg_lab.checking.expect import Example, Fault, call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.checking.models import SQUARE, TALL, WHOLE, WIDE
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "predict"

SPREAD = ([0.4, -1.0], [[1, x] for x in (0.1, 2.6, -0.2, 0.41, -2.0, 1.0, 0.39, -0.6, 1.5, 0.7, -1.2, 0.0)])
DEFAULT = [
    call(*SPREAD, gives=[1, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1]),
    call(*WIDE[:2], gives=[0, 1, 0]),
    call(*SQUARE[:2], gives=[1, 0]),
]
CHOSEN = [
    call(*SPREAD, 0.7, gives=[0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0]),
    call(*SPREAD, 0.3, gives=[1, 0, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1]),
    call(*TALL[:2], 0.6, gives=[0, 1, 0, 1, 1]),
]
TIES = [call([-3.0, 1.0, 1.0], [[1, 1.0, 2.0], [1, 0.5, 0.5], [1, 3.0, 2.0]], 0.5, gives=[1, 0, 1])]
ZERO = [call(*TALL[:2], np.float64(0), gives=[1, 1, 1, 1, 1])]
INTEGERS = [call(*WHOLE[:2], 0.5, gives=[1, 0, 1, 0])]


def unless_refused(example: Example, outcome: Outcome) -> Fault | None:
    """Code that takes the threshold's logarithm, or checks its range, may refuse 0."""
    return None if outcome.error else close(0)(example, outcome)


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
