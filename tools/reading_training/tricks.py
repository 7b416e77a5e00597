"""Fits the network that estimates double-dummy tricks, on solved deals."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from redouble.robot.bidding.simulation.likely_tricks import (
    HOLDING_INPUTS,
    INPUTS,
    arranged,
    chances_of_tricks,
)
from redouble.robot.play.carding import NOTRUMP
from tools.reading_training.training import train

_SIDE, _WIDTH = 64, 96
_BATCH, _RATE, _DECAY = 512, 0.006, 0.05
# One in so many of each batch is at notrump.
_AT_NOTRUMP = 3


class _Strain(nn.Module):
    """likely_tricks._scores in floating point."""

    def __init__(self, *, has_trumps: bool) -> None:
        super().__init__()
        self.side, self.side_second = nn.Linear(INPUTS, _SIDE), nn.Linear(_SIDE, _SIDE)
        self.trumps = nn.Linear(INPUTS, _SIDE) if has_trumps else None
        self.first = nn.Linear((2 + has_trumps) * _SIDE, _WIDTH)
        self.second, self.tricks = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, 14)

    def forward(self, inputs: Tensor) -> Tensor:
        sides = self.side_second(self.side(inputs[:, bool(self.trumps) :]).relu()).relu()
        parts = [sides.sum(dim=1), sides.amax(dim=1)]
        if self.trumps:
            parts.append(self.trumps(inputs[:, 0]).relu())
        hidden = self.first(torch.cat(parts, dim=1)).relu()
        return self.tricks(hidden + self.second(hidden).relu())


def _solved(paths: Sequence[Path]) -> tuple[np.ndarray, np.ndarray]:
    files = [np.load(path) for path in paths]
    hands, tricks = (np.concatenate([each[key] for each in files]) for key in ("hands", "tricks"))
    return hands, tricks.reshape(-1, 5, 4).astype(np.int64)


def fit(paths: Sequence[Path], steps: int) -> nn.Module:
    (hands, tricks), chance, _ = _solved(paths), np.random.default_rng(1), torch.manual_seed(1)
    network = nn.ModuleDict(
        {"suit": _Strain(has_trumps=True), "notrump": _Strain(has_trumps=False)}
    )
    split = _BATCH // _AT_NOTRUMP

    def loss() -> Tensor:
        rows, declarers = chance.integers(len(hands), size=_BATCH), chance.integers(4, size=_BATCH)
        strains = chance.integers(4, size=_BATCH)
        strains[:split] = NOTRUMP
        holdings = arranged(hands[rows], strains, declarers)
        inputs = torch.from_numpy(HOLDING_INPUTS[holdings]).flatten(2).float()
        scores = torch.cat([network["notrump"](inputs[:split]), network["suit"](inputs[split:])])
        return nn.functional.cross_entropy(
            scores, torch.from_numpy(tricks[rows, strains, declarers])
        )

    train(network, loss, steps, _RATE, _DECAY)
    return network


def report(path: Path) -> None:
    """The error of the stored network's mean, on deals that it was not fitted to."""
    hands, tricks = _solved([path])
    for name, strain in (("a suit", 0), ("notrump", NOTRUMP)):
        north = np.zeros(len(hands), np.int64)
        chances = chances_of_tricks(hands, north + strain, north)
        errors = chances @ np.arange(14) / chances.sum(axis=1) - tricks[:, strain, 0]
        print(f"In {name} the error is {np.sqrt(np.mean(errors**2)):.2f} tricks")
