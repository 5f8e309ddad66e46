"""The handout for a course, blank or filled in, as a notebook or a script."""

import ast
import hashlib
import inspect
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import jupytext
import nbformat
from nbformat import NotebookNode

from logreg_grader.course import Course
from logreg_lab.questions import QUESTIONS, Question, prerequisites
from logreg_reference import key, solution

WRITTEN_TAG = "written"
POINTS = re.compile(r"<<([\w.]+)>>")
STUB = re.compile(r"def (\w+)\(")
ANSWER_LINE = re.compile(r"^(\w+) = \.\.\.", re.MULTILINE)
WRITTEN_LABEL = re.compile(r"\*\*Your answer \((\w+)\):\*\*")
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class Cell(NamedTuple):
    id: str
    kind: str
    source: str
    questions: frozenset[str]
    is_written: bool


def blank(course: Course) -> NotebookNode:
    """The handout as students get it."""
    return filled(course, {}, {}, {})


def solved(course: Course) -> NotebookNode:
    """The handout with the reference's code, the right answers and the model answers."""
    reference = solution_code()
    turned_on = {question.id for question in course.assigned}
    code = {}
    for name in turned_on & reference.keys():
        # A solution may call a function whose own question is off, and so has no cell.
        called = [other for other in prerequisites(QUESTIONS[name]) if f"{other}(" in reference[name]]
        helpers = [reference[other] for other in called if other not in turned_on]
        code[name] = "\n\n\n".join([*helpers, reference[name]])
    return filled(course, code, right_answers(), model_answers())


def filled(
    course: Course, code: Mapping[str, str], answers: Mapping[str, object], written: Mapping[str, str]
) -> NotebookNode:
    """The handout with these functions, answer variables and written answers. The rest stays blank."""
    assigned = {question.id: question for question in course.assigned}
    points = _points(course.assigned)

    def answer_line(line: re.Match[str]) -> str:
        return f"{line[1]} = {answers[line[1]]!r}" if line[1] in answers else line[0]

    cells = []
    for cell in _lesson():
        if not _is_wanted(cell, assigned):
            continue
        node = NotebookNode(id=cell.id, cell_type=cell.kind, metadata=NotebookNode())
        if cell.kind == "code":
            node.execution_count, node.outputs = None, []
            if stub := STUB.match(cell.source):
                node.source = code.get(stub[1], cell.source)
            else:
                node.source = ANSWER_LINE.sub(answer_line, cell.source)
        elif (label := WRITTEN_LABEL.match(cell.source)) and label[1] in written:
            node.source = f"{label[0]}\n\n{written[label[1]]}"
        else:
            node.source = POINTS.sub(lambda slot: points[slot[1]], cell.source)
        cells.append(node)
    return NotebookNode(cells=cells, metadata=nbformat.from_dict(METADATA), nbformat=4, nbformat_minor=5)


def solution_code() -> dict[str, str]:
    """Each reference function as a student would have it."""
    return {name: _student_source(name) for name, question in QUESTIONS.items() if question.is_code}


def right_answers() -> dict[str, str | float]:
    return {
        variable: ", ".join(answer.right) if isinstance(answer.right, str) else answer.right
        for variable, answer in key.ANSWERS.items()
    }


def model_answers() -> dict[str, str]:
    return {name: rubric.model_answer for name, rubric in key.RUBRICS.items()}


def as_notebook(notebook: NotebookNode) -> str:
    return f"{nbformat.v4.writes(notebook)}\n"


def as_script(notebook: NotebookNode) -> str:
    """The notebook in percent format: plain Python, with the prose in comment blocks."""
    blocks = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            blocks.append(f"# %%\n{cell.source.rstrip()}\n")
        else:
            comments = "".join(f"# {line}".rstrip() + "\n" for line in cell.source.splitlines())
            blocks.append(f"# %% [markdown]\n{comments}")
    return "\n".join(blocks)


@cache
def _lesson() -> list[Cell]:
    text = files("logreg_handout").joinpath("lesson.py").read_text(encoding="utf-8")
    _note_for_authors, *nodes = jupytext.reads(text, fmt="py:percent").cells
    cells = []
    for node in nodes:
        tags = frozenset(node.metadata.get("tags", []))
        if unknown := tags - {WRITTEN_TAG, *QUESTIONS}:
            raise ValueError(f"lesson.py has tags that name no question: {', '.join(sorted(unknown))}")
        # An id made from the content survives edits to the other cells.
        cell_id = hashlib.sha256(f"{sorted(tags)}{node.source}".encode()).hexdigest()[:12]
        cells.append(Cell(cell_id, node.cell_type, node.source, tags - {WRITTEN_TAG}, WRITTEN_TAG in tags))
    return cells


def _is_wanted(cell: Cell, assigned: Mapping[str, Question]) -> bool:
    if not cell.questions <= assigned.keys():
        return False
    return not cell.is_written or any(assigned[name].written_points for name in cell.questions or assigned)


def _points(questions: list[Question]) -> dict[str, str]:
    """The text for each <<slot>> of the lesson."""
    amounts = {
        "total": sum(question.points + question.written_points for question in questions),
        "total.written": sum(question.written_points for question in questions),
    }
    for question in questions:
        amounts |= {question.id: question.points, f"{question.id}.written": question.written_points}
    return {slot: f"{amount:g} point{'' if amount == 1 else 's'}" for slot, amount in amounts.items()}


@cache
def _student_source(name: str) -> str:
    """A reference function without its annotations. The body is edited as text, to keep its comments."""
    source = inspect.getsource(getattr(solution, name))
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    lines = source.splitlines()
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            lines[node.lineno - 1] = re.sub(r":[^=]+=", " =", lines[node.lineno - 1], count=1)
    body = "\n".join(lines[function.body[0].lineno - 1 :])
    body = re.sub(r" +import matplotlib\.pyplot as plt.*\n+", "", body)  # the notebook has it already
    return f"def {name}({ast.unparse(function.args)}):\n{body}"
