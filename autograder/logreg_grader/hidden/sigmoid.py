import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import expect, ordinary, same_shape, unchanged
from logreg_lab.public.sigmoid import EXACT, at_the_limits
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "sigmoid"

draw = Draw(name)
NUMBERS = solved_by(solution.sigmoid, (0.0,), *[(z,) for z in draw.signed(2, high=5).tolist()])
ARRAYS = solved_by(
    solution.sigmoid, *[(draw.signed(*shape, high=6),) for shape in [(7,), (2,), (3, 4), (2, 3, 2)]]
)
INTEGERS = solved_by(solution.sigmoid, (draw.integers(5),))
FAR = draw.rng.uniform([30, 100, 750], [40, 700, 1000]).round()
EXTREMES = solved_by(solution.sigmoid, (np.concatenate([FAR, -FAR]),), (FAR[2],), (-FAR[2],))


@test_case(name="Single numbers, and 0.5 at 0", points=2)
@ordinary
def single_numbers(sigmoid: StandIn) -> None:
    expect(sigmoid, NUMBERS, EXACT)


@test_case(name="Flat arrays", points=2)
@ordinary
def flat_arrays(sigmoid: StandIn) -> None:
    expect(sigmoid, ARRAYS[:2], EXACT)


@test_case(name="Arrays with rows and columns", points=1)
def any_shape(sigmoid: StandIn) -> None:
    expect(sigmoid, ARRAYS[2:], EXACT)


@test_case(name="Far out, to ±1000", points=2)
def extremes(sigmoid: StandIn) -> None:
    expect(sigmoid, EXTREMES, at_the_limits)


@test_case(name="Integer arrays", points=1)
def integers(sigmoid: StandIn) -> None:
    expect(sigmoid, INTEGERS, EXACT)


@test_case(name="The same shape as z", points=1)
def shape(sigmoid: StandIn) -> None:
    expect(sigmoid, NUMBERS + ARRAYS, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(sigmoid: StandIn) -> None:
    expect(sigmoid, ARRAYS + EXTREMES, unchanged)
