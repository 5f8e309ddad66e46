from otter.test_files import test_case

from logreg_lab.checking.expect import call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "add_intercept"

EXAMPLES = [
    call([[2.5, -1.0], [0.5, 3.0], [4.0, 7.5]], gives=[[1.0, 2.5, -1.0], [1.0, 0.5, 3.0], [1.0, 4.0, 7.5]]),
    call([[0.2], [-0.4], [0.7], [1.5]], gives=[[1.0, 0.2], [1.0, -0.4], [1.0, 0.7], [1.0, 1.5]]),
    call([[3.5, 2.5, 3.0], [1.5, -5.5, 6.0]], gives=[[1.0, 3.5, 2.5, 3.0], [1.0, 1.5, -5.5, 6.0]]),
]
ALREADY_ONES = [call([[1.0, 2.5], [1.0, -5.5]], gives=[[1.0, 1.0, 2.5], [1.0, 1.0, -5.5]])]
INTEGERS = [call([[2, 3], [4, 5]], gives=[[1.0, 2.0, 3.0], [1.0, 4.0, 5.0]])]


@test_case(name="Ones first, then X", points=5)
@ordinary
def values(add_intercept: StandIn) -> None:
    expect(add_intercept, EXAMPLES, close(1e-9))


@test_case(name="A first feature that happens to be all ones", points=1)
def already_ones(add_intercept: StandIn) -> None:
    expect(add_intercept, ALREADY_ONES, close(1e-9))


@test_case(name="Integer arrays", points=1)
def integers(add_intercept: StandIn) -> None:
    expect(add_intercept, INTEGERS, close(1e-9))


@test_case(name="The right shape", points=1)
def shape(add_intercept: StandIn) -> None:
    expect(add_intercept, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(add_intercept: StandIn) -> None:
    expect(add_intercept, EXAMPLES, unchanged)
