"""The one place that leans on Otter's test-file classes, which are exported but not in its API reference."""

import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


def _defer_most_of_otter() -> None:
    """`import otter` loads pandas and nbconvert, which takes longer than grading. Leave that to first use."""
    spec = importlib.util.find_spec("otter")
    if "otter" in sys.modules or not spec:
        return
    package: Any = importlib.util.module_from_spec(spec)

    def load_the_rest(name: str) -> Any:
        del package.__getattr__
        package.__loader__.exec_module(package)
        return getattr(package, name)

    package.__getattr__ = load_the_rest
    sys.modules["otter"] = package


_defer_most_of_otter()
from otter.test_files import ExceptionTestFile, TestCase, TestCaseResult  # noqa: E402

PUBLIC = Path(__file__).parents[1] / "public"


@dataclass(frozen=True)
class Case:
    title: str
    weight: float
    is_ordinary: bool
    run: Callable[[dict[str, Any]], None]  # takes the names that the test may ask for


def load_cases(path: Path) -> list[Case]:
    file = ExceptionTestFile.from_string(path.read_text(encoding="utf-8"), str(path))
    for test in (case.body.test_func for case in file.test_cases):
        test.__signature__ = inspect.signature(test)  # Otter asks for it on every run
    return [
        Case(case.name, case.points or 0, hasattr(case.body.test_func, "ordinary"), case.body.call_func)
        for case in file.test_cases
    ]


@cache
def public_cases(question: str) -> list[Case]:
    return load_cases(PUBLIC / f"{question}.py")


def as_otter_file(question: str, score: float, parts: Iterable[tuple[str, bool, float, bool, str]]) -> Any:
    """A finished result in Otter's form. Each part is (title, hidden, points, passed, feedback)."""
    results = [
        TestCaseResult(TestCase(title, None, hidden, points, None, None), feedback, passed)
        for title, hidden, points, passed, feedback in parts
    ]
    file = ExceptionTestFile(
        question, question, [result.test_case for result in results], all_or_nothing=False
    )
    file.test_case_results = results
    file.update_score(score)
    return file
