from otter.test_files import test_case

from logreg_lab.checking.expect import SLOPE_TOLERANCE, call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.checking.models import SQUARE, TALL, WHOLE, WIDE
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "gradient"

EXAMPLES = [
    call(*TALL, gives=[-0.0537074, 0.2840407, 0.739853]),
    call(*SQUARE, gives=[0.0355627, 0.7844026]),
    call(*WIDE, gives=[0.160767, -0.2380919, 0.1935926, 0.1307005]),
]
UNSCALED = [call([0.5, -0.02], [[1, 60.0], [1, 15.0], [1, -40.0]], [1.0, 0.0, 0.0], gives=[0.2225, -21.0924])]
INTEGERS = [call(*WHOLE, gives=[-0.2022887, -0.3811426, 0.750357])]


@test_case(name="The gradient of the mean", points=7)
@ordinary
def values(gradient: StandIn) -> None:
    expect(gradient, EXAMPLES, close(SLOPE_TOLERANCE))


@test_case(name="Large features", points=1)
def unscaled(gradient: StandIn) -> None:
    expect(gradient, UNSCALED, close(0.01))


@test_case(name="Integer arrays", points=1)
def integers(gradient: StandIn) -> None:
    expect(gradient, INTEGERS, close(SLOPE_TOLERANCE))


@test_case(name="Shape (n,)", points=1)
def shape(gradient: StandIn) -> None:
    expect(gradient, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(gradient: StandIn) -> None:
    expect(gradient, EXAMPLES, unchanged)
