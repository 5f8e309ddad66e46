"""Made-up students' work, for the demo and the benchmark."""

import random

from logreg_grader import handout
from logreg_grader.course import Course
from logreg_reference.catalogue import mistakes, styles
from logreg_reference.key import ANSWERS

WEAK_ANSWERS = ["Because of the sigmoid.", "I am not sure.", ""]


def made_up_work(course: Course, seed: int, *, as_script: bool, slip_rate: float = 0.1) -> str:
    """A whole handout, in a random mix of right styles and known mistakes."""
    rng = random.Random(seed)
    code, answers, written = {}, dict[str, object](handout.right_answers()), handout.model_answers()
    for question in course.assigned:
        slips = rng.random() < slip_rate
        if question.is_code:
            # As in a real class, a few mistakes are far commoner than the rest.
            known = mistakes(question.id)
            wrong = (
                rng.choices(known, [1 / rank**2 for rank in range(1, len(known) + 1)])
                if known and slips
                else []
            )
            right = list(styles(question.id).values()) or [handout.solution_code()[question.id]]
            code[question.id] = (
                rng.choice(wrong[0].spellings if wrong else right) + f"\n# made-up student {seed}"
            )
        elif slips:
            variable = rng.choice(list(question.answers))
            answers[variable] = rng.choice(list(ANSWERS[variable].wrong))
        if question.id in written and rng.random() < 3 * slip_rate:
            written[question.id] = rng.choice([*WEAK_ANSWERS, written[question.id].partition(". ")[0] + "."])
    write = handout.as_script if as_script else handout.as_notebook
    return write(handout.filled(course, code, answers, written))
