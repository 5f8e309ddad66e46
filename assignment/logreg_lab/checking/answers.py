"""Reading concept answers however they are typed. Nothing here knows which are right."""

import math
import re
from contextlib import suppress
from typing import Any

from logreg_lab.checking.expect import numbers
from logreg_lab.questions import QUESTIONS
from logreg_lab.text import show

LETTERS = {
    variable: letters for question in QUESTIONS.values() for variable, letters in question.answers.items()
}


class Unanswered(AssertionError):
    pass


def read_answer(variable: str, value: Any) -> frozenset[str] | float:
    """The chosen letters, or the number. Raises AssertionError with what to type."""
    if value is None or (isinstance(value, str | list) and not "".join(map(str, value)).strip()):
        raise Unanswered(f"`{variable}` is not answered yet.")
    return _choices(variable, value) if LETTERS[variable] else _number(variable, value)


def _choices(variable: str, value: Any) -> frozenset[str]:
    parts = list(value) if isinstance(value, list | tuple | set) else [value]
    letters = LETTERS[variable]
    if all(isinstance(part, str) for part in parts):
        words = [
            word for word in re.findall(r"\w+", " ".join(parts).upper()) if word not in ("AND", "OPTION")
        ]
        if (chosen := frozenset("".join(words))) and chosen <= set(letters):
            return chosen
    raise AssertionError(
        f"`{variable}` is {show(value)}. Give letters from {letters[0]} to {letters[-1]} in quotes, "
        "with commas between them if there are several."
    )


def _number(variable: str, value: Any) -> float:
    number = math.nan
    if isinstance(value, str):
        text = value.replace(" ", "").replace(",", ".").replace("−", "-")
        top, _, bottom = text.removesuffix("%").partition("/")
        with suppress(ValueError, ZeroDivisionError):
            number = float(top) / float(bottom or 1) / (100 if text.endswith("%") else 1)
    elif not isinstance(value, bool) and (array := numbers(value)) is not None and array.size == 1:
        number = array.item()
    if math.isnan(number):
        raise AssertionError(f"`{variable}` is {show(value)}. Give one number, with a point for decimals.")
    return number
