from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "why_not_mse"


@test_case(name="mse_problem is readable", points=0)
def mse_problem_is_readable(mse_problem: Any) -> None:
    read_answer("mse_problem", mse_problem)
