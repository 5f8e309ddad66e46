from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "why_not_mse"


@test_case(name="mse_problem", points=1)
def mse_problem_is_right(mse_problem: Any) -> None:
    expect_key("mse_problem", mse_problem)
