from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "task_kinds"


@test_case(name="regression_tasks is readable", points=0)
def regression_tasks_is_readable(regression_tasks: Any) -> None:
    read_answer("regression_tasks", regression_tasks)


@test_case(name="binary_tasks is readable", points=0)
def binary_tasks_is_readable(binary_tasks: Any) -> None:
    read_answer("binary_tasks", binary_tasks)


@test_case(name="multiclass_tasks is readable", points=0)
def multiclass_tasks_is_readable(multiclass_tasks: Any) -> None:
    read_answer("multiclass_tasks", multiclass_tasks)
