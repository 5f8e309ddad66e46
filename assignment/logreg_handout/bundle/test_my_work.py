"""`pytest` runs the public checks on your saved work, and `pytest -k sigmoid` just one of them.

It reads whichever of your notebook and your script holds more answers, as the grader would.
"""

import pytest

from logreg_lab.questions import assigned
from logreg_lab.reading.written import written_problem


@pytest.mark.parametrize("question", assigned(), ids=lambda question: question.id)
def test(work, question):
    verdict = work.check(question.id)
    problems = [] if verdict.passed else [verdict.text]
    if question.written_points and (problem := written_problem(question.id, work.written(question))):
        problems.append(problem)
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
