"""One call of a student's function, and all that came of it. The notebook and the grader share this."""

import builtins
import io
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from logreg_lab.questions import FUNCTIONS, QUESTIONS
from logreg_lab.running.wire import plain

Call = tuple[str, Sequence[Any]]  # a graded name, and its arguments
Locate = Callable[[FrameType, int], str]  # a line's place and text if it is the student's, else ""
_FAMILIES = {
    "product": "matmul: Input operand|not aligned|inconsistent size|matmul: Output",
    "broadcast": "could not be broadcast|could not broadcast|non-broadcastable",
    "stacking": "input array dimensions|same number of dimensions|must have the same shape",
    "if on an array": "truth value of an array",
    "number needed": "only (length-1|size-1|0-dimensional|integer scalar) arrays|size 1 to a Python",
    "array needed": r"'(numpy.)?(float|int)\d*' (object )?"
    "(has no|is not (subscriptable|iterable)|does not support item)"
    "|iteration over a 0-d|len.. of unsized|invalid index to scalar|array is 0-dimensional",
    "casting": "Cannot cast ufunc",
    "overflow": "^OverflowError",
    "log of zero": "math domain error|expected a positive input",
    "float index": "arrays used as indices must be|indices must be integers|only integers, slices",
    "index": "^IndexError",
    "arguments": "positional argument|keyword argument",
    "unset local": "^UnboundLocalError",
    "xor": "bitwise_xor|operand type.s. for \\^",
    "bitwise": "ufunc '(bitwise_and|bitwise_or|invert)'",
    "boolean minus": "numpy boolean (subtract|negative)",
    "reshape": "cannot reshape",
}


@dataclass(frozen=True)
class Error:
    kind: str  # the nearest built-in exception, or Missing, Shadowed, Timeout, Crash or ForeignImport
    message: str = ""
    where: str = ""

    @property
    def is_fatal(self) -> bool:
        """Whether calling again would only waste time."""
        return self.kind in ("Timeout", "Crash", "KeyboardInterrupt", "MemoryError")

    @property
    def family(self) -> str:
        """The same for every wording of one cause, such as `@` and `np.dot` on shapes that do not fit."""
        text = f"{self.kind}: {self.message}"
        return next((name for name, pattern in _FAMILIES.items() if re.search(pattern, text)), self.kind)


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: Error | None = None
    changed: dict[int, Any] = field(default_factory=dict)  # argument's position -> what it became
    printed: str = ""
    warning: str = ""


class ForeignImport(ModuleNotFoundError):
    pass


class _Start(io.TextIOBase):
    """Keeps the start of what is printed."""

    text = ""
    encoding = "utf-8"

    def write(self, text: str) -> int:
        if len(self.text) < 300:
            self.text += text[:300]
        return len(text)


def describe(error: BaseException, locate: Locate) -> Error:
    kinds = [
        kind for kind in type(error).__mro__ if kind in (vars(builtins).get(kind.__name__), ForeignImport)
    ]
    try:
        message = str(error)[:1000]
    except BaseException:
        message = "(its message cannot be printed)"
    if type(error) is not kinds[0] and type(error).__module__.partition(".")[0] != "numpy":
        message = f"{type(error).__name__}: {message}"
    places = (locate(frame, line) for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))))
    return Error(kinds[0].__name__, message, next(filter(None, places), ""))


def make_calls(calls: Sequence[Call], make: Callable[[str, Sequence[Any]], Outcome]) -> list[Outcome]:
    outcomes = []
    for call in calls:
        outcomes.append(outcome := make(*call))
        if outcome.error and outcome.error.is_fatal:
            break
    return outcomes


def call_named(
    namespace: Mapping[str, Any],
    name: str,
    arguments: Sequence[Any],
    locate: Locate,
    explain: Callable[[BaseException, Locate], Error] = describe,
) -> Outcome:
    """Call a function on copies of the arguments. For a concept question, read the variable instead."""
    if name not in namespace:
        return Outcome(error=Error("Missing", name))
    function = namespace[name]
    if name not in FUNCTIONS:
        return Outcome(plain(function, room=100))
    if not callable(function):
        return Outcome(error=Error("Shadowed", name))
    if QUESTIONS[name].draws:
        from logreg_lab.running.figures import drawing  # matplotlib is slow to load

        function = partial(drawing, function)
    copies = [argument.copy() if isinstance(argument, np.ndarray) else argument for argument in arguments]
    value, error, printed, streams = None, None, _Start(), (sys.stdout, sys.stderr)
    with (
        warnings.catch_warnings(record=True, action="default") as caught,
        np.errstate(all="warn", under="ignore"),
    ):
        sys.stdout = sys.stderr = printed
        try:
            value = function(*copies)
            value = value if QUESTIONS[name].draws else plain(value)
        except BaseException as raised:  # exit() and the stop button too
            value, error = None, explain(raised, locate)
        finally:
            sys.stdout, sys.stderr = streams
    changed = {
        position: plain(copy)
        for position, (argument, copy) in enumerate(zip(arguments, copies, strict=True))
        if copy is not argument and (copy.shape != argument.shape or copy.tobytes() != argument.tobytes())
    }
    warning = next((str(one.message) for one in caught or () if one.category is RuntimeWarning), "")
    return Outcome(value, error, changed, printed.text, warning[:200])
