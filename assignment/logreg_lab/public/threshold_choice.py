from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "threshold_choice"


@test_case(name="threshold_data is readable", points=0)
def threshold_data_is_readable(threshold_data: Any) -> None:
    read_answer("threshold_data", threshold_data)


@test_case(name="threshold_move is readable", points=0)
def threshold_move_is_readable(threshold_move: Any) -> None:
    read_answer("threshold_move", threshold_move)
