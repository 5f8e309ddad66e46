import numpy as np
from otter.test_files import test_case

from logreg_lab.checking.expect import (
    Array,
    Example,
    Fault,
    call,
    expect,
    numbers,
    ordinary,
    same_shape,
    unchanged,
    wrong,
)
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn
from logreg_lab.text import show

OK_FORMAT = False
name = "polynomial_features"

DEGREE_SIX = [
    [1.0, 3, 9, 27, 81, 243, 729, 2, 6, 18, 54, 162, 486, 4, 12, 36, 108, 324]
    + [8, 24, 72, 216, 16, 48, 144, 32, 96, 64],
    [1.0, -1, 1, -1, 1, -1, 1, 0.5, -0.5, 0.5, -0.5, 0.5, -0.5, 0.25, -0.25, 0.25, -0.25, 0.25]
    + [0.125, -0.125, 0.125, -0.125, 0.0625, -0.0625, 0.0625, 0.03125, -0.03125, 0.015625],
]
EXAMPLES = [
    call(
        [2.0, -1.5],
        [3.0, 0.5],
        2,
        gives=[[1.0, 3.0, 9.0, 2.0, 6.0, 4.0], [1.0, 0.5, 0.25, -1.5, -0.75, 2.25]],
    ),
    call(
        [2.0, 0.0, -1.0],
        [5.0, 1.5, -2.0],
        3,
        gives=[
            [1.0, 5.0, 25.0, 125.0, 2.0, 10.0, 50.0, 4.0, 20.0, 8.0],
            [1.0, 1.5, 2.25, 3.375, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [1.0, -2.0, 4.0, -8.0, -1.0, 2.0, -4.0, 1.0, -2.0, -1.0],
        ],
    ),
    call([2.0, 0.5], [3.0, -1.0], 6, gives=DEGREE_SIX),
]
DEGREE_ONE = [call([2.0, -1.5], [3.0, 0.5], 1, gives=[[1.0, 3.0, 2.0], [1.0, 0.5, -1.5]])]
EQUAL_TERMS = [call([0.0, 1.0], [3.0, -2.0], 2, gives=[[1.0, 3, 9, 0, 0, 0], [1.0, -2, 4, 1, -2, 1]])]
INTEGERS = [call([2, -1], [3, 4], 2, gives=[[1, 3, 9, 2, 6, 4], [1, 4, 16, -1, -4, 1]])]


def columns(example: Example, outcome: Outcome) -> Array | None:
    """One row for each column of the result, even where it is transposed or flattened."""
    values, m = numbers(outcome.value), len(example.expected)
    if values is None or not values.size or values.size % m:
        return None
    in_rows = values.shape[1:] == (m,) != values.shape[:1] or (values.ndim == 1 and (values[:m] == 1).all())
    return values.reshape(-1, m) if in_rows else values.reshape(m, -1).T


def same_columns(example: Example, outcome: Outcome) -> Fault | None:
    expected, actual = np.transpose(example.expected)[:, None], columns(example, outcome)
    if actual is not None and len(actual) == len(expected):
        matches = (abs(actual - expected) <= 1e-9 + 1e-6 * abs(expected)).all(axis=2)
        if matches.any(axis=1).all():
            return None
    wanted = f"{len(expected)} columns, such as {show(example.expected)}"
    if actual is None:
        return wrong(wanted, outcome)
    in_any_order = np.sort(actual[:, 0] + 0.1 * actual[:, 1])
    return Fault(wanted, f"{len(actual)} columns: {show(outcome.value)}", in_any_order, 1e-6)


def ones_first(example: Example, outcome: Outcome) -> Fault | None:
    actual = columns(example, outcome)
    return (
        None if actual is None or (actual[0] == 1).all() else wrong("ones in column 0", outcome, "not first")
    )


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
