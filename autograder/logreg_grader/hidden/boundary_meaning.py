from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "boundary_meaning"


@test_case(name="boundary_points", points=1)
def boundary_points_is_right(boundary_points: Any) -> None:
    expect_key("boundary_points", boundary_points)


@test_case(name="boundary_shape", points=1)
def boundary_shape_is_right(boundary_shape: Any) -> None:
    expect_key("boundary_shape", boundary_shape)
