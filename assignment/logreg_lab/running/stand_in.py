"""What a test is given in place of the student's function."""

import builtins
import linecache
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from types import FrameType
from typing import Any

from logreg_lab.questions import Question
from logreg_lab.running.outcome import Call, Outcome, call_named, make_calls
from logreg_lab.running.reach import Reach, reach_of


@dataclass
class StandIn:
    """Behaves as the function did: returns its value, raises its error and shows its changed arguments."""

    question: Question
    run: Callable[[Sequence[Call]], list[Outcome]]  # it stops at a fatal error
    reach: Callable[[], Reach]
    calls: list[tuple[Sequence[Any], Outcome]] = field(default_factory=list)
    called_directly: bool = False

    def outcomes(self, argument_lists: Sequence[Sequence[Any]]) -> list[Outcome]:
        """Up to the first fatal error. Cases that judge one example in different ways share one call."""
        made = {id(arguments): outcome for arguments, outcome in self.calls}
        if new := [arguments for arguments in argument_lists if id(arguments) not in made]:
            self.calls += zip(
                new, self.run([(self.question.id, arguments) for arguments in new]), strict=False
            )
            made = {id(arguments): outcome for arguments, outcome in self.calls}
        return [made[key] for key in takewhile(made.__contains__, map(id, argument_lists))]

    def afresh(self, arguments: Sequence[Any], name: str = "") -> Outcome:
        return self.run([(name or self.question.id, arguments)])[0]

    def __call__(self, *arguments: Any) -> Any:
        self.called_directly = True
        (outcome,) = self.outcomes([arguments])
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
        run=lambda calls: make_calls(calls, partial(call_named, namespace, locate=locate)),
        reach=lambda: reach_of(namespace, question.id),
    )
