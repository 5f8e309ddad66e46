from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "loss_intuition"


@test_case(name="loss_near_zero is readable", points=0)
def loss_near_zero_is_readable(loss_near_zero: Any) -> None:
    read_answer("loss_near_zero", loss_near_zero)


@test_case(name="loss_at_one is readable", points=0)
def loss_at_one_is_readable(loss_at_one: Any) -> None:
    read_answer("loss_at_one", loss_at_one)
