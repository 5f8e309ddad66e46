import numpy as np
from otter.test_files import test_case

from logreg_grader.hidden_inputs import Draw
from logreg_lab.checking.drawings import has_labels, shows_boundary, shows_classes
from logreg_lab.checking.expect import call, expect, ordinary, unchanged
from logreg_lab.running.stand_in import StandIn
from logreg_reference import solution

OK_FORMAT = False
name = "plot_boundary"

draw = Draw(name)
# As wide as the public data, so that a line which is long enough there is long enough here.
SPREADS = [[-2, *(np.linspace(-1.5, 1.4, 7) + draw.signed(7, low=0, high=0.1)), 1.9] for _ in range(2)]
X = np.column_stack([np.ones(9), *draw.rng.permuted(SPREADS, axis=1)])
SLOPE, HEIGHT = draw.signed(2, low=0.35, high=0.55)
THETA = np.array([HEIGHT, SLOPE, -1]) * draw.signed(1, low=1.5, high=2.2)
Y = solution.predict(THETA, X).astype(float)
Y[[np.argmin(X @ THETA), np.argmax(X @ THETA)]] = 1, 0  # so that marking points by prediction shows
EXAMPLES = [call(THETA, X, Y)]


@test_case(name="The boundary, across the data", points=4)
@ordinary
def boundary(plot_boundary: StandIn) -> None:
    expect(plot_boundary, EXAMPLES, shows_boundary)


@test_case(name="Both classes, told apart", points=3)
@ordinary
def classes(plot_boundary: StandIn) -> None:
    expect(plot_boundary, EXAMPLES, shows_classes)


@test_case(name="Both axes labelled", points=2)
def labels(plot_boundary: StandIn) -> None:
    expect(plot_boundary, EXAMPLES, has_labels)


@test_case(name="Arguments left unchanged", points=1)
def arguments(plot_boundary: StandIn) -> None:
    expect(plot_boundary, EXAMPLES, unchanged)
