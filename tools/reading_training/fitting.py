"""Fits the reading's network by contrast: it must tell the real deal from others in which two of
the hands have shared out some of their cards afresh. That gives each seat's own likelihood, free of
what the other seats' calls say of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from redouble.robot.reading.counts import A_SUIT, COUNTS, CURVE_UNIT, counts_of
from redouble.robot.reading.inputs import (
    ARTIFICIAL,
    COLUMNS,
    FROM_THE_BOOK,
    IS_NAMED,
    IS_ROBOT,
    ONE,
    OWN,
    ROWS,
    Inputs,
)
from redouble.robot.reading.network import KINDS, ROUND_THE_TABLE
from tools.reading_training.training import train

_WIDTH, _SUIT_WIDTH = 256, 96
_BATCH, _RATE, _DECAY = 256, 0.002, 0.1
# The rivals of each deal, and the cards that each hand of a pair may give up.
_RIVALS, _SHARED = 15, (2, 3, 4, 6, 9, 13)
_PAIRS = np.array([[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]])
# The shares of sides whose system is named, of those that may be robots, and that alert.
_NAMED, _ROBOTS, _ALERTING = 0.33, 0.6, 0.2
# The auctions have more weak notrumps than an unknown pair plays, so more of them are named.
_WEAK_AND_NAMED = 0.65
# People differ from the book by more than the auctions do. So cards change places after the
# bidding: the chances of 0, 1, 2 ... exchanges in a deal, and the share that are of near ranks.
_EXCHANGES, _NEAR_IN_RANK = (0.6, 0.24, 0.08, 0.035, 0.02, 0.01, 0.01, 0.005), 0.85
_FROM_LONG_SUITS = 0.25

_CURVES = [(count.curves.T / CURVE_UNIT).astype(np.float32) for count in COUNTS]
_A_SUIT = sum(each.shape[1] for each in _CURVES[:A_SUIT])
_WHOLE_HAND = 1 + sum(each.shape[1] for each in _CURVES[4 * A_SUIT :])


class Lessons(NamedTuple):
    """By auction: the inputs, each seat's cards as bit numbers, and which sides kept to the book
    and play a weak notrump in a natural system."""

    inputs: Inputs
    cards: NDArray[np.uint8]
    by_the_book: NDArray[np.bool_]
    weak_notrump: NDArray[np.bool_]


class Network(nn.Module):
    """redouble.robot.reading.network in floating point, as far as the curves' weights."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(4 * ROWS * COLUMNS, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.suit_inputs = nn.Linear(4 * COLUMNS, _SUIT_WIDTH)
        self.to_suits = nn.Linear(_WIDTH, 4 * _SUIT_WIDTH)
        self.suit_second = nn.Linear(_SUIT_WIDTH, _SUIT_WIDTH)
        self.suit_curves = nn.Linear(_SUIT_WIDTH, _A_SUIT * KINDS)
        self.curves = nn.Linear(_WIDTH, _WHOLE_HAND * KINDS)

    def forward(self, inputs: Tensor) -> Tensor:
        seen = (inputs.to(torch.bfloat16) / ONE)[:, ROUND_THE_TABLE].flatten(0, 1)
        hidden = self.first(seen.flatten(1)).relu()
        hidden = hidden + self.second(hidden).relu()
        own = self.suit_inputs(seen[:, :, :4].transpose(1, 2).flatten(2))
        suits = (own + self.to_suits(hidden).view(own.shape)).relu()
        suits = suits + self.suit_second(suits).relu()
        by_suit = self.suit_curves(suits).view(len(seen), -1, KINDS)
        whole = self.curves(hidden).view(len(seen), -1, KINDS)
        return torch.cat([whole[:, :1], by_suit, whole[:, 1:]], dim=1)


def _as_known(lessons: Lessons, chance: np.random.Generator) -> tuple[Inputs, NDArray[np.bool_]]:
    """The inputs with only what the reader is to know, and which seats are robots."""

    def sides(share: float) -> NDArray[np.bool_]:
        return np.tile(chance.random((len(lessons.inputs), 2)) < share, 2)

    is_robot = np.tile(lessons.by_the_book, 2) & sides(_ROBOTS)
    is_named = is_robot | sides(_NAMED) | np.tile(lessons.weak_notrump, 2) & sides(_WEAK_AND_NAMED)
    inputs = lessons.inputs.copy()
    inputs[~is_named, :, FROM_THE_BOOK:] = 0
    inputs[~is_named & ~sides(_ALERTING), :OWN, ARTIFICIAL] = 0
    inputs[:, :, OWN, IS_NAMED], inputs[:, :, OWN, IS_ROBOT] = ONE * is_named, ONE * is_robot
    return inputs, is_robot


