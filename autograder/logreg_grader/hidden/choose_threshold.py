from typing import Any

import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import Array, expect, ordinary, same_shape, unchanged
from logreg_lab.public.choose_threshold import cheapest
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "choose_threshold"

draw = Draw(name)


def totals(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> Array:
    labels = p >= thresholds[:, None]
    return np.asarray(cost_fp * (labels > y).sum(axis=1) + cost_fn * (labels < y).sum(axis=1))


def problem(best: int, cost_fp: float, cost_fn: float, on_grid: bool = False) -> tuple[Any, ...]:
    """Candidate number `best` is the one cheapest, and is not free. On the grid, only if a tie predicts 1."""
    while True:
        thresholds = (np.linspace(0.2, 0.8, 5) + draw.rng.uniform(-0.05, 0.05, 5)).round(3)
        p = draw.rng.choice(thresholds, 15) if on_grid else draw.rng.uniform(0.02, 0.98, 15).round(3) + 0.0005
        y = (draw.rng.random(15) < p).astype(float)
        costs, strict = (totals(y, p, thresholds + nudge, cost_fp, cost_fn) for nudge in (0, 1e-9))
        alone = np.flatnonzero(costs < costs.min() + 1e-6).tolist() == [best]
        if (
            alone
            and costs.min() > 0
            and 0 < y.sum() < 15
            and (not on_grid or strict[best] > strict.min() + 1e-6)
        ):
            return y, p, thresholds, cost_fp, cost_fn


def shuffled(y: Array, p: Array, thresholds: Array, *costs: float) -> tuple[Any, ...]:
    return y, p, thresholds[[3, 0, 4, 1, 2]], *costs


def whole(y: Array, *others: Any) -> tuple[Any, ...]:
    return y.astype(int), *others


EXAMPLES = solved_by(
    solution.choose_threshold,
    problem(0, 1.0, 7.0),
    problem(1, 2.0, 7.0),
    problem(2, 3.0, 2.0),
    problem(3, 4.0, 1.0),
    problem(4, 8.0, 1.0),
)
ODD_COSTS = solved_by(solution.choose_threshold, problem(3, 0.07, 0.02), problem(1, 20000.0, 30000.0))
UNSORTED = solved_by(
    solution.choose_threshold, shuffled(*problem(1, 1.0, 3.0)), shuffled(*problem(4, 5.0, 1.0))
)
AT_THE_THRESHOLD = solved_by(
    solution.choose_threshold, problem(1, 1.0, 2.0, on_grid=True), problem(3, 2.0, 1.0, on_grid=True)
)
INTEGERS = solved_by(solution.choose_threshold, whole(*problem(1, 1, 3)), whole(*problem(3, 3, 1)))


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
