from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import SLOPE_TOLERANCE, close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "gradient"

draw = Draw(name)
EXAMPLES = solved_by(solution.gradient, *draw.models())
THETA, X, Y = draw.model(5, 3)
UNSCALED = solved_by(solution.gradient, (THETA / [1, 60, 60], X * [1, 60, 60], Y))
INTEGERS = solved_by(solution.gradient, draw.model(6, 3, integers=True))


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
