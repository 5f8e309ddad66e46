from typing import Any

from otter.test_files import test_case

from logreg_lab.checking.answers import read_answer

OK_FORMAT = False
name = "read_probability"


@test_case(name="chance_of_spam is readable", points=0)
def chance_of_spam_is_readable(chance_of_spam: Any) -> None:
    read_answer("chance_of_spam", chance_of_spam)


@test_case(name="chance_of_not_spam is readable", points=0)
def chance_of_not_spam_is_readable(chance_of_not_spam: Any) -> None:
    read_answer("chance_of_not_spam", chance_of_not_spam)


@test_case(name="predicted_class is readable", points=0)
def predicted_class_is_readable(predicted_class: Any) -> None:
    read_answer("predicted_class", predicted_class)
