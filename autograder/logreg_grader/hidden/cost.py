import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import (
    CERTAIN_MISS,
    LOSS_TOLERANCE,
    between,
    call,
    close,
    expect,
    ordinary,
    same_shape,
    unchanged,
)
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "cost"

draw = Draw(name)
EXAMPLES = solved_by(solution.cost, *draw.models())
INTEGERS = solved_by(solution.cost, draw.model(6, 3, integers=True))
THETA = np.array([draw.signed(1)[0], 400])
X = np.column_stack([np.ones(4), draw.rng.uniform([0.2, 2, -2.4, -1], [1, 2.4, -2, -0.2]).round(2)])
Y = np.array([1.0, 1.0, 0.0, 0.0])
SATURATED = [
    call(THETA, X, 1 - Y, gives=(CERTAIN_MISS, np.inf)),
    call(THETA, X, Y, gives=(-LOSS_TOLERANCE, LOSS_TOLERANCE)),
]


@test_case(name="The mean loss of the model", points=5)
@ordinary
def values(cost: StandIn) -> None:
    expect(cost, EXAMPLES, close(LOSS_TOLERANCE))


@test_case(name="Finite where the sigmoid saturates", points=2)
def saturated(cost: StandIn) -> None:
    expect(cost, SATURATED, between)


@test_case(name="Integer arrays", points=1)
def integers(cost: StandIn) -> None:
    expect(cost, INTEGERS, close(LOSS_TOLERANCE))


@test_case(name="One number", points=1)
def shape(cost: StandIn) -> None:
    expect(cost, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(cost: StandIn) -> None:
    expect(cost, EXAMPLES, unchanged)
