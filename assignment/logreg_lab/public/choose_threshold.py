from dataclasses import replace

from otter.test_files import test_case

from logreg_lab.checking.expect import Example, Fault, call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "choose_threshold"

Y = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0]
P = [0.42, 0.5, 0.25, 0.55, 0.75, 0.2, 0.95, 0.7, 0.05, 0.8, 0.9, 0.6]
CANDIDATES = [0.15, 0.35, 0.45, 0.65, 0.85]
SHUFFLED = [0.65, 0.15, 0.85, 0.35, 0.45]
EXAMPLES = [
    call(Y, P, CANDIDATES, 1.0, 3.0, gives=0.65),
    call(Y, P, CANDIDATES, 3.0, 1.0, gives=0.85),
    call(Y, P, CANDIDATES, 1.0, 9.0, gives=0.15),
    call(Y, P, CANDIDATES, 9.0, 1.0, gives=0.85),
    call(Y, P, CANDIDATES, 2.0, 3.0, gives=0.65),
    call(
        [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0],
        [0.1, 0.25, 0.3, 0.35, 0.5, 0.55, 0.9],
        [0.213, 0.417, 0.621, 0.825],
        2.0,
        1.0,
        gives=0.417,
    ),
    call([0.0, 1.0, 0.0, 1.0], [0.2, 0.6, 0.3, 0.8], [0.1, 0.25, 0.4, 0.7], 1.0, 1.0, gives=0.4),
]
ODD_COSTS = [
    call(Y, P, CANDIDATES, 0.09, 0.02, gives=0.85),
    call(Y, P, CANDIDATES, 20000.0, 30000.0, gives=0.65),
]
UNSORTED = [
    call(Y, P, SHUFFLED, 1.0, 9.0, gives=0.15),
    call(Y, P, SHUFFLED, 3.0, 1.0, gives=0.85),
]
AT_THE_THRESHOLD = [
    call([0.0, 1.0, 1.0, 0.0], [0.25, 0.5, 0.75, 0.1], [0.25, 0.5, 0.75], 1.0, 2.0, gives=0.5),
    call([0.0, 1.0, 1.0, 0.0], [0.25, 0.5, 0.75, 0.1], [0.25, 0.5, 0.75], 2.0, 1.0, gives=0.5),
]
INTEGERS = [
    call([0, 1, 0, 1, 1], [0.2, 0.3, 0.5, 0.7, 0.9], [0.25, 0.4, 0.6], 3, 1, gives=0.6),
    call([0, 1, 0, 1, 1], [0.2, 0.3, 0.5, 0.7, 0.9], [0.25, 0.4, 0.6], 1, 3, gives=0.25),
]


def cheapest(example: Example, outcome: Outcome) -> Fault | None:
    """No example has two cheapest candidates, so any way of breaking a tie passes."""
    fault = close(1e-9)(example, outcome)
    return fault and replace(fault, aspect="choice")


@test_case(name="The candidate that costs least", points=5)
@ordinary
def values(choose_threshold: StandIn) -> None:
    expect(choose_threshold, EXAMPLES, cheapest)


@test_case(name="Very small and very large costs", points=1)
def any_costs(choose_threshold: StandIn) -> None:
    expect(choose_threshold, ODD_COSTS, cheapest)


@test_case(name="Candidates in any order", points=1)
def unsorted(choose_threshold: StandIn) -> None:
    expect(choose_threshold, UNSORTED, cheapest)


@test_case(name="p at the threshold predicts 1", points=1)
def tie(choose_threshold: StandIn) -> None:
    expect(choose_threshold, AT_THE_THRESHOLD, cheapest)


@test_case(name="Integer arrays", points=1)
def integers(choose_threshold: StandIn) -> None:
    expect(choose_threshold, INTEGERS, cheapest)


@test_case(name="One number", points=1)
def shape(choose_threshold: StandIn) -> None:
    expect(choose_threshold, EXAMPLES, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(choose_threshold: StandIn) -> None:
    expect(choose_threshold, EXAMPLES + UNSORTED, unchanged)
