"""Comparing a concept answer with the key."""

import math
from typing import Any

from logreg_lab.checking.answers import read_answer
from logreg_reference.key import ANSWERS


class WrongAnswer(AssertionError):
    def __init__(self, variable: str, given: frozenset[str] | float) -> None:
        key = ANSWERS[variable]
        if isinstance(given, frozenset):
            tempted, typed = sorted(given & key.wrong.keys()), ", ".join(sorted(given))
        else:
            tempted, typed = [number for number in key.wrong if _same(float(number), given)], f"{given:g}"
        right = ", ".join(key.right) if isinstance(key.right, str) else f"{key.right:g}"
        self.mistakes = {f"{variable}.{choice}": key.wrong[choice] for choice in tempted}
        reasons = [f"Why not {choice}: {key.wrong[choice]}" for choice in tempted]
        super().__init__(
            "\n".join([f"`{variable}`: you gave {typed}, and the key is {right}. {key.why}", *reasons])
        )


def expect_key(variable: str, value: Any, at_least: int | None = None) -> None:
    """The key exactly. With `at_least`, that many of its letters will do, so long as no other is chosen."""
    given, right = read_answer(variable, value), ANSWERS[variable].right
    if isinstance(given, frozenset):
        letters = set(str(right))
        is_right = given <= letters and len(given) >= (at_least or len(letters))
    else:
        is_right = _same(given, float(right))
    if not is_right:
        raise WrongAnswer(variable, given)


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)