def _exchanged(
    cards: NDArray[np.uint8], is_robot: NDArray[np.bool_], chance: np.random.Generator
) -> NDArray[np.uint8]:
    cards = chance.permuted(cards, axis=2).reshape(len(cards), -1)
    times, is_free = (
        chance.choice(len(_EXCHANGES), len(cards), p=_EXCHANGES),
        ~is_robot.repeat(13, 1),
    )
    for turn in range(times.max()):
        rows = np.flatnonzero(times > turn)
        one = chance.integers(52, size=len(rows))
        ranks = cards[rows].astype(np.int8) % 16
        is_alike = abs(ranks - ranks[np.arange(len(rows)), one, None]) <= 1
        is_alike |= chance.random((len(rows), 1)) > _NEAR_IN_RANK
        is_elsewhere = np.arange(52) // 13 != one[:, None] // 13
        other = (chance.random(is_alike.shape) * is_alike * is_elsewhere).argmax(axis=1)
        suits = cards[rows].reshape(-1, 4, 13) // 16
        lengths = (suits[..., None] == suits[:, :, None]).sum(axis=3).reshape(-1, 52)
        # A long suit is mostly the one that was bid, and is seldom shorter than it was said to be.
        may_go = is_free[rows] & (
            (lengths < 5) | (chance.random((len(rows), 1)) < _FROM_LONG_SUITS)
        )
        both = np.take_along_axis(may_go, np.stack([one, other], axis=1), axis=1).all(axis=1)
        rows, one, other = rows[both], one[both], other[both]
        cards[rows, one], cards[rows, other] = cards[rows, other], cards[rows, one]
    return chance.permuted(cards.reshape(-1, 4, 13), axis=2)


def _loss(network: Network, lessons: Lessons, chance: np.random.Generator) -> Tensor:
    inputs, is_robot = _as_known(lessons, chance)
    seats, shared = chance.choice(_PAIRS), chance.choice(_SHARED)
    cards = np.uint64(1) << _exchanged(lessons.cards, is_robot, chance)[:, seats].astype(np.uint64)
    # By deal, pair and rival. The first is the real one.
    pool = cards[:, :, :shared].reshape(-1, 2, 1, 2 * shared).repeat(1 + _RIVALS, axis=2)
    pool[:, :, 1:] = chance.permuted(pool[:, :, 1:], axis=3)
    parts = pool.reshape(*pool.shape[:3], 2, shared).sum(axis=4).transpose(0, 1, 3, 2)
    hands = parts.reshape(-1, 4, 1 + _RIVALS) + cards[:, :, shared:].sum(axis=2)[:, :, None]
    counts = counts_of(hands.ravel()).T
    curves = [each.take(values, axis=0) for each, values in zip(_CURVES, counts, strict=True)]
    shape = (len(hands) * 4, 1 + _RIVALS, -1)
    values = np.concatenate([np.ones((hands.size, 1), np.float32), *curves], axis=1).reshape(shape)
    with torch.autocast("cpu"):
        weights = network(torch.from_numpy(inputs))
    weights = weights.unflatten(0, (-1, 4))[:, seats].flatten(0, 1).float()
    scores = (torch.from_numpy(values) @ weights).logsumexp(dim=2)
    return -scores.view(-1, 2, 1 + _RIVALS).sum(dim=1).log_softmax(dim=1)[:, 0].mean()


def fit(paths: Sequence[Path], steps: int) -> Network:
    files = [np.load(path) for path in paths]
    lessons = Lessons(*(np.concatenate([each[key] for each in files]) for key in files[0]))
    chance, _, network = np.random.default_rng(1), torch.manual_seed(1), Network()

    def loss() -> Tensor:
        rows = chance.integers(len(lessons.inputs), size=_BATCH)
        return _loss(network, Lessons(*(each[rows] for each in lessons)), chance)

    train(network, loss, steps, _RATE, _DECAY)
    return network
