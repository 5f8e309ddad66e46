from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import SLOPE_TOLERANCE, close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "regularized_gradient"

draw = Draw(name)
EXAMPLES = solved_by(
    solution.regularized_gradient, *[(*model, round(draw.rng.uniform(2.5, 9), 2)) for model in draw.models()]
)
NO_PENALTY = solved_by(solution.regularized_gradient, (*draw.model(6, 3), 0.0))
INTEGERS = solved_by(solution.regularized_gradient, (*draw.model(6, 3, integers=True), 7))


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
