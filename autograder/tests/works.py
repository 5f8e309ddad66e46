"""Made-up submissions, and what the tests ask about their results."""

import io
import zipfile

from logreg_grader import handout
from logreg_grader.course import Course, Limits

COURSE = Course(limits=Limits(cpu_seconds=0.5))
RIGHT = handout.solution_code()
FULL = 88
POINTS = {question.id: question.points for question in COURSE.assigned}


def cells(before=None, after=None, answers=None, written=None, **code):
    """The solved handout with some functions replaced, and a cell before or after all the others."""
    notebook = handout.filled(
        COURSE,
        RIGHT | code,
        handout.right_answers() | (answers or {}),
        handout.model_answers() | (written or {}),
    )
    for position, source in [(len(notebook.cells), after), (_first_code(notebook) + 1, before)]:
        if source:
            notebook.cells.insert(position, code_cell(source))
    return notebook


def _first_code(notebook):
    return next(number for number, cell in enumerate(notebook.cells) if cell.cell_type == "code")


def code_cell(source):
    return handout.nbformat.v4.new_code_cell(source)


def notebook(**changes):
    return handout.as_notebook(cells(**changes))


def script(**changes):
    return handout.as_script(cells(**changes))


def starting_with(name, *lines):
    """The right function, with these lines at the top of its body."""
    head, body = RIGHT[name].split(":\n", 1)
    return "".join([f"{head}:\n", *(f"    {line}\n" for line in lines), body])


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def lost(result):
    assert result.status == "graded", result.review
    return {one.id: one.max_score - one.score for one in result.questions if one.score < one.max_score}


def question(result, name):
    return next(one for one in result.questions if one.id == name)
