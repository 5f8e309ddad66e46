from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "why_not_linear"


@test_case(name="line_problems is readable", points=0)
def line_problems_is_readable(line_problems: Any) -> None:
    read_answer("line_problems", line_problems)
