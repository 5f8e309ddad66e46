from otter.test_files import test_case

from logreg_lab.checking.expect import SLOPE_TOLERANCE, call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.checking.models import SQUARE, TALL, WHOLE, WIDE
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "regularized_gradient"

EXAMPLES = [
    call(*TALL, 3.0, gives=[-0.0537074, -0.3159593, 1.219853]),
    call(*SQUARE, 0.7, gives=[0.0355627, 1.2044026]),
    call(*WIDE, 10.0, gives=[0.160767, 1.7619081, -2.8064074, 1.4640338]),
]
NO_PENALTY = [call(*TALL, 0.0, gives=[-0.0537074, 0.2840407, 0.739853])]
INTEGERS = [call(*WHOLE, 5, gives=[-0.2022887, 0.4938574, 1.125357])]


@test_case(name="The gradient with its penalty", points=6)
@ordinary
def values(regularized_gradient: StandIn) -> None:
    expect(regularized_gradient, EXAMPLES, close(SLOPE_TOLERANCE))


@test_case(name="lam = 0", points=1)
def no_penalty(regularized_gradient: StandIn) -> None:
    expect(regularized_gradient, NO_PENALTY, close(SLOPE_TOLERANCE))


@test_case(name="Integer arrays", points=1)
def integers(regularized_gradient: StandIn) -> None:
    expect(regularized_gradient, INTEGERS, close(SLOPE_TOLERANCE))


@test_case(name="Shape (n,)", points=1)
def shape(regularized_gradient: StandIn) -> None:
    expect(regularized_gradient, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(regularized_gradient: StandIn) -> None:
    expect(regularized_gradient, EXAMPLES, unchanged)
