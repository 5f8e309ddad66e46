from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw, solved_by
from logreg_lab.checking.expect import close, expect, ordinary, same_shape, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "predict_proba"

draw = Draw(name)
EXAMPLES = solved_by(solution.predict_proba, *[(2 * theta, X) for theta, X, _ in draw.models()])
ONE_ROW = solved_by(solution.predict_proba, draw.model(1, 3)[:2])
INTEGERS = solved_by(solution.predict_proba, draw.model(6, 3, integers=True)[:2])


@test_case(name="Probabilities", points=5)
@ordinary
def values(predict_proba: StandIn) -> None:
    expect(predict_proba, EXAMPLES, close(1e-6))


@test_case(name="Integer arrays", points=1)
def integers(predict_proba: StandIn) -> None:
    expect(predict_proba, INTEGERS, close(1e-6))


@test_case(name="Shape (m,)", points=1)
def shape(predict_proba: StandIn) -> None:
    expect(predict_proba, EXAMPLES + ONE_ROW, same_shape)


@test_case(name="Arguments left unchanged", points=1)
def arguments(predict_proba: StandIn) -> None:
    expect(predict_proba, EXAMPLES, unchanged)
