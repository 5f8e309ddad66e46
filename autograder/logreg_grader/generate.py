"""`make generated`: rewrites the committed files that are made from the handout and the catalogue."""

from pathlib import Path

from logreg_grader.build import templates
from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.record import hints_json
from logreg_lab.checking.recorded import HINTS_FILE

if __name__ == "__main__":
    write_whole(HINTS_FILE, hints_json())
    for name, content in templates(Course()).items():
        write_whole(Path("student_template", name), content)
