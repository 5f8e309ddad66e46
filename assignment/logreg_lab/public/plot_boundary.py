from otter.test_files import test_case

from logreg_lab.checking.drawings import has_labels, shows_boundary, shows_classes
from logreg_lab.checking.expect import call, expect, ordinary, unchanged
from logreg_lab.running.stand_in import StandIn

OK_FORMAT = False
name = "plot_boundary"

X = [
    [1, -2.0, -1.2],
    [1, -1.3, 1.7],
    [1, -0.6, -1.9],
    [1, 0.1, 0.9],
    [1, 0.7, -0.8],
    [1, 1.2, 2.0],
    [1, 1.9, 0.3],
]
EXAMPLES = [call([0.9, 1.2, -2.0], X, [1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0])]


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
