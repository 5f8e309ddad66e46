from collections.abc import Callable
from dataclasses import replace

import numpy as np
from otter.test_files import test_case

from logreg_lab.checking.expect import (
    LOSS_TOLERANCE,
    SLOPE_TOLERANCE,
    Array,
    Example,
    Fault,
    Judge,
    call,
    close,
    expect,
    numbers,
    ordinary,
    same_shape,
    unchanged,
    wrong,
)
from logreg_lab.checking.models import SQUARE, TALL, TUMOUR_DESCENT, WHOLE, WIDE
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "gradient_descent"

# Each example gives theta, and the costs from the start to the last step.
ONE_STEP = [
    call(*TALL, 0.5, 1, gives=([0.526854, -1.14202, 0.430074], [0.77741, 0.50354])),
    call(*WIDE, 0.3, 1, gives=([0.25177, 0.671428, -0.958078, 0.36079], [0.24172, 0.20411])),
]
TWELVE_STEPS = [1.46684, 1.28808, 1.13393, 1.00357, 0.89447, 0.80334, 0.72683]
TWELVE_STEPS += [0.66202, 0.60657, 0.55863, 0.51681, 0.48002, 0.44744]
MORE_STEPS = [
    call(*TALL, 0.5, 2, gives=([0.571443, -1.236142, 0.159692], [0.77741, 0.50354, 0.35903])),
    call(*SQUARE, 0.3, 12, gives=([-0.179659, -0.653727], TWELVE_STEPS)),
]
NO_STEPS = [call(*TALL, 0.5, 0, gives=([0.5, -1.0, 0.8], [0.77741]))]
TINY_STEPS = [
    call(
        *TALL,
        5e-05,
        6,
        gives=(
            [0.500016, -1.000085, 0.799778],
            [0.77741, 0.77737, 0.77734, 0.77731, 0.77728, 0.77725, 0.77722],
        ),
    )
]
# This one gives theta at the start and after each step.
ZIGZAG = [[0.3, 0.2], [-0.6415, 0.7105], [0.5333, -1.8297], [0.4137, 9.1263]]
OVERSHOOT = [call([0.3, 0.2], [[1, 2.0], [1, -1], [1, 1.5], [1, -2]], [1.0, 1, 0, 0], 12.0, 3, gives=ZIGZAG)]
INTEGERS = [
    call(*WHOLE, 0.4, 3, gives=([-0.288814, 1.019368, -0.340329], [0.62964, 0.38171, 0.26667, 0.20257]))
]
STILL_FALLING = [call(*TALL, 0.01, 105, gives=[[0.584886, -1.214606, 0.20477]])]  # only theta

LONG_RUN = [call(*TUMOUR_DESCENT)]
BEST_THETA = np.array([0.0492, 2.4769, 1.3078])
CURVATURE = np.array([[0.1047, -0.0293, 0.0045], [-0.0293, 0.0397, -0.0011], [0.0045, -0.0011, 0.0307]])


def excess_cost(theta: Array) -> float:
    """Near its lowest point the cost is a bowl of known curvature."""
    return float((theta - BEST_THETA) @ CURVATURE @ (theta - BEST_THETA) / 2)


def on_pair(judge: Callable[[Example, Outcome, Outcome], Fault | None]) -> Judge:
    """Hands a judge the theta and the history as two outcomes."""

    def unpacking(example: Example, outcome: Outcome) -> Fault | None:
        if not isinstance(outcome.value, list) or len(outcome.value) != 2:
            return wrong("a pair, (theta, history)", outcome)
        return judge(example, Outcome(outcome.value[0]), Outcome(outcome.value[1]))

    return unpacking


def about(part: str, fault: Fault | None) -> Fault | None:
    return fault and replace(fault, expected=f"{part} {fault.expected}", actual=f"{part} {fault.actual}")


def theta_within(tolerance: float) -> Judge:
    @on_pair
    def judge(example: Example, theta: Outcome, _: Outcome) -> Fault | None:
        return about("theta", close(tolerance)(Example((), example.expected[0]), theta))

    return judge


right_theta = theta_within(SLOPE_TOLERANCE)


@on_pair
def right_history(example: Example, _: Outcome, history: Outcome) -> Fault | None:
    """After each step, before each step, or both."""
    costs = example.expected[1]
    judge = close(LOSS_TOLERANCE)
    fault = judge(Example((), costs[1:]), history)
    if fault and all(judge(Example((), kept), history) for kept in (costs[:-1], costs)):
        return about("history", fault)
    return None


def keeps_the_rate(example: Example, outcome: Outcome) -> Fault | None:
    """The cost rises here. Giving up at any step is fine, but a step of another size is not."""
    faults = [theta_within(0.01)(Example((), [theta]), outcome) for theta in example.expected]
    return None if outcome.error or not all(faults) else faults[-1]


def unless_slow(example: Example, outcome: Outcome) -> Fault | None:
    """Right code that draws or waits at each step may run out of time here, and loses nothing."""
    if outcome.error and outcome.error.kind == "Timeout":
        return None
    return theta_within(0.001)(example, outcome)


@on_pair
def flat(example: Example, theta: Outcome, history: Outcome) -> Fault | None:
    costs = numbers(history.value)
    return about("theta", same_shape(Example((), example.expected[0]), theta)) or about(
        "history", same_shape(Example((), None if costs is None else costs.ravel()), history)
    )


def converged(excess: Callable[[Array], float]) -> Judge:
    @on_pair
    def judge(example: Example, theta: Outcome, _: Outcome) -> Fault | None:
        values = numbers(theta.value)
        if values is not None and values.size == example.arguments[0].size and excess(values.ravel()) <= 1e-3:
            return None
        return wrong("a theta whose cost is within 0.001 of the lowest", theta, "not converged")

    return judge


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
