import numpy as np
from otter.test_files import test_case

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
from logreg_lab.checking.models import SQUARE, TALL, WHOLE, WIDE
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "cost"

EXAMPLES = [
    call(*TALL, gives=0.777406),
    call(*SQUARE, gives=1.46684),
    call(*WIDE, gives=0.241724),
]
INTEGERS = [call(*WHOLE, gives=0.629641)]
SATURATED = [
    call([0.0, 500.0], [[1, -2.0], [1, -1.0]], [1.0, 1.0], gives=(CERTAIN_MISS, np.inf)),
    call([0.0, 500.0], [[1, 2.0], [1, 0.1]], [0.0, 0.0], gives=(CERTAIN_MISS, np.inf)),
    call([0.0, 500.0], [[1, 2.0], [1, 0.1]], [1.0, 1.0], gives=(-LOSS_TOLERANCE, LOSS_TOLERANCE)),
    call([0.0, 500.0], [[1, -2.0], [1, -1.0]], [0.0, 0.0], gives=(-LOSS_TOLERANCE, LOSS_TOLERANCE)),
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
