"""The known mistakes and the right styles, read from functions/<question>.toml.

Their code may use `np`, `plt` and the other graded functions, as in the handout.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Mistake:
    id: str  # stable: results and class reports refer to it
    hint: str  # must be true of any function that behaves like one of the spellings
    spellings: list[str]


@cache
def _tables(question: str) -> dict[str, Any]:
    path = Path(__file__).with_name("functions") / f"{question}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def mistakes(question: str) -> list[Mistake]:
    entries = _tables(question).get("mistakes", {})
    return [Mistake(f"{question}.{name}", entry["hint"], entry["code"]) for name, entry in entries.items()]


def styles(question: str) -> dict[str, str]:
    return dict(_tables(question).get("styles", {}))


def accepted_mutants(question: str) -> dict[str, str]:
    """Mechanical changes to the solution that pass every test, each with the reason why that is right."""
    return dict(_tables(question).get("accepted_mutants", {}))
