import itertools
import zipfile

import pytest
from works import COURSE, write

from logreg_grader.build import build_all
from logreg_grader.course import Course
from logreg_grader.grading import Grader


@pytest.fixture(scope="session")
def grader():
    with Grader(COURSE) as grader:
        yield grader


@pytest.fixture
def grade(grader, tmp_path):
    """Grades a notebook's or script's text, or a dict of files."""
    folders = (tmp_path / f"upload{number}" for number in itertools.count())

    def grade(files):
        if not isinstance(files, dict):
            files = {"work.ipynb" if files.startswith("{") else "work.py": files}
        folder = next(folders)
        folder.mkdir()
        return grader.grade([write(folder, files)])

    return grade


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    build_all(Course(), out)
    return out


@pytest.fixture
def bundle(dist, tmp_path):
    zipfile.ZipFile(dist / "student.zip").extractall(tmp_path / "bundle")
    return tmp_path / "bundle"
