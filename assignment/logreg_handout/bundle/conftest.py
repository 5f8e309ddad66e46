"""Finds your saved work for test_my_work.py."""

from pathlib import Path

import pytest

from logreg_lab.archive import Refused
from logreg_lab.checking.work import SavedWork
from logreg_lab.questions import QUESTIONS
from logreg_lab.reading.submission import NothingToGrade

FOLDER = Path(__file__).parent
CHECKED = pytest.StashKey[str]()


@pytest.fixture(scope="session")
def work(pytestconfig):
    try:
        work = SavedWork(*sorted(FOLDER.glob("*.ipynb")), *sorted(FOLDER.glob("*.py")))
    except (NothingToGrade, Refused) as problem:
        pytest.exit(str(problem), returncode=1)
    name = work.submission.program.document.name
    pytestconfig.stash[CHECKED] = " ".join([f"Checked {name}, as last saved.", *work.submission.notes])
    with work.session:
        yield work


def pytest_collection_modifyitems(config, items):
    """`-k gradient` means that question, not gradient_descent too."""
    if config.option.keyword in QUESTIONS:
        items[:] = [item for item in items if item.name == f"test[{config.option.keyword}]"]


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.line(config.stash.get(CHECKED, ""))
