"""One value that changes whenever a grade could."""

import hashlib
import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from logreg_grader.course import Course

PACKAGES = ["logreg_lab", "logreg_reference", "logreg_grader"]
GRADING_LIBRARIES = ["numpy", "matplotlib", "otter-grader"]  # another version could change a grade


def package_files(package: str) -> dict[str, Path]:
    """By their paths from just above the package."""
    root = Path(str(files(package)))
    paths = sorted(path for path in root.rglob("*") if path.is_file())
    names = {path.relative_to(root.parent).as_posix(): path for path in paths}
    return {name: path for name, path in names.items() if "__pycache__" not in name and "/." not in name}


def grader_fingerprint(course: Course) -> str:
    versions = [sys.version, *map(version, GRADING_LIBRARIES)]
    digest = hashlib.sha256(f"{versions}{course.model_dump_json()}".encode())
    for package in PACKAGES:
        for name, path in package_files(package).items():
            digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()
