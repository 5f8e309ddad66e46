"""The lesson's data. The credit for the two real data sets is in datasets/README.md."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FOLDER = Path(__file__).with_name("datasets")


@dataclass(frozen=True)
class Examples:
    features: Array  # one row per example, with no intercept column
    labels: Array  # 0.0 or 1.0
    feature_names: tuple[str, ...] = ("$x_1$", "$x_2$")
    class_names: tuple[str, str] = ("y = 0", "y = 1")


@dataclass(frozen=True)
class Splits:
    train: Examples
    validation: Examples
    test: Examples


def tumours() -> Splits:
    """Breast tumours, by the mean radius and texture of their cell nuclei. 1 is malignant."""
    _, features, labels = read("wdbc.csv")
    names = ("radius (standardised)", "texture (standardised)")
    return split(Examples(features[:, :2], labels, names, ("benign", "malignant")))


def emails() -> Splits:
    """E-mails, by how often they use certain words, signs and capitals. 1 is spam."""
    names, features, labels = read("spambase.csv")
    # A repeated e-mail could land in two splits and flatter the test result.
    _, firsts = np.unique(features, axis=0, return_index=True)
    firsts.sort()
    # The logarithm keeps a few huge counts from swamping the rest.
    return split(Examples(np.log1p(features[firsts]), labels[firsts], names, ("not spam", "spam")))


def two_clouds() -> Examples:
    """Made-up points in two groups that a straight line can separate."""
    labels = np.repeat([0.0, 1.0], 25)
    centres = 0.9 + 1.2 * labels[:, None]
    return Examples(centres + _random().normal(scale=0.3, size=(len(labels), 2)), labels)


def island() -> Examples:
    """Made-up points: class 1 in the middle, class 0 all round it, and some overlap."""
    random = _random()
    features = random.uniform(-1, 1, size=(120, 2))
    distances = np.hypot(*features.T) + random.normal(scale=0.13, size=len(features))
    return Examples(features, (distances < 0.7).astype(float))


def read(file_name: str) -> tuple[tuple[str, ...], Array, Array]:
    """A data file's feature names, features and labels, as they are stored."""
    header, *rows = (FOLDER / file_name).read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(rows, delimiter=",")
    return tuple(header.split(",")[:-1]), table[:, :-1], table[:, -1]


def split(examples: Examples) -> Splits:
    """Shuffle, cut 60:20:20, and standardise all three parts by the training part's mean and spread."""
    count = len(examples.labels)
    parts = np.split(_random().permutation(count), [count * 3 // 5, count * 4 // 5])
    training = examples.features[parts[0]]
    scaled = (examples.features - training.mean(axis=0)) / training.std(axis=0)
    names = examples.feature_names, examples.class_names
    return Splits(*(Examples(scaled[rows], examples.labels[rows], *names) for rows in parts))


def _random() -> np.random.RandomState:
    # Unlike default_rng, RandomState gives the same numbers in every NumPy version.
    return np.random.RandomState(0)
