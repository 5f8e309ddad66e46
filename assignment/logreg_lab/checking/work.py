"""A student's view of the public checks, on live objects or on the saved file. There is no reference here."""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any

from logreg_lab.checking.accidents import accident
from logreg_lab.checking.otter_files import public_cases
from logreg_lab.checking.recorded import Hint
from logreg_lab.checking.runs import run_cases
from logreg_lab.checking.saved import check_answers, check_function, read_answers
from logreg_lab.checking.verdict import Verdict, verdict_on
from logreg_lab.questions import FUNCTIONS, QUESTIONS, Question, assigned, prerequisites
from logreg_lab.reading.documents import MAX_CODE_BYTES, Document, decode, read_script
from logreg_lab.reading.submission import find_submission
from logreg_lab.reading.written import written_answer
from logreg_lab.running.launch import spawn
from logreg_lab.running.outcome import Error
from logreg_lab.running.session import Session
from logreg_lab.running.stand_in import StandIn, local_stand_in


class Work(ABC):
    def __init__(self) -> None:
        self._verdicts: dict[str, Verdict] = {}

    def check(self, name: str) -> Verdict:
        if name not in self._verdicts:
            question = {**QUESTIONS, **{one.id: one for one in assigned()}}[name]
            self._verdicts[name] = self._check_code(question) if question.is_code else self._answers(question)
        return self._verdicts[name]

    def _check_code(self, question: Question) -> Verdict:
        function, verdict = self._function(question)
        if verdict.passed:
            return verdict
        used = function.reach().functions
        for name in prerequisites(question):
            if name in used and not self.check(name).passed:
                advice = f"Fix `{name}` first: `{question.id}` uses it, and its check does not pass yet."
                return Verdict(False, advice, [Hint("general.prerequisite", advice)])
        return verdict

    @abstractmethod
    def _function(self, question: Question) -> tuple[StandIn, Verdict]: ...

    @abstractmethod
    def _answers(self, question: Question) -> Verdict: ...


class LiveWork(Work):
    """The objects in a running notebook or script."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__()
        self._namespace = namespace

    def _function(self, question: Question) -> tuple[StandIn, Verdict]:
        function = local_stand_in(question, self._namespace)
        foreign = function.reach().foreign
        if foreign and (hint := accident(question.id, Error("ForeignImport", foreign[0]))):
            return function, Verdict(False, hint.text, [hint])
        return function, verdict_on(function, run_cases(public_cases(question.id), {question.id: function}))

    def _answers(self, question: Question) -> Verdict:
        reader = local_stand_in(question, self._namespace)
        outcomes = {variable: reader.afresh((), variable) for variable in question.answers}
        verdict = check_answers(question, outcomes)
        reminder = "\nThe written answer is looked for at the end, by `grader.hand_in()`."
        return replace(verdict, text=verdict.text + reminder) if question.written_points else verdict


class SavedWork(Work):
    """The saved file, read as the grader reads it and run in a clean process, `with work.session`."""

    def __init__(self, *paths: Path) -> None:
        super().__init__()
        self.submission = find_submission(paths, beside=_scripts_in(paths[0].parent) if paths else [])
        self.session = Session(spawn)

    def modules_used(self) -> list[str]:
        """The student's other files that must be uploaded too."""
        plans = [plan for name in FUNCTIONS for plan in self.submission.plans(name)]
        return sorted({self.submission.modules[module].name for plan in plans for module in plan if module})

    def written(self, question: Question) -> str | None:
        return written_answer(self.submission.program.document, question.id)

    def _function(self, question: Question) -> tuple[StandIn, Verdict]:
        return check_function(self.session, self.submission, question)

    def _answers(self, question: Question) -> Verdict:
        return check_answers(question, read_answers(self.session, self.submission, question))


def _scripts_in(folder: Path) -> list[Document]:
    """What the work could import. The folder may be all of Downloads, so the search is shallow."""
    files = sorted([*folder.glob("*.py"), *folder.glob("*/*.py")])
    return [
        read_script(file.relative_to(folder).as_posix(), decode(file.read_bytes()))
        for file in files
        if file.parent.name != "logreg_lab" and file.is_file() and file.stat().st_size <= MAX_CODE_BYTES
    ]
