"""Fits the robot's policy, and writes it to src/redouble/robot/play/policy.npy.

The book bids random deals. Every card is then one that loses no trick double dummy, chosen among
those by the policy so far. The network learns to put its odds on the cards that lose nothing.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble import Board, deals
from redouble.bridge.boards import DUPLICATE_CYCLE
from redouble.bridge.game import Game
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system
from redouble.robot.play import policy
from redouble.robot.play.choices import CardOptions
from redouble.robot.sampling import WeightedRandom
from redouble.solver.solver import own_solver, search_of

HIDDEN, EPOCHS, BATCH, RATE, DECAY = 48, 8, 512, 0.006, 0.02
# The first round has no policy to play by, so it is short and is then thrown away.
FIRST_ROUND_SHARE = 0.1
Floats = NDArray[np.float32]


class Example(NamedTuple):
    places: NDArray[np.int16]
    is_right: NDArray[np.bool_]
    size: int


def boards(count: int, seed: int) -> Iterator[Board]:
    systems = SystemPair(load_system(), load_system())
    for place, deal in enumerate(deals(count=count, seed=seed)):
        board = DUPLICATE_CYCLE.board(deal, place)
        calls = systems.state(board.dealer, board.vulnerability).bid_out(deal.hands).calls
        if (board := replace(board, auction=calls)).contract:
            yield board


def examples_in(network: NDArray[np.int16] | None, board: Board) -> list[Example]:
    chance, rng, found = random.Random(board.number), WeightedRandom(board.number), []
    game = Game.from_board(board)
    while (view := game.view()).tricks_left > 1:
        if len(legal := view.legal_cards()) == 1:
            game.push(legal[0])
            continue
        card_options = CardOptions(view)
        options = len(card_options.features.places)
        logit = np.zeros(options, int)
        if network is not None:
            logit = policy.logits(card_options.features, network)
        choices = card_options.choices(rng, logit)
        held = [hand & ~sum(view.history.spent) for hand in board.deal.hands]
        position = held, view.trump, view.trick_leader, [card.bit for card in view.trick]
        values = dict(search_of(own_solver()).card_values(*position))
        best = [each for each in choices if values[each.card.bit] == max(values.values())]
        best = [each for each in best if not each.is_wasteful] or best
        is_right = np.isin(np.arange(options), [each.option for each in best])
        if not is_right.all():
            found.append(
                Example(card_options.features.places, is_right, card_options.features.size)
            )
        game.push(chance.choices(best, np.exp([each.naturalness for each in best]))[0].card)
    return found


def gradient(network: Floats, batch: list[Example]) -> tuple[Floats, float]:
    """Of the mean loss: minus the logarithm of the right options' chance."""
    places = np.concatenate([each.places for each in batch])
    is_right = np.concatenate([each.is_right for each in batch])
    owner = np.repeat(np.arange(len(batch)), [len(each.is_right) for each in batch])
    inputs = np.zeros((len(places), len(network) - 1), np.float32)
    np.put_along_axis(inputs, places.astype(int), 1, axis=1)
    hidden = np.maximum(inputs @ network[:-1], 0)
    odds = np.exp((hidden @ network[-1]).astype(np.float64))
    every, right = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
    slope = (odds / every[owner] - odds * is_right / right[owner]).astype(np.float32) / len(batch)
    first = inputs.T @ (slope[:, None] * network[-1] * (hidden > 0))
    return np.vstack([first, slope @ hidden]), float(np.log(every / right).mean())


def fitted(examples: list[Example], seed: int) -> NDArray[np.int16]:
    """By AdamW, at a rate that falls to nothing."""
    generator = np.random.default_rng(seed)
    network = generator.normal(0, 0.1, (examples[0].size + 1, HIDDEN)).astype(np.float32)
    mean, square = np.zeros_like(network), np.zeros_like(network)
    step, steps = 0, EPOCHS * -(-len(examples) // BATCH)
    for epoch in range(EPOCHS):
        order, losses = generator.permutation(len(examples)), []
        for start in range(0, len(order), BATCH):
            slope, loss = gradient(network, [examples[n] for n in order[start : start + BATCH]])
            step += 1
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            network -= RATE * (1 - step / steps) * (move + DECAY * network)
            losses.append(loss)
        print(f"{len(examples):,} choices, epoch {epoch + 1}: loss {np.mean(losses):.4f}")
    whole = np.rint(network * policy.WEIGHT_UNIT)
    if np.sort(abs(whole[:-1]), axis=0)[-examples[0].places.shape[1] :].sum(axis=0).max() >= 2**15:
        raise SystemExit("The hidden layer could overflow its 16 bits.")
    return whole.astype(np.int16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=8_000)
    parser.add_argument("--seed", type=int, default=1)
    home = Path(policy.__file__).with_name(policy.WEIGHTS_FILE)
    parser.add_argument("--output", type=Path, default=home)
    options, network = parser.parse_args(), None
    for seed, share in enumerate((FIRST_ROUND_SHARE, 1), 2 * options.seed):
        with Pool() as pool:
            dealt = boards(int(share * options.deals), seed)
            found = pool.imap(partial(examples_in, network), dealt, chunksize=20)
            examples = [example for each in found for example in each]
        network = fitted(examples, seed)
        np.save(options.output, network)


if __name__ == "__main__":
    main()
