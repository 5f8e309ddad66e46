"""`logreg verify`: proof that right code passes, and that wrong code is caught and named."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import click

from logreg_grader import handout
from logreg_grader.course import Course
from logreg_grader.errors import UserError
from logreg_grader.grading import Grader
from logreg_grader.hidden_inputs import hidden_cases
from logreg_grader.mutants import mutants
from logreg_grader.record import public_run, trusted_stand_in
from logreg_grader.result import Result
from logreg_grader.sandbox.client import can_confine
from logreg_lab.checking.otter_files import public_cases
from logreg_lab.checking.recorded import Hint
from logreg_lab.checking.runs import run_cases
from logreg_lab.checking.verdict import verdict_on
from logreg_lab.questions import QUESTIONS
from logreg_reference.catalogue import accepted_mutants, mistakes, styles

Misses = Iterator[str | None]  # one item for each thing tried: None where it held


@dataclass
class Proof:
    grader: Grader
    folder: Path
    seeds: range

    @property
    def functions(self) -> list[str]:
        return [question.id for question in self.grader.course.assigned if question.is_code]

    def grade(self, code: Mapping[str, str]) -> Result:
        """Through the whole grader, as a script in which all else is right."""
        answers = [f"{name} = {value!r}" for name, value in handout.right_answers().items()]
        imports = "import numpy as np\nimport matplotlib.pyplot as plt"
        return self.grade_text(
            "\n\n".join([imports, *{**handout.solution_code(), **code}.values(), *answers])
        )

    def grade_text(self, text: str) -> Result:
        (self.folder / "work").write_text(text, encoding="utf-8")
        result = self.grader.grade([self.folder / "work"])
        if result.status != "graded":
            raise UserError("\n".join(["The grader failed:", *result.review]))
        return result

    def handouts(self) -> Misses:
        for write in (handout.as_notebook, handout.as_script):
            lost = _lost(self.grade_text(write(handout.solved(self.grader.course))))
            yield f"the solved handout loses points in {lost}" if lost else None
            earned = self.grade_text(write(handout.blank(self.grader.course))).score
            yield f"the blank handout earns {earned:g}" if earned else None

    def styles_together(self) -> Misses:
        """Mixed in whole submissions, since one style must also work on top of another."""
        for chosen in zip_longest(*(styles(name).values() for name in self.functions)):
            result = self.grade(
                {name: code for name, code in zip(self.functions, chosen, strict=True) if code}
            )
            hinted = [question.id for question in result.questions if question.public.mistakes]
            amiss = _lost(result) + hinted
            yield f"a mix of right styles fails or is hinted in {amiss}" if amiss else None

    def styles_on_seeds(self) -> Misses:
        for name in self.functions:
            for style, code in {**styles(name), "reference": handout.solution_code()[name]}.items():
                failing = [seed for seed in self.seeds if not _passes_hidden(name, code, seed)]
                passes = public_run(name, code).passed and not failing
                yield None if passes else f"{name}.{style} is right, but fails (hidden seeds: {failing})"

    def mistakes_cost_once(self) -> Misses:
        for name in self.functions:
            for mistake in mistakes(name):
                result = self.grade({name: mistake.spellings[0]})
                named = [hint for question in result.questions for hint in question.public.mistakes]
                holds = _lost(result) == [name] and named[:1] == [mistake.id]
                miss = f"{mistake.id} loses points in {_lost(result)}, and is named as {named}"
                yield None if holds else miss

    def spellings_named(self) -> Misses:
        for name in self.functions:
            for mistake in mistakes(name):
                for number, code in enumerate(mistake.spellings, start=1):
                    function = trusted_stand_in(name, code)
                    run = run_cases(public_cases(name), {name: function})
                    hints = verdict_on(function, run).hints
                    spelling, named = f"{mistake.id} ({number})", [hint.id for hint in hints]
                    if hints[:1] != [Hint(mistake.id, mistake.hint)]:
                        yield f"{spelling} is named as {named}. After an edit, run `make generated`"
                    elif run.passed_cases and any(_passes_hidden(name, code, seed) for seed in self.seeds):
                        yield f"{spelling} passes the hidden cases on some seed"
                    else:
                        yield None

    def mutants_caught(self) -> Misses:
        for name in self.functions:
            accepted = accepted_mutants(name)
            for line, code in mutants(handout.solution_code()[name]):
                if not public_run(name, code).passed:
                    yield None
                elif not _passes_hidden(name, code, self.seeds[0]):
                    yield f"{name}: only hidden cases catch {json.dumps(line)}"
                elif line in accepted:
                    click.echo(f"      survives in {name}: {line}\n          {accepted[line]}")
                    yield None
                else:
                    yield f"{name}: {json.dumps(line)} survives. Add a case, or an [accepted_mutants] entry"

    def shortcuts(self) -> Misses:
        for value in ["None", "0", "1", "0.5", "np.zeros(3)", "arguments[0]", "(arguments[0], [])"]:
            result = self.grade(
                {name: f"def {name}(*arguments):\n    return {value}" for name in self.functions}
            )
            earning = [
                question.id
                for question in result.questions
                if question.id in self.functions and question.score
            ]
            yield f"always returning {value} earns points in {earning}" if earning else None
        result = self.grade({name: _lookup(name) for name in self.functions})
        code = [question for question in result.questions if question.id in self.functions]
        earned, possible = sum(one.score for one in code), sum(one.max_score for one in code)
        click.echo(f"      looking up the public inputs earns {earned:g} of {possible:g} code points")
        yield f"a lookup table earns {earned:g} of {possible:g}" if not 0 < earned <= possible / 3 else None

    def same_demands(self) -> Misses:
        for name in self.functions:
            public, hidden = {case.title for case in public_cases(name)}, hidden_cases(name, self.seeds[0])
            holds = all(case.title in public for case in hidden) and any(case.is_ordinary for case in hidden)
            yield None if holds else f"{name}: a hidden case has no public twin, or none is @ordinary"


def _lost(result: Result) -> list[str]:
    return [
        question.id
        for question in result.questions
        if not (question.public.passed and question.hidden.passed)
    ]


def _passes_hidden(name: str, code: str, seed: int) -> bool:
    return run_cases(hidden_cases(name, seed), {name: trusted_stand_in(name, code)}).passed


def _lookup(name: str) -> str:
    """A function that is right on exactly the public inputs."""
    right = handout.solution_code()[name]
    function = trusted_stand_in(name, right)
    run_cases(public_cases(name), {name: function})
    known = [repr(arguments) for arguments, _ in function.calls]
    return (
        f"{right.replace(f'def {name}(', f'def table_{name}(')}\n\n"
        f"def {name}(*arguments):\n    return table_{name}(*arguments) if repr(arguments) in {known!r} else 0"
    )


def verify_all(course: Course, seeds: int) -> bool:
    """Every function is proved, on or off, so that turning one on later is safe."""
    settings = course.model_dump()
    settings["questions"] = {
        name: settings["questions"].get(name, {}) | {"enabled": True} for name in QUESTIONS
    }
    all_hold = True
    with tempfile.TemporaryDirectory() as folder, Grader(Course(**settings), can_confine()) as grader:
        proof = Proof(grader, Path(folder), range(course.seed, course.seed + seeds))
        for claim, misses in [
            ("handouts: the solved ones get full marks, the blank ones 0", proof.handouts()),
            ("functions: every hidden case repeats a public one", proof.same_demands()),
            (f"right styles pass on {seeds} hidden seeds", proof.styles_on_seeds()),
            ("mixes of right styles get full marks and no hint", proof.styles_together()),
            (
                "mistakes lose points in their own question alone, and get their own hint",
                proof.mistakes_cost_once(),
            ),
            ("spellings of those mistakes fail a public case and are named", proof.spellings_named()),
            ("mutants of the reference are caught, or listed with a reason", proof.mutants_caught()),
            ("shortcuts earn nothing, or at most a third for a lookup table", proof.shortcuts()),
        ]:
            tried = list(misses)
            missed = [miss for miss in tried if miss]
            click.echo(f"{'MISS' if missed else 'ok':<6}{len(tried) - len(missed)} of {len(tried)} {claim}")
            click.echo("".join(f"      {miss}\n" for miss in missed[:20]), nl=False)
            all_hold &= not missed
    return all_hold
