import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import Array, expect, ordinary, same_shape, unchanged
from logreg_lab.public.polynomial_features import ones_first, same_columns
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "polynomial_features"

draw = Draw(name)


def pairs(m: int, degree: int) -> tuple[Array, Array, int]:
    x1, x2 = draw.signed(2, m)
    x1[-1] = 0
    return x1, x2, degree


EXAMPLES = solved_by(
    solution.polynomial_features, pairs(4, 2), pairs(7, 4), pairs(5, int(draw.rng.integers(5, 7)))
)
DEGREE_ONE = solved_by(solution.polynomial_features, pairs(5, 1))
INTEGERS = solved_by(
    solution.polynomial_features, (np.append(draw.integers(4), 2), np.append(draw.integers(4), 3), 3)
)
EQUAL_TERMS = solved_by(solution.polynomial_features, (np.array([1.0, 0, 0, 1]), draw.signed(4), 2))


@test_case(name="Every term once, in any order", points=5)
@ordinary
def values(polynomial_features: StandIn) -> None:
    expect(polynomial_features, EXAMPLES, same_columns)


@test_case(name="Degree 1", points=1)
def degree_one(polynomial_features: StandIn) -> None:
    expect(polynomial_features, DEGREE_ONE, same_columns)


@test_case(name="Every term, even where two are equal", points=1)
def equal_terms(polynomial_features: StandIn) -> None:
    expect(polynomial_features, EQUAL_TERMS, same_columns)


@test_case(name="The ones come first", points=1)
def order(polynomial_features: StandIn) -> None:
    expect(polynomial_features, EXAMPLES, ones_first)


@test_case(name="Integer arrays", points=1)
def integers(polynomial_features: StandIn) -> None:
    expect(polynomial_features, INTEGERS, same_columns)


@test_case(name="Shape (m, k)", points=1)
def shape(polynomial_features: StandIn) -> None:
    expect(polynomial_features, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(polynomial_features: StandIn) -> None:
    expect(polynomial_features, EXAMPLES, unchanged)
