"""A result in the instructor's terminal, hidden checks included."""

from textwrap import indent

import click

from logreg_grader.course import Course
from logreg_grader.render import summary
from logreg_grader.result import Result
from logreg_lab.reading.written import written_problem


def print_result(result: Result, course: Course) -> None:
    for question in result.questions if result.status == "graded" else []:
        passed = question.public.passed and question.hidden.passed
        mark = click.style("pass", fg="green") if passed else click.style("FAIL", fg="red", bold=True)
        click.echo(f"{mark}  {question.id:<22}{question.score:>6g} / {question.max_score:g}")
        part = question.hidden if question.public.passed and not passed else question.public
        if not passed or part.follow_through:
            click.echo(indent(part.feedback, " " * 8))
    for answer in result.written if result.status == "graded" else []:
        if problem := written_problem(answer.id, answer.text):
            click.echo(f"{answer.id}: {problem}")
    click.echo("\n".join(["", *summary(result, course, released=True)]))
    if result.status == "grader_error":
        click.echo("\n".join(result.review), err=True)
