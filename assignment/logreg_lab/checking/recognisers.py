"""General recognisers, for mistakes that the catalogue does not hold. Each says only what it has seen."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logreg_lab.checking.accidents import misuse
from logreg_lab.checking.expect import Array, Mismatch, numbers
from logreg_lab.checking.recorded import Hint
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn
from logreg_lab.text import listed, show


def no_return(failure: Mismatch) -> Hint | None:
    outcome = failure.first.outcome
    if (
        failure.function.question.draws
        or outcome.error
        or any(t.outcome.value is not None for t in failure.trials)
    ):
        return None
    if failure.fault.signature != "returned NoneType" or failure.fault.expected.endswith("Error"):
        return None
    return Hint(
        "general.no_return",
        "It returns None. End it with `return` and the result: printing is not returning.",
    )


def recognise(failure: Mismatch) -> Hint | None:
    if error := failure.first.outcome.error:
        return misuse(error)
    return next(_hints(failure), None)


def _hints(failure: Mismatch) -> Iterator[Hint]:
    function, fault = failure.function, failure.fault
    if fault.aspect == "shape":
        yield Hint(
            "general.wrong_shape",
            f"The values are fine, but it gives {fault.actual} in place of {fault.expected}.",
        )
    if fault.aspect == "unchanged":
        names = [
            name
            for at, name in enumerate(function.question.parameter_names)
            if at in failure.first.outcome.changed
        ]
        yield Hint(
            "general.changed_argument",
            f"It changes the caller's {listed(names or ['array'])}. `-=`, `*=` and `a[i] = …` write into the "
            "array that you were given, and `b = a` makes no copy.",
        )
    if function.question.draws:
        return
    again = function.afresh(failure.first.example.arguments)
    if not _same(again, failure.first.outcome):
        yield Hint(
            "general.keeps_state",
            "The same call gave two different results. Something outlives a call, such as a list made "
            "outside the function or a default like `history=[]`, or it uses random numbers or `np.empty`.",
        )
    if fault.aspect == "values":
        yield from _from_values(failure)
    if fault.aspect in ("values", "choice"):
        yield from _ignored_arguments(failure)
        yield from _slope_disagrees(failure)


def _from_values(failure: Mismatch) -> Iterator[Hint]:
    pairs = [trial.fault.values for trial in failure.trials if trial.fault and trial.fault.values]
    expected, actual = pairs[0]
    if expected.size != actual.size:
        wanted = f"shape {expected.shape}" if expected.ndim else "one number"
        got = f"shape {actual.shape}" if actual.ndim else "one number"
        yield Hint(
            "general.wrong_size",
            f"It should give {wanted} here, but gives {got}. Print each step's `.shape`.",
        )
    if not np.isfinite(actual).all():
        yield Hint(
            "general.not_finite",
            "The result holds NaN or inf. Look for 0/0, inf/inf, or the log of 0 or less.",
        )
    # A pattern is claimed only if it holds on every example, and on more numbers than it could fit by chance.
    if len(pairs) < len(failure.trials) or any(one.size != other.size for one, other in pairs):
        return
    expected, actual = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    if len(np.unique(expected)) < 3 or not np.isfinite(actual).all():
        return

    def fits(guess: Array) -> bool:
        return bool(np.allclose(actual, guess, rtol=1e-3, atol=failure.fault.tolerance))

    sizes = [
        max((len(one) for one in trial.example.arguments[1:] if np.ndim(one)), default=1)
        for trial in failure.trials
    ]
    m = np.repeat(sizes, [pair[0].size for pair in pairs])
    factor, offset = float(actual @ expected / (expected @ expected)), float(np.mean(actual - expected))
    if np.ptp(actual) == 0:
        yield Hint("general.constant", f"It gives {show(actual[0])} whatever the inputs are.")
    if fits(-expected):
        yield Hint("general.sign", "Every value has the right size but the opposite sign. Check each minus.")
    if fits(expected):
        yield Hint(
            "general.imprecise",
            "The values are close, but not exact. Do not round, and do not type in constants by hand.",
        )
    if fits(expected * m) or fits(expected / m):
        size = "large" if fits(expected * m) else "small"
        yield Hint(
            "general.factor_m", f"Every value is m times too {size}, where m is the number of examples."
        )
    if fits(factor * expected):
        yield Hint(
            "general.factor",
            f"Every value is {factor:.4g} times the right one. Look for a stray or missing factor.",
        )
    if np.allclose(actual - expected, offset, rtol=0, atol=2 * failure.fault.tolerance + 1e-9):
        yield Hint(
            "general.offset", f"Every value is off by {offset:+.4g}. Look for a stray or missing term."
        )
    if all(np.allclose(np.sort(one, axis=None), np.sort(other, axis=None)) for one, other in pairs):
        yield Hint("general.wrong_order", "The right values are all there, but in another order.")


def _ignored_arguments(failure: Mismatch) -> Iterator[Hint]:
    function, first = failure.function, failure.first
    # An argument that matters in an ordinary case is not ignored, whatever an edge case shows.
    calls = function.calls[:1] + [(trial.example.arguments, trial.outcome) for trial in failure.trials[:4]]
    ignored = [
        name
        for at, name in enumerate(function.question.parameter_names[: len(first.example.arguments)])
        if all(
            _same(outcome, _with(function, tuple(arguments), at, other))
            for arguments, outcome in calls
            if at < len(arguments)
            for other in _others(arguments[at])
        )
    ]
    # Where nothing moves the result, a branch that is always taken is as likely as a forgotten name.
    if ignored and len(ignored) < len(first.example.arguments):
        yield Hint(
            "general.ignored_argument",
            f"Changing {listed(ignored)} does not change your result, but it should.",
        )


def _others(argument: Any) -> list[Any]:
    if isinstance(argument, int):
        return [argument + 1]
    if isinstance(argument, np.ndarray):
        return [1 - argument, argument * 0.5]
    return [argument * 0.03 + 0.01, argument * 1.7 + 0.1, argument * 50]


def _slope_disagrees(failure: Mismatch) -> Iterator[Hint]:
    function, arguments = failure.function, failure.first.example.arguments
    cost = function.question.slope_of
    if not cost or not failure.fault.values:
        return
    expected, actual = (values.ravel() for values in failure.fault.values)
    slot = int(np.argmax(abs(expected - actual)))
    nudge = 1e-4 * np.eye(len(expected))[slot]
    ends = [
        numbers(function.afresh((arguments[0] + sign * nudge, *arguments[1:]), cost).value)
        for sign in (1, -1)
    ]
    if ends[0] is not None and ends[1] is not None and ends[0].size == ends[1].size == 1:
        slope = (ends[0].item() - ends[1].item()) / 2e-4
        if abs(slope - expected[slot]) < 1e-3 < abs(slope - actual[slot]):
            yield Hint(
                "general.disagrees_with_cost",
                f"Nudging theta[{slot}] changes `{cost}` at a rate of {slope:.3f}, but your gradient says "
                f"{actual[slot]:.3f}. The two must agree: go through the formula term by term.",
            )


def _with(function: StandIn, arguments: tuple[Any, ...], at: int, other: Any) -> Outcome:
    return function.afresh((*arguments[:at], other, *arguments[at + 1 :]))


def _same(one: Outcome, other: Outcome) -> bool:
    return one.error == other.error and _equal(one.value, other.value)


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_equal, one, other))
    left, right = numbers(one), numbers(other)
    return (
        repr(one) == repr(other)
        if left is None or right is None
        else np.array_equal(left, right, equal_nan=True)
    )
