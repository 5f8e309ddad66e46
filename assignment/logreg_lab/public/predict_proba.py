from otter.test_files import test_case

from logreg_lab.checking.expect import call, close, expect, ordinary, same_shape, unchanged
from logreg_lab.checking.models import SQUARE, TALL, WHOLE, WIDE
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "predict_proba"

EXAMPLES = [
    call(*TALL[:2], gives=[0.2497399, 0.9370266, 0.1679816, 0.7310586, 0.6456563]),
    call(*SQUARE[:2], gives=[0.8021839, 0.2689414]),
    call(*WIDE[:2], gives=[0.1824255, 0.934011, 0.3658644]),
    call([1.0, 3.0], [[1, 2.0], [1, -2.5], [1, 0.1]], gives=[0.9990889, 0.0015012, 0.785835]),
]
ONE_ROW = [call([1.0, 3.0], [[1, 0.1]], gives=[0.785835])]
INTEGERS = [call(*WHOLE[:2], gives=[0.6456563, 0.4255575, 0.8698915, 0.2497399])]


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
