from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "sigmoid_range"


@test_case(name="sigmoid_outputs is readable", points=0)
def sigmoid_outputs_is_readable(sigmoid_outputs: Any) -> None:
    read_answer("sigmoid_outputs", sigmoid_outputs)


@test_case(name="sigmoid_at_zero is readable", points=0)
def sigmoid_at_zero_is_readable(sigmoid_at_zero: Any) -> None:
    read_answer("sigmoid_at_zero", sigmoid_at_zero)
