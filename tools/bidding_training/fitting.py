"""Fits networks to examples, and rounds their weights to the core's whole numbers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.expressions import Table
from redouble.conditions.networks import FIRST_WIDTH, LAYER_SHIFT, OUTPUT_SHIFT, SECOND_WIDTH
from tools.bidding_training.examples import CHOICE, DEAL, INPUTS, SIZE, TARGET, Examples

Floats = NDArray[np.float32]
_CHOICES_A_BATCH, _RATE = 512, 0.002
# One deal in so many is kept back, to measure the fit.
_KEPT_BACK = 20


class Model:
    """A network in floating point, which counts in tricks or IMPs, with Adam's running means."""

    def __init__(self, inputs: NDArray[np.int32], chance: np.random.Generator) -> None:
        sample = inputs[:: len(inputs) // 100_000 + 1].astype(np.float32)
        self.centre, self.scale = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.3)
        sizes = (inputs.shape[1], FIRST_WIDTH, SECOND_WIDTH, 1)
        self.weights: list[Floats] = []
        for before, after in pairwise(sizes):
            spread = (0.1 if after == 1 else 1) / np.sqrt(before)
            self.weights.append(chance.normal(0, spread, (before, after)).astype(np.float32))
            self.weights.append(np.zeros(after, np.float32))
        self._means = [(np.zeros_like(each), np.zeros_like(each)) for each in self.weights]
        self._layers: list[Floats] = []

    def corrections(self, inputs: NDArray[np.int32]) -> Floats:
        self._layers = [(inputs.astype(np.float32) - self.centre) / self.scale]
        for weights, biases in zip(self.weights[:4:2], self.weights[1:4:2], strict=True):
            self._layers.append(np.maximum(self._layers[-1] @ weights + biases, 0))
        return (self._layers[-1] @ self.weights[4] + self.weights[5])[:, 0]

    def learn(self, errors: Floats, rate: float, decay: float) -> None:
        """From the errors of the last corrections."""
        slope, slopes = errors[:, None], []
        for depth in (2, 1, 0):
            layer = self._layers[depth]
            slopes += [slope.sum(axis=0), layer.T @ slope]
            slope = (slope @ self.weights[2 * depth].T) * (layer > 0) if depth else slope
        for weights, step, (mean, square) in zip(
            self.weights, slopes[::-1], self._means, strict=True
        ):
            mean += 0.1 * (step - mean)
            square += 0.01 * (step * step - square)
            weights -= rate * (
                mean / (np.sqrt(square) + 1e-3) + decay * (weights.ndim - 1) * weights
            )

    def table(self) -> Table:
        first, first_biases, second, second_biases, last, last_bias = self.weights
        unit, wide = 2**LAYER_SHIFT, 4**LAYER_SHIFT
        rows = np.rint(wide * first.astype(float) / self.scale[:, None])
        output = 100 * 2**OUTPUT_SHIFT
        parts = [
            rows, wide * first_biases - self.centre @ rows, unit * second.T, wide * second_biases,
            output / unit * last, output * (last_bias + 0.005),
        ]  # fmt: skip
        return np.rint(np.concatenate([each.ravel() for each in parts])).astype(np.int32)


class _Batch(NamedTuple):
    """Whole choices: their rows for each network, and for all the rows their choice's place."""

    rows: list[NDArray[np.int32]]
    choices: NDArray[np.intp]


def _batches(parts: Sequence[NDArray[np.int32]], chance: np.random.Generator) -> Iterator[_Batch]:
    count = max(int(part[:, CHOICE].max()) for part in parts) + 1
    batches = (
        len(np.unique(np.concatenate([part[:, CHOICE] for part in parts]))) // _CHOICES_A_BATCH + 1
    )
    batch_of, pieces = chance.integers(batches, size=count), []
    for part in parts:
        places = batch_of[part[:, CHOICE]]
        ends = np.bincount(places, minlength=batches).cumsum()
        pieces.append(np.split(part[np.argsort(places, kind="stable")], ends[:-1]))
    for rows in zip(*pieces, strict=True):
        numbers = np.concatenate([each[:, CHOICE] for each in rows])
        yield _Batch(list(rows), np.unique(numbers, return_inverse=True)[1])


def _errors(
    models: Sequence[Model], batch: _Batch, *, corrected: bool = True
) -> tuple[Floats, float]:
    """Only differences within a choice count, so each error is less its choice's mean. The sum of
    squares includes the passes'."""
    misses = np.concatenate([
        (rows[:, INPUTS] - rows[:, TARGET]) / 100 + corrected * model.corrections(rows[:, INPUTS:])
        for model, rows in zip(models, batch.rows, strict=True)
    ])  # fmt: skip
    sizes = np.concatenate([rows[:, SIZE] for rows in batch.rows])
    errors = misses - np.bincount(batch.choices, misses)[batch.choices] / sizes
    return errors.astype(np.float32), float(errors @ misses)


def fit(examples: Examples, epochs: int, decay: float) -> dict[str, Table]:
    """Networks whose examples share choices."""
    chance, parts = np.random.default_rng(1), list(examples.values())
    models = [Model(part[:, INPUTS:], chance) for part in parts]
    learning, kept_back = (
        list(_batches([p[(p[:, DEAL] % _KEPT_BACK == 0) == is_kept] for p in parts], chance))
        for is_kept in (False, True)
    )
    order = np.concatenate([chance.permutation(len(learning)) for _ in range(epochs)])
    for step, place in enumerate(order):
        batch, rate = learning[place], _RATE * min(step / 100, 1 - step / len(order))
        ends = np.cumsum([len(rows) for rows in batch.rows])
        for model, errors in zip(
            models, np.split(_errors(models, batch)[0], ends[:-1]), strict=True
        ):
            model.learn(errors, rate, decay)
    choices = sum(int(batch.choices.max()) + 1 for batch in kept_back)
    before, after = (
        np.sqrt(2 * sum(_errors(models, each, corrected=flag)[1] for each in kept_back) / choices)
        for flag in (False, True)
    )
    rows = sum(map(len, parts))
    print(f"{' and '.join(examples)}: {rows:,} examples, error {before:.3f} then {after:.3f}")
    return {name: model.table() for name, model in zip(examples, models, strict=True)}
