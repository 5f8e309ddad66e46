"""Recording how each known mistake behaves, so that students get its hint and none of its code."""

import json
from typing import Any

import matplotlib
import numpy as np

from logreg_lab.checking.otter_files import public_cases
from logreg_lab.checking.recorded import pattern_of
from logreg_lab.checking.runs import Run, run_cases
from logreg_lab.questions import FUNCTIONS, QUESTIONS
from logreg_lab.running.stand_in import StandIn, local_stand_in
from logreg_reference import solution
from logreg_reference.catalogue import mistakes


def trusted_stand_in(name: str, code: str) -> StandIn:
    """Our own code, run in this process beside right versions of the other functions."""
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    namespace: dict[str, Any] = {
        "np": np,
        "plt": plt,
        **{other: getattr(solution, other) for other in FUNCTIONS},
    }
    exec(code, namespace)
    return local_stand_in(QUESTIONS[name], namespace)


def public_run(name: str, code: str) -> Run:
    return run_cases(public_cases(name), {name: trusted_stand_in(name, code)})


def hints_json() -> str:
    """One line for each mistake, which keeps diffs readable."""
    blocks = []
    for name in (question.id for question in QUESTIONS.values() if question.is_code):
        entries = [
            {
                "id": one.id,
                "hint": one.hint,
                "patterns": [pattern_of(public_run(name, code)) for code in one.spellings],
            }
            for one in mistakes(name)
        ]
        blocks.append(f'"{name}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]")
    return "{\n" + ",\n".join(blocks) + "\n}\n"
