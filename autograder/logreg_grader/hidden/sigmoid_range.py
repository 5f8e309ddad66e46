from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "sigmoid_range"


@test_case(name="sigmoid_outputs", points=1)
def sigmoid_outputs_is_right(sigmoid_outputs: Any) -> None:
    expect_key("sigmoid_outputs", sigmoid_outputs)


@test_case(name="sigmoid_at_zero", points=1)
def sigmoid_at_zero_is_right(sigmoid_at_zero: Any) -> None:
    expect_key("sigmoid_at_zero", sigmoid_at_zero)
