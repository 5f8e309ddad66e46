from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import LOSS_TOLERANCE, close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "regularized_cost"

draw = Draw(name)
EXAMPLES = solved_by(
    solution.regularized_cost, *[(*model, round(draw.rng.uniform(2.5, 9), 2)) for model in draw.models()]
)
NO_PENALTY = solved_by(solution.regularized_cost, (*draw.model(6, 3), 0.0))
INTEGERS = solved_by(solution.regularized_cost, (*draw.model(6, 3, integers=True), 7))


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
