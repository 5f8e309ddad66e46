"""The feedback page's two pictures, as coordinates for SVG. matplotlib would take longer than the grading."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from logreg_grader.result import Fit
from logreg_lab.checking.models import TUMOUR_DESCENT
from logreg_reference import solution

WIDTH, HEIGHT = 300, 220


@dataclass(frozen=True)
class Picture:
    title: str
    x_label: str
    y_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    expected: str = ""
    yours: str = ""
    dots: tuple[tuple[float, float, bool], ...] = ()

    def place(self, x: Any, y: Any) -> list[list[float]]:
        across = (np.asarray(x) - self.x_range[0]) / (self.x_range[1] - self.x_range[0]) * WIDTH
        down = (self.y_range[1] - np.asarray(y)) / (self.y_range[1] - self.y_range[0]) * HEIGHT
        return list(np.column_stack([across, down]).clip(-1e6, 1e6).round(1).tolist())

    def line(self, x: Any, y: Any) -> str:
        return " ".join(f"{across},{down}" for across, down in self.place(x, y))


def pictures(fit: Fit) -> list[Picture]:
    boundary, curve = _expected()
    with np.errstate(all="ignore"):
        return [
            replace(boundary, yours=_boundary(boundary, np.array(fit.theta))),
            replace(curve, yours=_curve(curve, fit.history)),
        ]


@cache
def _expected() -> tuple[Picture, Picture]:
    _, X, y, _, steps = TUMOUR_DESCENT
    theta, history = solution.gradient_descent(*TUMOUR_DESCENT)
    boundary = Picture(
        "Boundary", "radius (standardised)", "texture (standardised)", (-2.5, 2.5), (-2.5, 2.5)
    )
    curve = Picture("Learning curve", "step", "cost", (0, steps), (0, 1))
    dots = tuple(
        (across, down, bool(label))
        for (across, down), label in zip(boundary.place(X[:, 1], X[:, 2]), y, strict=True)
    )
    boundary = replace(boundary, expected=_boundary(boundary, theta), dots=dots)
    return boundary, replace(curve, expected=_curve(curve, history))


def _boundary(picture: Picture, theta: Any) -> str:
    x1 = np.array(picture.x_range)
    return picture.line(x1, solution.boundary_line(theta, x1)) if theta[2] else ""


def _curve(picture: Picture, history: list[float]) -> str:
    first = 0 if len(history) > picture.x_range[1] else 1
    return picture.line(np.arange(len(history)) + first, history)
