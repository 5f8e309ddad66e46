from typing import Any

from otter.test_files import test_case

from logreg_grader.hidden_answers import expect_key

OK_FORMAT = False
name = "read_probability"


@test_case(name="chance_of_spam", points=1)
def chance_of_spam_is_right(chance_of_spam: Any) -> None:
    expect_key("chance_of_spam", chance_of_spam)


@test_case(name="chance_of_not_spam", points=1)
def chance_of_not_spam_is_right(chance_of_not_spam: Any) -> None:
    expect_key("chance_of_not_spam", chance_of_not_spam)


@test_case(name="predicted_class", points=2)
def predicted_class_is_right(predicted_class: Any) -> None:
    expect_key("predicted_class", predicted_class)
