from dataclasses import replace

import numpy as np
from otter.test_files import test_case

from logreg_lab.checking.expect import Example, Fault, call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "sigmoid"

EXACT = close(1.5e-9)  # lets z be clipped at 30, but not at 20
NUMBERS = [
    call(2.0, gives=0.880797078),
    call(0, gives=0.5),
    call(-1.5, gives=0.1824255238),
]
ARRAYS = [
    call([-7.0, -0.5, 0.0, 1.0, 3.0], gives=[0.0009110512, 0.3775406688, 0.5, 0.7310585786, 0.9525741268]),
    call([2.0, -1.5], gives=[0.880797078, 0.1824255238]),
    call(
        [[0.5, -2.0, 4.0], [-1.0, 6.0, 0.25]],
        gives=[[0.6224593312, 0.119202922, 0.98201379], [0.2689414214, 0.9975273768, 0.5621765009]],
    ),
    call([[[1.5], [-3.0]]], gives=[[[0.8175744762], [0.0474258732]]]),
]
INTEGERS = [call([-2, 0, 3], gives=[0.119202922, 0.5, 0.9525741268])]
EXTREMES = [
    call([-1000.0, -100.0, -18.0], gives=[0, 0, 1.523e-8]),
    call([18.0, 100.0, 1000.0], gives=[1, 1, 1]),
    call(np.float64(-1000), gives=0),
    call(np.float64(1000), gives=1),
]


def at_the_limits(example: Example, outcome: Outcome) -> Fault | None:
    """Clipping too early is one mistake, wherever the clip is."""
    fault = EXACT(example, outcome)
    if (
        fault
        and fault.values
        and fault.values[0].shape == fault.values[1].shape
        and np.allclose(*fault.values, atol=0.01)
    ):
        return replace(fault, signature="falls short")
    return fault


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
