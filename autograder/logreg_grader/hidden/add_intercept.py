import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "add_intercept"

draw = Draw(name)
EXAMPLES = solved_by(solution.add_intercept, *[(draw.signed(m, n),) for m, n in [(7, 3), (5, 1), (3, 5)]])
ALREADY_ONES = solved_by(solution.add_intercept, (np.insert(draw.signed(3, 4), 0, 1, axis=1),))
INTEGERS = solved_by(solution.add_intercept, (draw.integers(4, 4),))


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
