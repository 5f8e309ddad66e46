"""The `grader` object in the handout."""

import _thread
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from logreg_lab.archive import Refused
from logreg_lab.checking.verdict import Verdict
from logreg_lab.checking.work import LiveWork, SavedWork
from logreg_lab.questions import assigned
from logreg_lab.reading.submission import HANDOUT, NothingToGrade
from logreg_lab.reading.written import written_problem
from logreg_lab.text import listed

PATIENCE_SECONDS = 10
_LOOKS = {"passed": ("✓", "#2e8540"), "failed": ("✗", "#d1342f"), "waiting": ("○", "#8a8a8a")}


@dataclass(frozen=True)
class Checked:
    passed_all: bool  # Otter's name for it
    text: str

    def __repr__(self) -> str:
        return self.text

    def _ipython_display_(self) -> None:
        """It has been shown already."""


class Checker:
    def check(self, question: str) -> Checked:
        """Run a question's public cases on what is defined now."""
        names = [one.id for one in assigned()]
        if question not in names:
            return _show(
                "failed", f"There is no question {question!r}", f"The questions are {listed(names)}."
            )
        with _patience():
            verdict = LiveWork(_caller()).check(question)
        return _show(_state(verdict), question, verdict.text)

    def ready(self, *functions: str) -> bool:
        """Whether these functions pass their checks. If not, say which the cell is waiting for."""
        work = LiveWork(_caller())
        with _patience():
            waiting = [name for name in functions if not work.check(name).passed]
        if waiting:
            _show("waiting", f"This cell needs {listed(waiting)}", "Run it again once the check passes.")
        return not waiting

    def hand_in(self, file: str | None = None) -> Checked:
        """Check the saved file in a clean process, as the grader will read it."""
        path = Path(file) if file else _saved_file(_caller())
        if not path.is_file():
            advice = 'Save it in this folder, or give its name: grader.hand_in("my_work.ipynb").'
            return _show("failed", f"{path.name} was not found", advice)
        try:
            work = SavedWork(path)
        except (NothingToGrade, Refused) as problem:
            return _show("failed", f"{path.name} cannot be graded", str(problem))
        with work.session:
            problems = list(_problems(work))
        upload = listed([path.name, *work.modules_used()])
        if not problems:
            return _show(
                "passed", "Ready to hand in", f"Every public check passes on the saved file. Upload {upload}."
            )
        closing = (
            f"This is the file as last saved: after a change, save and check again. Then upload {upload}."
        )
        return _show("waiting", f"{path.name} is not finished", "\n".join([*problems, "", closing]))


def _problems(work: SavedWork) -> Iterator[str]:
    verdicts = {question.id: work.check(question.id) for question in assigned()}
    if unanswered := [name for name, verdict in verdicts.items() if verdict.is_unanswered]:
        yield f"Not answered: {listed(unanswered)}."
    for name, verdict in verdicts.items():
        if not verdict.passed and not verdict.is_unanswered:
            yield f"`{name}`: {verdict.hints[0].text if verdict.hints else verdict.text}"
    for question in assigned():
        if question.written_points and (problem := written_problem(question.id, work.written(question))):
            yield f"`{question.id}`: {problem}"


def _caller() -> dict[str, Any]:
    return sys._getframe(2).f_globals


def _saved_file(namespace: dict[str, Any]) -> Path:
    """A script knows its name. JupyterLab and VS Code each leave a notebook's in a variable."""
    for variable in ("__vsc_ipynb_file__", "__session__", "__file__"):
        name = Path(str(namespace.get(variable, "")))
        for path in (name, Path(name.name)):
            if path.is_file():
                return path
    notebooks = list(Path().glob("*.ipynb"))
    return notebooks[0] if len(notebooks) == 1 else Path(f"{HANDOUT}.ipynb")


@contextmanager
def _patience() -> Iterator[None]:
    """Press the stop button for the student, so that an endless loop is reported and not just endless."""
    timer = threading.Timer(PATIENCE_SECONDS, _thread.interrupt_main)
    if not sys.gettrace():  # someone stepping through a debugger may take their time
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _state(verdict: Verdict) -> str:
    return "passed" if verdict.passed else "waiting" if verdict.is_unanswered else "failed"


def _show(state: str, title: str, text: str) -> Checked:
    mark, colour = _LOOKS[state]
    result = Checked(state == "passed", f"{mark} {title}\n{text}")
    if getattr(get_ipython(), "kernel", None):
        html = (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {colour};padding:.3em .8em">'
            f"<strong>{mark} {_html(title)}</strong>"
            f'<div style="white-space:pre-wrap">{_html(text)}</div></div>'
        )
        display({"text/plain": result.text, "text/html": html}, raw=True)
    else:
        encoding = sys.stdout.encoding or "utf-8"  # a Windows console may lack the marks
        print(result.text.encode(encoding, "replace").decode(encoding), end="\n\n")
    return result


def _html(text: str) -> str:
    marked = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))
    return re.sub(
        r"(?m)^((?:Call|Expected|Got|Printed): .*)", r'<span style="font-family:monospace">\1</span>', marked
    )
