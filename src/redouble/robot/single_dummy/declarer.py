"""The planner at the table: it keeps a proven line if it can, and otherwise tests cards by
playouts. Either way it overrules Monte Carlo play only for a gain."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from redouble import _native
from redouble.bridge.cards import HAND_SIZE, WHOLE_PACK, Card, card_at
from redouble.bridge.scoring import BOOK, Scoring
from redouble.bridge.views import PlayerView
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.monte_carlo import payoffs
from redouble.robot.play.results import CardDecision
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy.improvement import Rival, best_rival
from redouble.robot.single_dummy.playouts import DeclarerStrategy, Playouts, Trials
from redouble.robot.single_dummy.proofs import (
    FirstCard,
    LineComparison,
    Report,
    described,
    new_search,
)
from redouble.robot.single_dummy.searches import FEW_KINDS, Kinds

# For each of `declaring_samples`: the work for a proof, for a new one at par, and for playouts.
_WORK_A_PROOF, _WORK_AT_PAR, _WORK_A_TEST = 30_000, 400_000, 90_000
_TRIALS_A_SAMPLE, _FIRST_TRIALS = 8, 48
# The share of the work that goes to Monte Carlo's own card.
_OWN_SHARE = 0.3
_LEAST_SECONDS, _LEAST_SAMPLES = 0.02, 20
# At trick one. It halves with each trick.
_SECONDS_FOR_A_BATCH = 0.6
# With more tricks left, playouts for every trick are too dear.
_MOST_TRICKS_AT_MATCHPOINTS = 10
# Outside par, a smaller gain in chance is not worth leaving Monte Carlo's card for.
_LEAST_GAIN = 0.01
# In standard errors: what a card must gain in the playouts.
_CLEAR_GAIN = 1.0
# How far Monte Carlo's sample may understate a card's chance.
_SAMPLING_DOUBT = 0.04
# Where most of the double-dummy chance is out of a line's reach, real defenders give much back.
_SLIGHT_SHARE = 0.4


class KeptLine(NamedTuple):
    """A proven line that declarer is following, after so many cards `played`."""

    strategy: _native.PlayLine
    played: int
    origin: Kinds

    def at(self, view: PlayerView) -> "KeptLine | None":
        """None if the play since has left the line."""
        strategy: _native.PlayLine | None = self.strategy
        for card in view.played[self.played :]:
            strategy = strategy and strategy.after(card.bit)
        if not strategy or strategy.card is None:
            return None
        return KeptLine(strategy, len(view.played), self.origin)

    def next_card(self, wished: Card) -> tuple[Card, _native.PlayLine]:
        """The line's card, or the one `wished` for if they are equals, and the line after it."""
        assert self.strategy.card is not None
        card = wished if self.strategy.after(wished.bit) else card_at(self.strategy.card)
        strategy = self.strategy.after(card.bit)
        assert strategy
        return card, strategy


Decided = tuple[CardDecision, KeptLine | None]


def planned(
    beliefs: Beliefs,
    settings: PlaySettings,
    decision: CardDecision,
    kept: KeptLine | None,
    deadline: float,
    report: Report | None = None,
) -> Decided:
    """Monte Carlo's `decision` as the planner would have it, and the line to keep. A proven line
    is described and reported when it is first taken up."""
    if deadline - time.monotonic() < _LEAST_SECONDS:
        return _followed(decision, kept)
    is_tried = kept or may_be_proven(beliefs.view, settings)
    if is_tried and (found := _by_proof(beliefs, settings, decision, kept, deadline, report)):
        return found
    return _by_playouts(beliefs, settings, decision, deadline), None


def may_be_proven(view: PlayerView, settings: PlaySettings) -> bool:
    """Whether the robot would look for a new line to keep."""
    if settings.scoring is Scoring.MATCHPOINTS:
        return False
    return settings.scoring is Scoring.PAR or Kinds(view).count <= FEW_KINDS


