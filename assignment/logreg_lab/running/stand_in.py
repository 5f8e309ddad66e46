"""What a test is given in place of the student's function."""

import builtins
import linecache
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from logreg_lab.questions import Question
from logreg_lab.running.outcome import Outcome, call_named
from logreg_lab.running.reach import Reach, reach_of


@dataclass
class StandIn:
    """Behaves as the function did: returns its value, raises its error and shows its changed arguments."""

    question: Question
    run: Callable[[str, Sequence[Any]], Outcome]  # takes the name of any function of the student's
    reach: Callable[[], Reach]
    calls: list[tuple[Sequence[Any], Outcome]] = field(default_factory=list)
    called_directly: bool = False

    def outcome(self, arguments: Sequence[Any]) -> Outcome:
        """Cases that judge one example in different ways share one call."""
        for earlier, outcome in self.calls:
            if earlier is arguments:
                return outcome
        self.calls.append((arguments, self.run(self.question.id, arguments)))
        return self.calls[-1][1]

    def __call__(self, *arguments: Any) -> Any:
        self.called_directly = True
        outcome = self.outcome(arguments)
        for position, value in outcome.changed.items():
            arguments[position].flat = value
        if error := outcome.error:
            kind = getattr(builtins, error.kind, None)
            raisable = isinstance(kind, type) and issubclass(kind, Exception) and "Unicode" not in error.kind
            raise (kind if kind and raisable else RuntimeError)(
                f"{error.kind}: {error.message} ({error.where})"
            )
        return outcome.value


def local_stand_in(question: Question, namespace: dict[str, Any]) -> StandIn:
    """For the functions in a running notebook or script."""

    def locate(frame: FrameType, line: int) -> str:
        if frame.f_globals is not namespace:
            return ""
        code = linecache.getline(frame.f_code.co_filename, line).strip()
        return f"line {line}, in {frame.f_code.co_name}: {code}"

    return StandIn(
        question,
        run=lambda name, arguments: call_named(namespace, name, arguments, locate),
        reach=lambda: reach_of(namespace, question.id),
    )
