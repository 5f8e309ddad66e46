"""`logreg build`: the two zips and the staff key."""

import io
import json
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import click

from logreg_grader import handout
from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.fingerprint import GRADING_LIBRARIES, PACKAGES, package_files
from logreg_grader.record import hints_json
from logreg_grader.render import gradescope_json
from logreg_grader.result import grader_fault
from logreg_lab.reading.submission import HANDOUT
from logreg_reference.key import ANSWERS, RUBRICS

DISTRIBUTION = "logreg-assignment"
SCRIPTS = ["setup.sh", "run_autograder"]
Files = dict[str, str | bytes]


def build_all(course: Course, out: Path) -> None:
    hints: Files = {"logreg_lab/hints.json": hints_json()}
    solved = handout.solved(course)
    write_whole(out / "student.zip", _zipped(_student_files(course) | hints))
    write_whole(out / "autograder.zip", _zipped(_autograder_files(course) | hints))
    write_whole(out / "staff" / "solved.ipynb", handout.as_notebook(solved))
    write_whole(out / "staff" / "solved.py", handout.as_script(solved))
    write_whole(out / "staff" / "rubrics.md", _rubrics(course))
    written = [
        f"{question.id} ({question.written_points:g})"
        for question in course.assigned
        if question.written_points
    ]
    click.echo(
        f"{out / 'student.zip'}: give this to students.\n"
        f"{out / 'autograder.zip'}: upload this to Gradescope, and set the autograder's points to "
        f"{sum(question.points for question in course.assigned):g}.\n"
        f"{out / 'staff'}: the solved handout and the rubrics. "
        f"Marked by a person: {', '.join(written) or 'nothing'}."
    )


def templates(course: Course) -> Files:
    blank = handout.blank(course)
    return {f"{HANDOUT}.ipynb": handout.as_notebook(blank), f"{HANDOUT}.py": handout.as_script(blank)}


def _package(name: str) -> Files:
    return {file: path.read_bytes() for file, path in package_files(name).items()}


def _student_files(course: Course) -> Files:
    """Only logreg_lab and the handout's own folder are read, so nothing secret can slip in."""
    prefix = "logreg_handout/bundle/"
    bundle = {
        name.removeprefix(prefix): data
        for name, data in _package("logreg_handout").items()
        if name.startswith(prefix)
    }
    points = {one.id: {"points": one.points, "written_points": one.written_points} for one in course.assigned}
    return (
        templates(course)
        | bundle
        | _package("logreg_lab")
        | {"logreg_lab/course.json": json.dumps(points, indent=1)}
    )


def _autograder_files(course: Course) -> Files:
    files = {name: data for package in PACKAGES for name, data in _package(package).items()}
    otter = {
        "plugins": ["logreg_grader.otter_plugin.HandOver"],
        "show_hidden": course.hidden_results != "hidden",
        "force_public_test_summary": True,
    }
    return files | {
        # A checkout on Windows may have turned the scripts' line ends into CRLF.
        **{
            name: package_files("logreg_grader")[f"logreg_grader/templates/{name}"].read_text()
            for name in SCRIPTS
        },
        "course.json": course.model_dump_json(indent=1),
        "solved.ipynb": handout.as_notebook(handout.solved(course)),
        "grader_error.json": gradescope_json(
            grader_fault("The grader was killed, or did not start. See its output."), course
        ),
        "python-version.txt": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": "\n".join([*_requirements(DISTRIBUTION), _pins(GRADING_LIBRARIES)]),
        "pins.txt": _pins(_installed_libraries()),
        "otter_config.json": json.dumps(otter, indent=1),
        "tests/README.txt": "Otter copies this folder next to the submission, so the tests are not here.\n",
    }


def _requirements(distribution: str) -> list[str]:
    """Without extras: Otter's are for its own runner, which the image never starts."""
    lines = [line for line in metadata.requires(distribution) or [] if not re.search(r"extra *==", line)]
    return [re.sub(r"\[.*?\]", "", line) for line in lines]


def _pins(libraries: list[str]) -> str:
    """Gradescope gets the versions that `logreg verify` ran on here."""
    return "".join(f"{name}=={metadata.version(name)}\n" for name in libraries)


def _installed_libraries() -> list[str]:
    found, pending = set[str](), _requirements(DISTRIBUTION)
    while pending:
        name = re.split(r"[^\w.-]", pending.pop())[0].lower().replace("_", "-")
        with suppress(metadata.PackageNotFoundError):  # one for another system
            if name not in found:
                pending += _requirements(name)
                found.add(name)
    return sorted(found)


def _rubrics(course: Course) -> str:
    lines = ["# Answer key and rubrics"]
    for question in (question for question in course.assigned if not question.is_code):
        lines += ["", f"## {question.title} (`{question.id}`)", ""]
        lines += [f"- `{name}`: **{ANSWERS[name].right}**. {ANSWERS[name].why}" for name in question.answers]
        if question.written_points:
            rubric = RUBRICS[question.id]
            lines += [
                "",
                f"**Written question.** {rubric.prompt}",
                "",
                f"**Model answer.** {rubric.model_answer}",
                "",
            ]
            lines += [
                f"- +{question.written_points / len(rubric.criteria):g}: {one}" for one in rubric.criteria
            ]
    return "\n".join(lines) + "\n"


def _zipped(files: Mapping[str, str | bytes]) -> bytes:
    """With fixed dates, so that the same sources give the same bytes."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()
