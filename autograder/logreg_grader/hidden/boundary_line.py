from typing import Any

import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import call, close, expect, ordinary, raises, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "boundary_line"

draw = Draw(name)


def theta(*scale: float) -> Any:
    return draw.signed(3) * np.array(scale or 1)


NUMBERS = solved_by(solution.boundary_line, *[(theta(), x1) for x1 in draw.signed(3, high=5).tolist()])
ARRAYS = solved_by(solution.boundary_line, (abs(theta()), draw.signed(6)), (-abs(theta()), draw.signed(3)))
FLAT_AND_STEEP = solved_by(
    solution.boundary_line, (theta(1, 0, 1), draw.signed(3)), (theta(0, 1, 0.002), draw.signed(3))
)
TINY = solved_by(solution.boundary_line, (np.append(draw.signed(2), 1) * 3e-5, draw.signed(3)))
VERTICAL = [call(theta(1, 1, 0), draw.signed(4)), call(theta(1, 1, 0), 1.5)]
INTEGERS = solved_by(solution.boundary_line, (theta(), draw.integers(5)))


@test_case(name="A single x1", points=2)
@ordinary
def single_numbers(boundary_line: StandIn) -> None:
    expect(boundary_line, NUMBERS, close(1e-6))


@test_case(name="An array of x1", points=3)
@ordinary
def arrays(boundary_line: StandIn) -> None:
    expect(boundary_line, ARRAYS, close(1e-6))


@test_case(name="Flat and steep boundaries", points=1)
def flat_and_steep(boundary_line: StandIn) -> None:
    expect(boundary_line, FLAT_AND_STEEP, close(1e-6))
    expect(boundary_line, TINY, close(0.01))


@test_case(name="ValueError for a vertical boundary", points=2)
def vertical(boundary_line: StandIn) -> None:
    expect(boundary_line, VERTICAL, raises(ValueError))


@test_case(name="Integer arrays", points=1)
def integers(boundary_line: StandIn) -> None:
    expect(boundary_line, INTEGERS, close(1e-6))


@test_case(name="The same shape as x1", points=1)
def shape(boundary_line: StandIn) -> None:
    expect(boundary_line, NUMBERS + ARRAYS, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(boundary_line: StandIn) -> None:
    expect(boundary_line, NUMBERS + ARRAYS, unchanged)
