from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "why_not_linear"


@test_case(name="One true reason, and no false one", points=1)
def one_reason(line_problems: Any) -> None:
    expect_key("line_problems", line_problems, at_least=1)


@test_case(name="Two true reasons, and no false one", points=1)
def two_reasons(line_problems: Any) -> None:
    expect_key("line_problems", line_problems, at_least=2)
