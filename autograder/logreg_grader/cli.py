"""The `logreg` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from logreg_grader.errors import UserError

if TYPE_CHECKING:
    from logreg_grader.course import Course

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

out = partial(click.option, "--out", type=FOLDER, show_default=True, help="The folder to write into.")
config = click.option("--config", type=FILE, help="The course file. Without it, the defaults apply.")
unconfined = click.option(
    "--unconfined", is_flag=True, help="Run student code with no sandbox (macOS, Windows)."
)
release = click.option("--release", is_flag=True, help="Show hidden results in the students' feedback pages.")
roster = click.option(
    "--roster", type=FILE, help="Your exported Canvas gradebook or Moodle worksheet, to fill in."
)
column = click.option("--column", help="The roster's column to fill in, where it is not clear.")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from error


def _course(path: Path | None) -> "Course":
    from logreg_grader.course import load_course

    if path is None and Path("course.toml").exists():
        click.echo(
            "Using the defaults. To use the course.toml in this folder, add --config course.toml.", err=True
        )
    return load_course(path)


@click.group(cls=Commands)
def main() -> None:
    """Build and grade the logistic-regression assignment."""


@main.command()
@out(default="dist")
@config
def build(out: Path, config: Path | None) -> None:
    """Write student.zip, autograder.zip and the staff key."""
    from logreg_grader.build import build_all

    build_all(_course(config), out)


@main.command()
@click.argument("submission", type=EXISTING)
@out(default="result")
@release
@unconfined
@config
def grade(submission: Path, out: Path, release: bool, unconfined: bool, config: Path | None) -> None:
    """Grade one file, folder or zip."""
    from logreg_grader.sandbox.client import Sandbox

    sandbox = None if unconfined else Sandbox()  # it warms up while the rest loads
    from logreg_grader.grading import Grader
    from logreg_grader.render import write_result
    from logreg_grader.terminal import print_result

    course = _course(config)
    with Grader(course, confined=not unconfined, sandbox=sandbox) as grader:
        result = grader.grade([submission])
    write_result(result, out, course, release=release)
    print_result(result, course)
    click.echo(f"Wrote {out / 'results.json'} and {out / 'feedback.html'}.")
    sys.exit(1 if result.status == "grader_error" else 0)


@main.command()
@click.argument("source", type=EXISTING)
@out(default="graded")
@click.option("--jobs", type=click.IntRange(min=1), help="How many to grade at once.  [default: every core]")
@roster
@column
@release
@unconfined
@config
def grade_class(source: Path, out: Path, unconfined: bool, config: Path | None, **options: Any) -> None:
    """Grade a folder, a zip, or a Gradescope, Canvas or Moodle download."""
    from logreg_grader.classroom import run

    run.grade_class(source, out, _course(config), confined=not unconfined, **options)


@main.command()
@click.argument("graded", type=FOLDER, default="graded")
@roster
@column
@release
@config
def merge_marks(graded: Path, config: Path | None, **options: Any) -> None:
    """Read marking.xlsx into the gradebook and the feedback."""
    from logreg_grader.classroom import merge

    merge.merge_marks(graded, course=_course(config) if config else None, **options)


@main.command()
@click.option(
    "--seeds", type=click.IntRange(min=1), default=20, show_default=True, help="Hidden seeds to try."
)
@config
def verify(seeds: int, config: Path | None) -> None:
    """Prove that right code passes and wrong code is caught and named."""
    from logreg_grader.verify import verify_all

    sys.exit(0 if verify_all(_course(config), seeds) else 1)


@main.command()
@out(default="demo")
@config
def demo(out: Path, config: Path | None) -> None:
    """Build, then grade a made-up class."""
    from logreg_grader.demo import run_demo

    run_demo(_course(config), out)