def _by_proof(
    beliefs: Beliefs,
    settings: PlaySettings,
    decision: CardDecision,
    kept: KeptLine | None,
    deadline: float,
    report: Report | None,
) -> Decided | None:
    view, is_par = beliefs.view, settings.scoring is Scoring.PAR
    is_problem = is_par and not kept
    work = settings.declaring_samples * (_WORK_AT_PAR if is_problem else _WORK_A_PROOF)
    kinds = replace(kept.origin, view=view) if kept else Kinds(view)
    search = new_search(beliefs, settings, kinds, work, deadline)
    if not search.prepare(demotable=0 if kept else WHOLE_PACK):
        return _followed(decision, kept) if kept and search.is_partial else None
    old = kept and search.measured(*kept.next_card(decision.card), kept.origin)
    first_cards = _first_cards(view, settings, decision)
    comparison = LineComparison(search, first_cards, old, 0 if is_par else _LEAST_GAIN)
    messages = [f"Dealt {len(search.sample.wests)} layouts."]
    comparison.run(messages.append, refines=is_problem)
    if not (line := comparison.best) or not comparison.is_trusted:
        return None
    if not is_par and line.weight < _SLIGHT_SHARE * comparison.search.bound:
        return None
    plan = None if kept else described(beliefs, comparison, line, messages.append)
    if plan and report:
        for message in messages:
            report(message)
    following = KeptLine(line.strategy, len(view.played) + 1, line.origin)
    return decision._replace(card=line.card, is_planned=True, plan=plan), following


def _followed(decision: CardDecision, kept: KeptLine | None) -> Decided:
    """Without a new search."""
    if not kept:
        return decision, None
    card, strategy = kept.next_card(decision.card)
    following = KeptLine(strategy, kept.played + 1, kept.origin)
    return decision._replace(card=card, is_planned=True), following


def _by_playouts(
    beliefs: Beliefs, settings: PlaySettings, decision: CardDecision, deadline: float
) -> CardDecision:
    own, *others = _first_cards(beliefs.view, settings, decision)
    for_tricks = settings.scoring is Scoring.MATCHPOINTS
    if for_tricks and beliefs.view.tricks_left > _MOST_TRICKS_AT_MATCHPOINTS:
        return decision
    # The first batch cannot be cut short, and fewer trials would seldom show a gain.
    seconds = _SECONDS_FOR_A_BATCH / 2 ** (HAND_SIZE - beliefs.view.tricks_left)
    is_hurried = deadline - time.monotonic() < seconds
    if not others or is_hurried or settings.declaring_samples < _LEAST_SAMPLES:
        return decision
    playouts = Playouts(beliefs, settings, deadline, wants_overtricks=for_tricks)
    plausible = set(playouts.options())
    if not (others := [each for each in others if plausible.intersection(each.cards)]):
        return decision
    limit = settings.declaring_samples * _WORK_A_TEST
    trials = Trials.drawn(beliefs, settings.declaring_samples * _TRIALS_A_SAMPLE, "line")
    strategy, results = DeclarerStrategy((own.card,)), []
    for some in trials.batches(_FIRST_TRIALS):
        results.append(playouts.play(strategy, some))
        if not playouts.has_time(_OWN_SHARE * limit):
            break
    held = np.concatenate(results)
    trials = trials.first(len(held))
    chance = trials.mean(held["tricks"] >= beliefs.view.tricks_needed)
    rivals = [
        Rival(DeclarerStrategy((each.card,)), each.bonus - own.bonus - _LEAST_GAIN)
        for each in others
        if each.hope > chance
    ]
    found = best_rival(playouts, rivals, trials, held, clearness=_CLEAR_GAIN, limit=limit)
    return (
        decision._replace(card=found[0].strategy.start[0], is_planned=True) if found else decision
    )


def _first_cards(
    view: PlayerView, settings: PlaySettings, decision: CardDecision
) -> list[FirstCard]:
    """In Monte Carlo's order. None scores more than its choice, which has allowed for chance."""
    if not decision.candidates:
        return [FirstCard(decision.card, (decision.card,))]
    tricks = BOOK + view.contract.level
    made, down = payoffs(view, settings, np.array([[tricks, tricks - 1]]), np.ones(1, np.int64))[0]
    stake, most = float(made - down), decision.candidates[0].score
    is_plain = settings.scoring in (Scoring.PAR, Scoring.MATCHPOINTS)
    return [
        FirstCard(
            decision.card if decision.card in each.cards else each.cards[-1],
            each.cards,
            0 if is_plain else min(each.score, most) / stake - each.success,
            math.inf if is_plain else each.success + _SAMPLING_DOUBT,
        )
        for each in decision.candidates
    ]
