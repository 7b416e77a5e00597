"""Trains the networks that read auctions and estimate tricks, and replaces those in the checkout.

    python -m tools.reading_training FOLDER auctions --files 38
    python -m tools.reading_training FOLDER reading --steps 12000
    python -m tools.reading_training FOLDER tricks --steps 90000

`auctions` makes the files that `reading` learns from. `tricks` learns from the deals that
tools.bidding_training has solved in the folder. The last two need the `train` extra.
"""

import argparse
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from redouble.robot.bidding.simulation import likely_tricks
from redouble.robot.reading import network
from tools.reading_training.auctions import write_lessons


def auctions(options: argparse.Namespace) -> None:
    (folder := options.folder / "auctions").mkdir(parents=True, exist_ok=True)
    # A system's caches only grow, so each file gets a new process.
    with Pool(maxtasksperchild=1) as pool:
        pool.map(partial(write_lessons, folder), range(options.files), chunksize=1)


def reading(options: argparse.Namespace) -> None:
    from tools.reading_training import fitting, training

    paths = sorted(options.folder.glob("auctions/*.npz"))
    training.save(fitting.fit(paths, options.steps), network.LAYERS.path)


def tricks(options: argparse.Namespace) -> None:
    from tools.reading_training import training, tricks

    kept_back, *paths = sorted(options.folder.glob("tables/*.npz"))
    training.save(tricks.fit(paths, options.steps), likely_tricks.LAYERS.path)
    tricks.report(kept_back)


def main() -> None:
    steps = {"auctions": auctions, "reading": reading, "tricks": tricks}
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("step", choices=steps)
    parser.add_argument("--files", type=int, default=38, help="of 4,000 auctions each")
    parser.add_argument("--steps", type=int, default=12_000, help="batches to learn from")
    options = parser.parse_args()
    steps[options.step](options)


if __name__ == "__main__":
    main()
