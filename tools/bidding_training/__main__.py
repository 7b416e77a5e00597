"""Trains the bidder's networks, and writes them to src/redouble/robot/bidding/networks.

    python -m tools.bidding_training FOLDER solve --files 50
    python -m tools.bidding_training FOLDER tricks --files 50
    python -m tools.bidding_training FOLDER worth --files 50    # several times over
    python -m tools.bidding_training FOLDER losses --files 20

The folder keeps the solved deals, in files of 2,000, and the examples. Each run of `worth` bids by
the last run's networks, adds examples, and fits to the latest of them.
"""

import argparse
import gc
from collections.abc import Callable
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path
from random import Random

import numpy as np

from redouble.parallel.executor import available_cores
from redouble.robot.bidding.rule_files.learnt import FOLDER
from tools.bidding_training import examples, losses, tables
from tools.bidding_training.examples import CHOICE, TRICK_NETWORKS, WORTH_NETWORKS, Examples
from tools.bidding_training.fitting import fit

# The targets for worth are smoothed, and so need less decay of the weights.
_EPOCHS, _TRICKS_DECAY, _WORTH_DECAY = 20, 0.4, 0.08


def _workers(options: argparse.Namespace) -> Pool:
    # The examples are millions of lists, which the collector would go over again and again.
    return Pool(options.threads, gc.disable)


def solve(options: argparse.Namespace) -> None:
    (solved := options.folder / "tables").mkdir(parents=True, exist_ok=True)
    with _workers(options) as pool:
        pool.map(partial(tables.solve, solved), range(options.files), chunksize=1)


def tricks(options: argparse.Namespace) -> None:
    found = _examples(options, examples.tricks_in, TRICK_NETWORKS)
    for name in TRICK_NETWORKS:
        _save({name: found[name]}, _TRICKS_DECAY)


def worth(options: argparse.Namespace) -> None:
    _save(_examples(options, examples.worths_in, WORTH_NETWORKS), _WORTH_DECAY)


def _solved_files(folder: Path) -> list[Path]:
    files = sorted((folder / "tables").glob("*.npz"), key=lambda path: int(path.stem))
    if not files:
        raise SystemExit(f"{folder} has no solved deals: run solve first")
    return files


def _examples(
    options: argparse.Namespace, source: Callable[[Path, int], Examples], names: tuple[str, ...]
) -> Examples:
    (kept := options.folder / source.__name__).mkdir(exist_ok=True)
    first, solved = len(list(kept.iterdir())), _solved_files(options.folder)
    seeds = range(first, first + options.files)
    with _workers(options) as pool:
        jobs = [(source, solved[seed % len(solved)], seed, kept) for seed in seeds]
        pool.starmap(_add_examples, jobs, chunksize=1)
    latest = [dict(np.load(kept / f"{seed}.npz")) for seed in range(seeds.stop)[-options.latest :]]
    choices = 0
    for each in latest:
        for rows in each.values():
            rows[:, CHOICE] += choices
        choices = max(int(rows[:, CHOICE].max()) for rows in each.values()) + 1
    return {name: np.concatenate([each[name] for each in latest if name in each]) for name in names}


def _add_examples(
    source: Callable[[Path, int], Examples], path: Path, seed: int, kept: Path
) -> None:
    np.savez(kept / f"{seed}.npz", allow_pickle=False, **source(path, seed))


def _save(found: Examples, decay: float) -> None:
    for name, table in fit(found, _EPOCHS, decay).items():
        np.save(FOLDER / f"{name}.npy", table)


def rank_losses(options: argparse.Namespace) -> None:
    cards = tuple(options.system or tables.CARDS)
    files = Random(options.files).sample(_solved_files(options.folder), options.files)
    with _workers(options) as pool:
        losses.report(pool.map(partial(losses.trials_in, cards), files, chunksize=1))


def main() -> None:
    steps = {"solve": solve, "tricks": tricks, "worth": worth, "losses": rank_losses}
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("step", choices=steps)
    parser.add_argument("--files", type=int, default=50, help="how many to solve, or to bid")
    parser.add_argument("--latest", type=int, default=300, help="files of examples to fit to")
    parser.add_argument("--system", action="append", help="a card whose losses to rank")
    parser.add_argument("--threads", type=int, default=available_cores())
    options = parser.parse_args()
    steps[options.step](options)


if __name__ == "__main__":
    main()
