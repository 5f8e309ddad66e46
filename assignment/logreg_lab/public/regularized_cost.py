from otter.test_files import test_case

from logreg_lab.checking.expect import LOSS_TOLERANCE, call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.checking.models import SQUARE, TALL, WHOLE, WIDE
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "regularized_cost"

EXAMPLES = [
    call(*TALL, 3.0, gives=1.269406),
    call(*SQUARE, 0.7, gives=1.71884),
    call(*WIDE, 10.0, gives=2.458391),
]
NO_PENALTY = [call(*TALL, 0.0, gives=0.777406)]
INTEGERS = [call(*WHOLE, 5, gives=0.992141)]


@test_case(name="The cost with its penalty", points=6)
@ordinary
def values(regularized_cost: StandIn) -> None:
    expect(regularized_cost, EXAMPLES, close(LOSS_TOLERANCE))


@test_case(name="lam = 0", points=1)
def no_penalty(regularized_cost: StandIn) -> None:
    expect(regularized_cost, NO_PENALTY, close(LOSS_TOLERANCE))


@test_case(name="Integer arrays", points=1)
def integers(regularized_cost: StandIn) -> None:
    expect(regularized_cost, INTEGERS, close(LOSS_TOLERANCE))


@test_case(name="One number", points=1)
def shape(regularized_cost: StandIn) -> None:
    expect(regularized_cost, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(regularized_cost: StandIn) -> None:
    expect(regularized_cost, EXAMPLES, unchanged)
