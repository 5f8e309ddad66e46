from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "boundary_meaning"


@test_case(name="boundary_points is readable", points=0)
def boundary_points_is_readable(boundary_points: Any) -> None:
    read_answer("boundary_points", boundary_points)


@test_case(name="boundary_shape is readable", points=0)
def boundary_shape_is_readable(boundary_shape: Any) -> None:
    read_answer("boundary_shape", boundary_shape)
