"""Finding the written answers, by the labels around them."""

import re

from logreg_lab.reading.documents import Cell, Document

MAX_ANSWER_CHARACTERS = 20_000
PLACEHOLDER = re.compile(r"[*_]?Write your answer here\.?[*_]?")
_CELL_BREAK = "# %%"
_ENDS_CELL = re.compile(r'# ?%%|# In ?\[.*\]:|# <\w+cell>|"""\s*$')
_ENDS_ANSWER = re.compile(r"\W*(Your answer|Written question) \(\S+\)|(# )?grader\.\w+\(|def \w+\(.*:")


def written_answer(document: Document, question: str) -> str | None:
    """The answer's text: "" if it was left blank, None if its place is gone."""
    text = f"\n{_CELL_BREAK}\n".join(cell.source for cell in document.cells)
    name = question.replace("_", r"\\?_")  # some editors escape underscores
    labels = re.finditer(rf"Your answer \(`?{name}`?\)[:*]*", text)
    answers = [
        _after(text[label.end() :], question, document) for label, _ in zip(labels, range(20), strict=False)
    ]
    if not any(answers):  # the label was typed over
        answers += [cell.source for cell in document.cells if cell.id == f"answer-{question}" and not answers]
    if not answers and (prompt := re.search(rf"Written question \(`?{name}`?\)", text)):
        rest = re.split(r"\n# ?%%.*", text[prompt.end() :], maxsplit=1)[1:]
        answers = [found for part in rest if (found := _after(part, question, document, labelled=False))]
    cleaned = [PLACEHOLDER.sub("", answer).strip() for answer in answers]
    return next(filter(None, reversed(cleaned)), "") if cleaned else None


def written_problem(question: str, answer: str | None) -> str:
    """What to tell the student, or "" if the answer is there."""
    if answer is None:
        return f'The written answer was not found. Put it under the label "Your answer ({question}):".'
    return "" if answer else "The written answer is blank."


def _after(text: str, question: str, document: Document, labelled: bool = True) -> str:
    """All up to the question's own check. Where that has moved, only the rest of the label's cell."""
    first, *rest = text[: 10 * MAX_ANSWER_CHARACTERS].split("\n")
    lines, cell_end = [first], None
    for line in rest:
        if _ENDS_ANSWER.match(line):
            if re.match(rf"(# )?grader\.check\(.{question}.\)", line):
                return _join(lines, document)
            break
        is_code = not document.is_notebook and line and not line.startswith("#") and "# %%" not in text[:2000]
        if cell_end is None and (_ENDS_CELL.match(line) or is_code and "\n#" in text[: len(first) + 3]):
            cell_end = len(lines)
        lines.append(line)
    return _join(lines[:cell_end], document) if labelled else ""


def _join(lines: list[str], document: Document) -> str:
    kept = ["" if _ENDS_CELL.match(line) else line for line in lines]
    if not document.is_notebook:
        kept = [re.sub(r'^# ?|^r?"""|"""$', "", line) for line in kept]
    return PLACEHOLDER.sub("", re.sub(r"\n\s*\n", "\n\n", "\n".join(kept))).strip()
