"""The mean log loss of a sigmoid."""

import math

import numpy as np

from gdviz.data.dataset import Dataset, Floats, Ints
from gdviz.descent.objective import Model, Pair

DRAWN_BINS = 200
CACHED = 12_000  # Floats worked on at a time: few enough to stay in the processor's cache.


def _parts(count: int, size: int) -> list[slice]:
    return [slice(first, first + size) for first in range(0, count, size)]


def _sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(scores / 2)


class LogisticFit(Model):
    loss_name = "log loss"
    minimum_name = "best fit"
    loss_scale = math.log(2)

    def __init__(self, data: Dataset, standardised: bool = False) -> None:
        super().__init__(data, standardised)
        # Rows that share an x are summed once.
        self._values, counts = np.unique(self.x, return_counts=True)
        self._shares = counts / len(data)
        self._positive = np.array([data.y.mean(), np.mean(data.y * self.x)])
        zeros, ones = data.x[data.y == 0], data.x[data.y == 1]
        self.separable = bool(zeros.max() <= ones.min() or ones.max() <= zeros.min())
        self._best = None if self.separable else _scikit_learn_fit(data)
        self.minima = np.empty((0, 2)) if self._best is None else self.from_data_units(self._best)[None]
        self.step_budget = 2000 if self.separable else int(np.clip(2e8 / self.rows_a_step, 3000, 100_000))
        self._set_gauges(4.0)

    @property
    def rows_a_step(self) -> int:
        return len(self._values)

    def loss(self, points: Floats) -> Floats:
        return self._loss_over(points, self._values, self._shares)

    def drawn_loss(self, points: Floats) -> Floats:
        if len(self._values) <= DRAWN_BINS:
            return self.loss(points)
        shares = np.histogram(self._values, DRAWN_BINS, weights=self._shares)[0]
        sums = np.histogram(self._values, DRAWN_BINS, weights=self._shares * self._values)[0]
        return self._loss_over(points, sums[shares > 0] / shares[shares > 0], shares[shares > 0])

    def _loss_over(self, points: Floats, values: Floats, shares: Floats) -> Floats:
        flat, block = points.reshape(-1, 2), max(1, CACHED // len(values))
        losses = -flat @ self._positive
        for part in _parts(len(flat), block):
            for rows in _parts(len(values), CACHED):
                scores = flat[part, :1] + flat[part, 1:] * values[rows]
                losses[part] += (np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))) @ shares[rows]
        return np.maximum(losses, 0).reshape(points.shape[:-1])

    def gradient(self, a: float, b: float) -> Pair:
        by_a, by_b = (-self._positive).tolist()
        for rows in _parts(len(self._values), CACHED):
            predicted = _sigmoid(a + b * self._values[rows]) * self._shares[rows]
            by_a, by_b = by_a + float(predicted.sum()), by_b + float(predicted.dot(self._values[rows]))
        return by_a, by_b

    def batch_gradient(self, a: float, b: float, rows: Ints) -> Pair:
        x = self.x[rows]
        errors = _sigmoid(a + b * x) - self.data.y[rows]
        return float(errors.sum()) / len(rows), float(errors.dot(x)) / len(rows)

    def hessian(self, point: Floats) -> Floats:
        predicted = _sigmoid(point[0] + point[1] * self._values)
        design = np.stack([np.ones_like(self._values), self._values])
        hessian: Floats = (design * (predicted * (1 - predicted) * self._shares)) @ design.T
        return hessian

    def predict(self, params: Floats, x: Floats) -> Floats:
        return _sigmoid(params[..., :1] + params[..., 1:] * x)

    def baseline(self) -> Floats | None:
        return self._best


def _scikit_learn_fit(data: Dataset) -> Floats:
    from sklearn.linear_model import LogisticRegression

    mean, spread = data.x.mean(), data.x.std()
    # scikit-learn 1.10, which Python 3.11 cannot install, renames the penalty.
    no_penalty = {"alpha": 0.0} if "alpha" in LogisticRegression().get_params() else {"C": np.inf}
    solver = LogisticRegression(**no_penalty, solver="newton-cg", tol=1e-12, max_iter=200)
    fit = solver.fit(((data.x - mean) / spread)[:, None], data.y)
    slope = fit.coef_[0, 0] / spread
    return np.array([fit.intercept_[0] - slope * mean, slope])
