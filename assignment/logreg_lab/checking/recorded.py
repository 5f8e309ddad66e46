"""Naming a mistake by its behaviour: the catalogue's wrong functions, recorded as data in hints.json."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from logreg_lab.checking.expect import Fault, Mismatch
from logreg_lab.checking.runs import Run

HINTS_FILE = Path(__file__).parents[1] / "hints.json"
RECORDED_VALUES = 40  # of each result

# A failed case's title -> for each example, None where it was right, else its signature.
Pattern = dict[str, list[Any]]


@dataclass(frozen=True)
class Hint:
    id: str
    text: str


def pattern_of(run: Run) -> Pattern:
    return {
        title: [trial.fault and _as_data(trial.fault) for trial in failure.trials]
        for title, failure in run.failures.items()
        if isinstance(failure, Mismatch)
    }


def _as_data(fault: Fault) -> Any:
    if isinstance(fault.signature, str):
        return fault.signature
    # Whether a log of 0 ends as inf or as NaN depends on the spelling, so both are None.
    values = fault.signature[:RECORDED_VALUES].tolist()
    return [
        len(fault.signature),
        *(float(f"{value:.8g}") if np.isfinite(value) else None for value in values),
    ]


@cache
def _recorded() -> dict[str, list[dict[str, Any]]]:
    return dict(json.loads(HINTS_FILE.read_bytes()))


def known_mistakes(question: str, run: Run) -> dict[str, Hint]:
    """The catalogue's hint for each failed case that one entry, and only one, explains."""
    pattern, hints = pattern_of(run), dict[str, Hint]()
    for title, failure in run.failures.items():
        if title in hints or not isinstance(failure, Mismatch):
            continue
        fits = []
        for entry in _recorded().get(question, []):
            for known in entry["patterns"]:
                if next(iter(known), "") == title and known.keys() <= pattern.keys():
                    alike = [case for case in known if _alike(known[case], pattern[case], run.failures[case])]
                    if title in alike:
                        fits.append((len(alike), Hint(entry["id"], entry["hint"]), known))
        best = [fit for fit in fits if fit[0] == max(fit[0] for fit in fits)]
        if len({hint for _, hint, _ in best}) == 1:
            hints = dict.fromkeys(best[0][2], best[0][1]) | hints
    return hints


def _alike(known: list[Any], seen: list[Any], failure: Any) -> bool:
    if len(known) != len(seen):
        return False
    for one, other, trial in zip(known, seen, failure.trials, strict=True):
        if isinstance(one, list) and isinstance(other, list) and one[0] == other[0]:
            recorded, actual = np.array([one[1:], other[1:]], dtype=float)
            # A mistake such as a sum for a mean scales the effect of the student's eps too.
            if not np.allclose(recorded, actual, rtol=1e-5, atol=10 * trial.fault.tolerance, equal_nan=True):
                return False
        elif one != other:
            return False
    return True
