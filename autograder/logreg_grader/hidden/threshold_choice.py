from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "threshold_choice"


@test_case(name="threshold_data", points=1)
def threshold_data_is_right(threshold_data: Any) -> None:
    expect_key("threshold_data", threshold_data)


@test_case(name="threshold_move", points=1)
def threshold_move_is_right(threshold_move: Any) -> None:
    expect_key("threshold_move", threshold_move)
