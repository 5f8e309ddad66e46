import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw
from logreg_lab.checking.expect import Array, Example, expect, ordinary, unchanged
from logreg_lab.public.gradient_descent import (
    converged,
    flat,
    keeps_the_rate,
    right_history,
    right_theta,
    unless_slow,
)
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "gradient_descent"

draw = Draw(name)


def example(theta: Array, X: Array, y: Array, alpha: float, steps: int) -> Example:
    final, history = solution.gradient_descent(theta, X, y, alpha, steps)
    return Example((theta, X, y, alpha, steps), (final, [solution.cost(theta, X, y), *history]))


def descent(m: int, n: int, steps: int, integers: bool = False) -> Example:
    """Every step lowers the cost clearly, so no accepted early stop ends it, and no guard shifts it much."""
    while True:
        theta, X, y = draw.model(m, n, integers)
        found = example(theta, X, y, round(draw.rng.uniform(0.1, 0.6), 2), steps)
        if (np.diff(found.expected[1]) < -0.002).all() and abs(X @ found.expected[0]).max() < 3:
            return found


def tiny_steps() -> Example:
    """Each step lowers the cost by 3e-5, well above an accepted early stop."""
    theta, X, y = descent(7, 3, 1).arguments[:3]
    return example(theta, X, y, 3e-5 / float(np.sum(solution.gradient(theta, X, y) ** 2)), 6)


def long_run() -> Example:
    """It settles within 20 steps, and not within 3."""
    while True:
        theta, X, _ = draw.model(16, 3)
        y = (draw.rng.random(16) < solution.predict_proba(theta, X)).astype(float)
        found = example(np.zeros(3), X, y, 1.5, 20)
        costs = found.expected[1]
        if (np.diff(costs) <= 0).all() and costs[-2] - costs[-1] < 2e-5 and costs[3] - costs[-1] > 0.002:
            return found


def overshoot() -> Example:
    """The first two steps raise the cost clearly, and no score grows extreme."""
    while True:
        theta, X, y = draw.model(8, 2)
        path = [solution.gradient_descent(theta, X, y, 12.0, steps)[0] for steps in range(4)]
        costs = [solution.cost(place, X, y) for place in path[:3]]
        if (np.diff(costs) > 0.05).all() and abs(X @ np.transpose(path)).max() < 11:
            return Example((theta, X, y, 12.0, 3), path)


def still_falling() -> Example:
    """Every one of many steps lowers the cost by far more than an accepted early stop."""
    while True:
        found = example(*draw.model(7, 3), 0.01, 105)
        if (np.diff(found.expected[1]) < -1e-4).all():
            return found


def excess_cost(theta: Array) -> float:
    with np.errstate(all="ignore"):
        return float(solution.cost(theta, *LONG_RUN[0].arguments[1:3]) - LONG_RUN[0].expected[1][-1])


ONE_STEP = [descent(7, 3, 1), descent(3, 5, 1)]
MORE_STEPS = [descent(4, 4, 2), descent(9, 3, 11)]
NO_STEPS = [descent(6, 4, 0)]
TINY_STEPS = [tiny_steps()]
LONG_RUN = [long_run()]
INTEGERS = [descent(6, 3, 3, integers=True)]
OVERSHOOT = [overshoot()]
STILL_FALLING = [still_falling()]


@test_case(name="One step", points=2)
@ordinary
def one_step(gradient_descent: StandIn) -> None:
    expect(gradient_descent, ONE_STEP, right_theta)


@test_case(name="Two steps", points=2)
@ordinary
def two_steps(gradient_descent: StandIn) -> None:
    expect(gradient_descent, MORE_STEPS[:1], right_theta)


@test_case(name="Many steps", points=1)
@ordinary
def many_steps(gradient_descent: StandIn) -> None:
    expect(gradient_descent, MORE_STEPS[1:], right_theta)


@test_case(name="The cost at each step", points=3)
def history(gradient_descent: StandIn) -> None:
    expect(gradient_descent, ONE_STEP + MORE_STEPS, right_history)


@test_case(name="Zero steps", points=1)
def no_steps(gradient_descent: StandIn) -> None:
    expect(gradient_descent, NO_STEPS, right_theta)
    expect(gradient_descent, NO_STEPS, right_history)


@test_case(name="Runs on to the lowest cost", points=2)
def convergence(gradient_descent: StandIn) -> None:
    expect(gradient_descent, TINY_STEPS, right_theta)
    expect(gradient_descent, LONG_RUN, converged(excess_cost))


@test_case(name="The given rate, even where it is too large", points=1)
def large_rate(gradient_descent: StandIn) -> None:
    expect(gradient_descent, OVERSHOOT, keeps_the_rate)


@test_case(name="Integer arrays", points=1)
def integers(gradient_descent: StandIn) -> None:
    expect(gradient_descent, INTEGERS, right_theta)


@test_case(name="A flat theta and a flat history", points=1)
def shape(gradient_descent: StandIn) -> None:
    expect(gradient_descent, MORE_STEPS, flat)


@test_case(name="Arguments left unchanged", points=1)
def arguments(gradient_descent: StandIn) -> None:
    expect(gradient_descent, MORE_STEPS, unchanged)


# Last, so that slow code has had its time for the other cases.
@test_case(name="Every step of a long run", points=1)
def every_step(gradient_descent: StandIn) -> None:
    expect(gradient_descent, STILL_FALLING, unless_slow)
