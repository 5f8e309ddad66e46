from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "loss_intuition"


@test_case(name="loss_near_zero", points=1)
def loss_near_zero_is_right(loss_near_zero: Any) -> None:
    expect_key("loss_near_zero", loss_near_zero)


@test_case(name="loss_at_one", points=1)
def loss_at_one_is_right(loss_at_one: Any) -> None:
    expect_key("loss_at_one", loss_at_one)
