"""Finding the work in an upload by its content."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from logreg_lab.archive import MB, UNREADABLE, File, Refused, Upload
from logreg_lab.questions import FUNCTIONS, QUESTIONS
from logreg_lab.reading.documents import MAX_CODE_BYTES, Damaged, Document, decode, read_notebook, read_script
from logreg_lab.reading.program import Program
from logreg_lab.reading.statements import Placed
from logreg_lab.reading.written import written_answer

HANDOUT = "logistic_regression"
MAX_TOTAL_TEXT_BYTES = 5 * MB
MAX_ANSWER_VALUES = 5
GRADED_NAMES = FUNCTIONS | {variable for question in QUESTIONS.values() for variable in question.answers}
_GRADED_NAME = re.compile(rf"\b({'|'.join(sorted(GRADED_NAMES))})\b|import \*|%run |Your answer \(")
_WRITTEN_MODULE = re.compile(r"\s*%%writefile +(\S+\.py)\n")

Plan = dict[str, list[Placed]]  # module name -> statements; "" is the graded file itself


class NothingToGrade(Exception):
    """The message says what was expected and what was found."""


@dataclass
class Submission:
    program: Program
    modules: dict[str, Document]  # the student's other .py files, by the names that import them
    notes: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)  # other files that hold work
    _programs: dict[str, Program] = field(default_factory=dict)

    def plans(self, name: str, substituted: Collection[str] = ()) -> list[Plan]:
        """What to run for a name: with variables as at its definition, then as the file leaves them."""
        definition, end = self.program.definition(name), len(self.program.placed)
        slices = [self.program.needed_for([name], end, substituted)]
        if (
            definition is not None
            and (early := self.program.needed_for([name], definition, substituted)) not in slices
        ):
            slices.insert(0, early)
        return [self._with_modules(statements, name, substituted) for statements in slices]

    def answer_plans(self, variable: str) -> Iterator[Plan]:
        """What to run for each value that the file gives a concept answer, the last one first."""
        program = self.program
        ends = [len(program.placed), *reversed(program.bindings(variable)[1:])]
        for end in ends[:MAX_ANSWER_VALUES]:
            yield self._with_modules(program.needed_for([variable], end), variable, ())

    def module(self, name: str) -> Program:
        if name not in self._programs:
            self._programs[name] = Program(self.modules[name])
        return self._programs[name]

    def _with_modules(self, statements: list[Placed], name: str, substituted: Collection[str]) -> Plan:
        """Add, from each module that is mentioned, what stands behind the names that are mentioned."""
        plan, words = {"": statements}, set[str]()
        while self.modules and (mentioned := words_in(plan) | {name}) - words:
            words |= mentioned
            for module in self.modules:
                if module.rpartition(".")[2] in words:
                    program = self.module(module)
                    plan[module] = program.needed_for(words, len(program.placed), substituted)
        return plan

    def work_done(self) -> tuple[int, int]:
        """How many answers the file gives in all, and how many of them it holds itself."""
        own = _answered(self.program)
        imports = {"": [placed for placed in self.program.placed if placed.statement.is_import]}
        imported = [
            self.module(name) for name in self.modules if name.rpartition(".")[2] in words_in(imports)
        ]
        written = sum(
            bool(written_answer(self.program.document, question.id))
            for question in QUESTIONS.values()
            if question.written_points
        )
        return len(own.union(*(_answered(module) & FUNCTIONS for module in imported))) + written, len(own)


def words_in(plan: Plan) -> set[str]:
    return {
        word
        for part in plan.values()
        for placed in part
        for word in re.findall(r"\w+", placed.statement.source)
    }


def _answered(program: Program) -> set[str]:
    sources = {name: placed.statement for name in GRADED_NAMES if (placed := program.source_of(name))}
    return {name for name, source in sources.items() if not source.is_blank and not source.is_import}


def find_submission(paths: Sequence[Path], beside: Sequence[Document] = ()) -> Submission:
    """Raises NothingToGrade or Refused, with a message for the student. Files `beside` are only imported."""
    upload = Upload()
    documents, names = _read_all(upload, paths)
    importable = [*documents, *(script for script in beside if script.name not in names)]
    candidates = [
        Submission(Program(document), _modules_beside(document, importable))
        for document in documents
        if any(_GRADED_NAME.search(cell.source) for cell in document.cells)
    ]
    chosen = _choose(candidates) if len(candidates) > 1 else next(iter(candidates), None)
    if chosen is None or (upload.problems and not chosen.work_done()[0]) or not _holds_a_question(chosen):
        found = ", ".join(names[:10]) + ", …" * (len(names) > 10) or "no files"
        raise NothingToGrade(
            " ".join(upload.problems[:5])
            + " Expected a notebook or a Python script with the assignment's functions, such as"
            f" {HANDOUT}.ipynb or {HANDOUT}.py. Found: {found}."
        )
    chosen.notes += upload.problems[:5]
    return chosen


def _read_all(upload: Upload, paths: Sequence[Path]) -> tuple[list[Document], list[str]]:
    """The notebooks and scripts, and the names of all files."""
    documents, names, text_bytes = [], [], 0
    for file, head in (found for path in paths for found in upload.walk(path)):
        names.append(file.name)
        if document := _read(upload, file, head):
            documents.append(document)
            text_bytes += sum(len(cell.source) for cell in document.cells)
        if text_bytes > MAX_TOTAL_TEXT_BYTES:
            raise Refused(
                f"The upload holds more than the limit of {MAX_TOTAL_TEXT_BYTES // MB} MB of code and text."
            )
    return documents, names


def _holds_a_question(submission: Submission) -> bool:
    program = submission.program
    return any(program.bindings(name) for name in GRADED_NAMES) or submission.work_done()[0] > 0


def _read(upload: Upload, file: File, head: bytes) -> Document | None:
    start, suffix = decode(head).lstrip(), posixpath.splitext(file.name)[1].lower()
    try:
        if start.startswith("{") and (suffix == ".ipynb" or re.search('"(cells|nbformat|metadata)"', start)):
            return read_notebook(file.name, upload.read(file))
        if file.size > MAX_CODE_BYTES and suffix == ".py":
            raise Refused(f"{file.name} holds more than the limit of {MAX_CODE_BYTES // MB} MB of code.")
        is_text = "\0\0" not in start and not re.match(r"%PDF|<|\{\\rtf", start) and suffix != ".csv"
        text = decode(upload.read(file)) if is_text and file.size <= MAX_CODE_BYTES else ""
        if "OK_FORMAT" in text:  # a copy of one of our tests
            return None
        if suffix == ".py" or re.search(r"(?m)^(def \w+ ?\(|\w+ = )", text) and _GRADED_NAME.search(text):
            return read_script(file.name, text)
        if suffix == ".ipynb":
            raise Damaged("it is empty" if not start else "it does not hold a notebook")
    except (Damaged, *UNREADABLE) as error:
        upload.problems.append(f"{file.name} is damaged: {error}. Save it and upload it again.")
    return None


def _modules_beside(graded: Document, documents: list[Document]) -> dict[str, Document]:
    folder = posixpath.dirname(graded.name)
    scripts = [other for other in documents if other is not graded and other.name.endswith(".py")]
    for cell in graded.cells:
        if match := _WRITTEN_MODULE.match(cell.source):
            scripts.append(read_script(posixpath.join(folder, match[1]), cell.source[match.end() :]))
    paths = {script.name.removesuffix(".py").removesuffix("/__init__"): script for script in scripts}
    # By its bare name from anywhere, as after sys.path.append; by its path from the graded file's folder.
    modules = {posixpath.basename(path): script for path, script in paths.items()}
    prefix = f"{folder}/" if folder else ""
    modules |= {p.removeprefix(prefix).replace("/", "."): s for p, s in paths.items() if p.startswith(prefix)}
    return modules


def _choose(candidates: list[Submission]) -> Submission:
    """The most answers win. A checkpoint counts only where nothing else holds any."""

    def rank(candidate: Submission) -> tuple[object, ...]:
        document = candidate.program.document
        answers, own = candidate.work_done()
        copy = re.search(rf"(?:^|/){HANDOUT}(?:[ _-]*\(?(\d{{1,3}})\)?)?\.\w+$", document.name)
        is_current = ".ipynb_checkpoints/" not in document.name
        copy_number = int(copy[1] or 0) if copy else -1
        return (
            answers > 0,
            is_current,
            answers,
            own,
            document.is_notebook,
            -document.name.count("/"),
            copy_number,
        )

    ranked = sorted(
        ((rank(candidate), candidate) for candidate in candidates), key=lambda pair: pair[0], reverse=True
    )
    chosen = ranked[0][1]
    imported = [program.document for program in chosen._programs.values()]
    chosen.rivals = [
        other.program.document.name
        for (_, is_current, _, own, *_), other in ranked[1:]
        if own and is_current and other.program.document not in imported
    ]
    if chosen.rivals:
        chosen.notes.append(
            f"There is also work in {', '.join(chosen.rivals[:5])}. One file is graded: the one with the "
            "most answers, and in a tie the notebook. If that is the wrong one, upload the right file alone."
        )
    return chosen
