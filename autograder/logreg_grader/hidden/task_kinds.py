from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "task_kinds"


@test_case(name="regression_tasks", points=1)
def regression_tasks_is_right(regression_tasks: Any) -> None:
    expect_key("regression_tasks", regression_tasks)


@test_case(name="binary_tasks", points=1)
def binary_tasks_is_right(binary_tasks: Any) -> None:
    expect_key("binary_tasks", binary_tasks)


@test_case(name="multiclass_tasks", points=1)
def multiclass_tasks_is_right(multiclass_tasks: Any) -> None:
    expect_key("multiclass_tasks", multiclass_tasks)
