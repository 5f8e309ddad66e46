import shutil

import pytest

from classroom.samples import RIGHT, WRONG, as_folder, grade, work


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    files = {
        "ann.py": work("It is not convex."),
        "bob.py": work("It is  not\nconvex.", WRONG),
        "cat.py": work("=1+1 <b>is</b> two"),
        "dan.py": work(),
        "eve.py": f"import numpy as np\n{RIGHT}",
        "fay.txt": "Shopping list",
    }
    grade(as_folder(root / "in", files), root / "out")
    return root


@pytest.fixture
def source(graded_once, tmp_path):
    return shutil.copytree(graded_once / "in", tmp_path / "in")


@pytest.fixture
def out(graded_once, tmp_path):
    return shutil.copytree(graded_once / "out", tmp_path / "out")
