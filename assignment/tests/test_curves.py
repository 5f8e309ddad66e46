"""The figures' recorded curves are what the reference gives. Run this file to record them again."""

import json

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.optimize import minimize

from logreg_lab import data
from logreg_reference import solution

FILE = data.FOLDER / "curves.json"


def rounded(values):
    return np.round(values, 4).tolist()


def best_theta(X, y, lam=0.0):
    def curvature(theta, X, y, lam):
        h = solution.predict_proba(theta, X)
        return (X.T * h * (1 - h) @ X + lam * np.diag(np.arange(len(theta)) > 0)) / len(y)

    derivatives = {"jac": solution.regularized_gradient, "hess": curvature}
    start = np.zeros(X.shape[1])
    return minimize(solution.regularized_cost, start, (X, y, lam), "trust-exact", tol=1e-10, **derivatives).x


def outlier():
    sizes, labels = [0.5, 1, 1.6, 2.2, 2.8, 3.4, 5, 4.7, 5.5, 6.1, 6.7, 8, 22], [0] * 7 + [1] * 6
    fits = []
    for count in (12, 13):
        theta = best_theta(solution.add_intercept(np.array(sizes[:count])), np.array(labels[:count]))
        x = np.linspace(0, 23, 116)
        h = solution.predict_proba(theta, solution.add_intercept(x))
        fits.append({"sizes": sizes[:count], "labels": labels[:count], "x": rounded(x), "h": rounded(h)})
    return fits


def s_curve():
    z = np.linspace(-8, 8, 65)
    return {"z": rounded(z), "h": rounded(solution.sigmoid(z))}


def two_costs():
    X, y = np.array([[1, 1, 1, 1, 0.4, 5, 6]]).T, np.array([1, 1, 1, 1, 0, 0, 0])
    thetas = np.linspace(-6, 7, 157)[:, None]
    return {
        "weight": rounded(thetas[:, 0]),
        "squared": rounded([np.mean((solution.predict_proba(theta, X) - y) ** 2) for theta in thetas]),
        # From the scores, since clipping would flatten the ends of the bowl.
        "log": rounded([np.mean(np.logaddexp(0, X @ theta * (1 - 2 * y))) for theta in thetas]),
    }


def loss():
    h = np.geomspace(0.005, 1, 50)
    return {"h": rounded(h), "loss": rounded([solution.log_loss(np.ones(1), np.array([p])) for p in h])}


def penalties():
    island = data.island()
    across, up = np.meshgrid(*[np.linspace(-1, 1, 50)] * 2)
    grid = solution.polynomial_features(across.ravel(), up.ravel(), 6)
    fits = []
    for lam in (0.000001, 0.1, 22):
        theta = best_theta(solution.polynomial_features(*island.features.T, 6), island.labels, lam)
        contour = Figure().subplots().contour(across, up, (grid @ theta).reshape(across.shape), [0])
        fits.append({"lam": lam, "boundary": [rounded(piece) for piece in contour.allsegs[0]]})
    return fits


CURVES = [outlier, s_curve, two_costs, loss, penalties]


def numbers(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [number for item in value for number in numbers(item)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("curve", CURVES)
def test_recorded_curve_is_true(curve):
    recorded = json.loads(FILE.read_bytes())[curve.__name__]
    assert numbers(recorded) == pytest.approx(numbers(curve()), abs=1e-3)


def test_squared_error_has_two_dips_and_log_loss_is_convex():
    curves = two_costs()
    slopes = np.diff(curves["squared"])
    assert np.sum(np.diff(np.sign(slopes[slopes != 0])) > 0) == 2
    assert np.diff(curves["log"], 2).min() > -3e-4  # the points are rounded


if __name__ == "__main__":
    lines = [f'"{curve.__name__}": {json.dumps(curve())}' for curve in CURVES]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
