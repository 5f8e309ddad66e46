import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import (
    CERTAIN_MISS,
    LOSS_TOLERANCE,
    Array,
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
name = "log_loss"

draw = Draw(name)


def probabilities(m: int) -> Array:
    return draw.rng.uniform(0.05, 0.95, m).round(3)


EXAMPLES = solved_by(solution.log_loss, *[(draw.labels(m), probabilities(m)) for m in (4, 7, 12)])
ONE_CLASS = solved_by(solution.log_loss, (np.zeros(3), probabilities(3)), (np.ones(5), probabilities(5)))
INTEGERS = solved_by(solution.log_loss, (draw.labels(6).astype(int), probabilities(6)))
Y, P = draw.labels(int(draw.rng.integers(5, 10))), probabilities(1)
NEARLY_PERFECT = (np.append(Y, 1), np.append(Y, P))
CERTAIN = [
    call(Y, 1 - Y, gives=(CERTAIN_MISS, np.inf)),
    call(*NEARLY_PERFECT, gives=solution.log_loss(*NEARLY_PERFECT) + np.array([-1, 1]) * LOSS_TOLERANCE),
]


@test_case(name="The mean loss", points=5)
@ordinary
def values(log_loss: StandIn) -> None:
    expect(log_loss, EXAMPLES, close(LOSS_TOLERANCE))


@test_case(name="p exactly 0 or 1", points=2)
def log_of_zero(log_loss: StandIn) -> None:
    expect(log_loss, CERTAIN, between)


@test_case(name="Labels all of one class", points=1)
def one_class(log_loss: StandIn) -> None:
    expect(log_loss, ONE_CLASS, close(LOSS_TOLERANCE))


@test_case(name="Integer arrays", points=1)
def integers(log_loss: StandIn) -> None:
    expect(log_loss, INTEGERS, close(LOSS_TOLERANCE))


@test_case(name="One number", points=1)
def shape(log_loss: StandIn) -> None:
    expect(log_loss, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(log_loss: StandIn) -> None:
    expect(log_loss, EXAMPLES + CERTAIN, unchanged)
