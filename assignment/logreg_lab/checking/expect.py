"""What test cases are made of: examples, and judges of what a function did with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from logreg_lab.questions import QUESTIONS
from logreg_lab.running.outcome import Outcome
from logreg_lab.running.stand_in import StandIn, local_stand_in
from logreg_lab.text import show

Array = NDArray[np.float64]
Test = TypeVar("Test", bound=Callable[..., None])

# A guard of 1e-5 added inside the logs moves a loss by up to 2e-4, for probabilities in [0.05, 0.95].
LOSS_TOLERANCE = 3e-4
SLOPE_TOLERANCE = 2e-5  # lets a gradient by finite differences through
CERTAIN_MISS = 11.5  # -log(1e-5), the least that any accepted guard charges


@dataclass(frozen=True)
class Example:
    arguments: tuple[Any, ...]
    expected: Any = None


def call(*arguments: Any, gives: Any = None) -> Example:
    """Lists become arrays: of integers if every item is one, else of floats."""
    return Example(tuple(np.array(one) if isinstance(one, list) else one for one in arguments), gives)


@dataclass(frozen=True)
class Fault:
    expected: str
    actual: str
    signature: Any  # numbers or a label, the same for every spelling of one mistake
    tolerance: float = 0
    aspect: str = ""  # "values", "choice", "shape" or "unchanged", for the general recognisers
    values: tuple[Array, Array] | None = None  # expected and actual


Judge = Callable[[Example, Outcome], Fault | None]


@dataclass(frozen=True)
class Trial:
    example: Example
    outcome: Outcome
    fault: Fault | None


class Mismatch(AssertionError):
    def __init__(self, function: StandIn, trials: list[Trial]) -> None:
        self.function, self.trials = function, trials
        self.first, self.fault = next((trial, trial.fault) for trial in trials if trial.fault)

    def __str__(self) -> str:
        question = self.function.question
        arguments = zip(question.parameter_names, self.first.example.arguments, strict=False)
        shown = ", ".join(f"{name}={show(value)}" for name, value in arguments)
        fault = self.fault
        return f"Call:     {question.id}({shown})\nExpected: {fault.expected}\nGot:      {fault.actual}"


def ordinary(test: Test) -> Test:
    """Marks a case of plain values. The other cases score only once one such case passes."""
    vars(test)["ordinary"] = True
    return test


def expect(function: Any, examples: Sequence[Example], judge: Judge) -> None:
    """Try every example, since the whole pattern of results is what names a mistake."""
    if not isinstance(function, StandIn):  # Otter's own `Notebook.check` passes the bare function
        name = getattr(function, "__name__", "")
        assert name in QUESTIONS, "The function is not defined. Run the cell that holds its def."
        function = local_stand_in(QUESTIONS[name], {name: function})
    outcomes = function.outcomes([example.arguments for example in examples])
    trials = [
        Trial(one, outcome, judge(one, outcome)) for one, outcome in zip(examples, outcomes, strict=False)
    ]
    if any(trial.fault for trial in trials):
        raise Mismatch(function, trials)


def numbers(value: Any) -> Array | None:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def wrong(expected: str, outcome: Outcome, signature: Any = None) -> Fault:
    """The fault of a call that raised, or whose value is told apart only by a label."""
    if outcome.error:
        return Fault(expected, f"{outcome.error.kind}: {outcome.error.message}", outcome.error.family)
    return Fault(expected, show(outcome.value), signature or f"returned {type(outcome.value).__name__}")


def close(tolerance: float) -> Judge:
    """The right values, in any shape."""

    def judge(example: Example, outcome: Outcome) -> Fault | None:
        expected, actual = np.asarray(example.expected, dtype=float), numbers(outcome.value)
        if actual is None:
            return wrong(show(example.expected), outcome)
        if actual.size == expected.size:
            margin = tolerance + 1e-6 * abs(expected)
            layouts = [actual, actual.T] if actual.shape[::-1] == expected.shape != actual.shape else [actual]
            for layout in layouts:
                if (abs(layout.reshape(expected.shape) - expected) <= margin).all():
                    return None
        shape = "" if actual.size == expected.size else f", of shape {actual.shape}"
        got = show(outcome.value) + shape
        return Fault(show(example.expected), got, actual.ravel(), tolerance, "values", (expected, actual))

    return judge


def between(example: Example, outcome: Outcome) -> Fault | None:
    """A finite number in the expected range."""
    low, high = example.expected
    expected = f"a finite number, at least {low:.3g}" if np.isinf(high) else f"about {(low + high) / 2:.3g}"
    actual = numbers(outcome.value)
    if actual is None or actual.size != 1:
        return wrong(expected, outcome)
    if not np.isfinite(actual).all():
        return wrong(expected, outcome, "not finite")
    return (
        None
        if low <= actual.item() <= high
        else wrong(expected, outcome, "too low" if actual < low else "too high")
    )


def same_shape(example: Example, outcome: Outcome) -> Fault | None:
    """A call that raises is left to the cases about values."""
    expected, actual = np.shape(example.expected), numbers(outcome.value)
    if actual is None or actual.shape == expected or actual.size != np.size(example.expected):
        return None
    described = [f"shape {shape}" if shape else "a single number" for shape in (expected, actual.shape)]
    return Fault(described[0], described[1], described[1], aspect="shape")


def unchanged(example: Example, outcome: Outcome) -> Fault | None:
    for position, after in outcome.changed.items():
        actual = f"argument {position + 1} became {show(after)}"
        return Fault(
            "the arguments left as they were",
            actual,
            f"changed {sorted(outcome.changed)}",
            aspect="unchanged",
        )
    return None


def raises(kind: type[Exception]) -> Judge:
    def judge(example: Example, outcome: Outcome) -> Fault | None:
        if outcome.error and outcome.error.kind == kind.__name__:
            return None
        actual = numbers(outcome.value)
        label = None if actual is None else "a number" if np.isfinite(actual).all() else "not finite"
        fault = wrong(f"it to raise {kind.__name__}", outcome, label)
        return replace(fault, signature="another error") if outcome.error else fault

    return judge
