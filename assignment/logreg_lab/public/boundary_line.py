from otter.test_files import test_case

from logreg_lab.checking.expect import call, close, expect, ordinary, raises, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "boundary_line"

NUMBERS = [
    call([1.0, -3.0, 2.0], 2.5, gives=3.25),
    call([-3.0, 1.0, 1.0], 1, gives=2.0),
    call([2.0, 0.5, -4.0], -1.0, gives=0.375),
]
ARRAYS = [
    call([1.0, -3.0, 2.0], [-1.0, 0.0, 0.5, 2.0], gives=[-2.0, -0.5, 0.25, 2.5]),
    call([2.0, 0.5, -4.0], [3.0, -2.0], gives=[0.875, 0.25]),
]
FLAT_AND_STEEP = [
    call([3.0, 0.0, 2.0], [1.0, 5.0], gives=[-1.5, -1.5]),
    call([0.0, 2.0, 0.0005], [1.0, -2.0], gives=[-4000.0, 8000.0]),
]
TINY = [call([2e-5, -6e-5, 2e-5], [1.0, -2.0], gives=[2.0, -7.0])]
VERTICAL = [call([1.0, 2.0, 0.0], [1.0, 2.0]), call([-3.0, 1.0, 0.0], 3.0)]
INTEGERS = [call([0.5, 1.5, -0.8], [-1, 0, 2], gives=[-1.25, 0.625, 4.375])]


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
