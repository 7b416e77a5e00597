"""Moved to simulation.borel. This stays only until its users have moved."""

from redouble.bridge.game import Scoring
from redouble.parallel.executor import Executor
from redouble.robot.bidding.simulation import borel
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, Verdict

__all__ = ["DEFAULT_SAMPLES", "Judge", "Scoring", "Verdict"]


class Judge(borel.Judge):
    def __init__(self, samples: int, scoring: Scoring, seed: int, threads: int) -> None:
        super().__init__(samples, scoring, seed, Executor(threads))
