from types import SimpleNamespace

import numpy as np

from logreg_lab.questions import QUESTIONS
from logreg_lab.running.launch import spawn
from logreg_lab.running.session import Session, Setup

SOURCE = "def cost(theta, X, y):\n    return repr(sigmoid(0))"
STATEMENT = SimpleNamespace(source=SOURCE, binds=frozenset({"cost"}))
PLAN = {"": [SimpleNamespace(statement=STATEMENT, place="work.py", line=1)]}
VALUES = [np.float64(1.5), np.arange(6).reshape(2, 3).T, np.empty((0, 3)), np.array([True]), None, {"a": 1}]


def test_a_substitute_s_value_reaches_the_student_unchanged():
    with Session(spawn) as session:
        for value in VALUES:
            setup = Setup(PLAN, {"sigmoid": lambda _, value=value: value})
            outcome = session.stand_in(QUESTIONS["cost"], setup).afresh((0, 0, 0))
            assert (outcome.error, outcome.value) == (None, repr(value))
