"""Judges one card on what its player could see."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from redouble.analysis.review.judgements import Assessment
from redouble.analysis.review.lines import line_after
from redouble.analysis.review.reasons import key_holding, seat_names, share_of
from redouble.analysis.review.trials import Duel, Standard, TriedLayouts, Truths, challenger
from redouble.bridge.cards import HAND_SIZE, Card
from redouble.bridge.positions import SUITS
from redouble.bridge.scoring import BOOK, Scoring
from redouble.bridge.wording import counted
from redouble.robot.bidding.simulation.outcomes import gains_over
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.choices import CardOptions
from redouble.robot.play.holdings import Hands, Numbers, Weights
from redouble.robot.play.monte_carlo import side_scores, side_tricks
from redouble.robot.play.settings import PlaySettings

# For each stage of a challenge.
_LAYOUTS = 48, 96, 300
_DECLARER = Standard(least=0.5, doubt=1.5)
# A defender also has partner's signals to go by, which may rule out a rare layout.
_DEFENDER = Standard(least=0.5, doubt=2, often=0.15)
# Double dummy, declarer never misguesses, which wrongs just the cards that defenders are taught.
_USUAL_DEFENCE = Standard(least=1, doubt=3, often=0.3)
# For giving up a trick to be surer of making or beating the contract.
_DOUBT_OF_A_SAFETY_PLAY = 5
# In `naturalness`: how far a usual card may trail the most natural.
_USUAL = 1.0
_ACE = 14
# A card that loses a trick so often is no guess.
_NEARLY_ALWAYS = 0.85
# By how much of the layouts the planner's line may fall short of the best.
_SLACK_OF_A_LINE = 0.08


class _Reach(NamedTuple):
    """The layouts on which the card `played` and the `other` reach some number of tricks, and how
    much more often the other does."""

    played: Truths
    other: Truths
    edge: float


class CardTrial:
    """The card that was played, against the others that the hand held."""

    def __init__(
        self, beliefs_by: Callable[[PlaySettings], Beliefs], card: Card, settings: PlaySettings
    ) -> None:
        self._beliefs_by, self._beliefs, self._settings = beliefs_by, beliefs_by(settings), settings
        self._view = self._beliefs.view
        options = CardOptions(self._view).choices(self._beliefs.rng("carding"))
        self._options = sorted(options, key=lambda option: card not in option.cards)
        self._cards = [card, *(option.card for option in self._options[1:])]
        self._sample = cache(partial(self._drawn, self._beliefs))

    @property
    def is_choice(self) -> bool:
        """Whether any other card could have made a difference."""
        return len(self._cards) > 1

    def assessment(self, deal: Hands | None) -> Assessment:
        """The real `deal`, if it is known, tells only bad luck from none."""
        rival = challenger(self._sample, self._settings.scoring, self._standard)
        found = self._judged(self._duel(rival)) if rival else Assessment("sound")
        if deal is None:
            return found
        scores = self._solved(deal[None], np.ones(1, np.int64)).scores[0]
        gains = gains_over(self._settings.scoring, scores - scores[0])
        if isinstance(found.alternative, Card):
            return found._replace(actual_cost=int(gains[self._cards.index(found.alternative)]))
        if gains.max() <= 0:
            return found
        winners = np.flatnonzero(gains == gains.max()).tolist()
        return self._bad_luck(winners)._replace(actual_cost=int(gains.max()))

    @cached_property
    def _standard(self) -> Standard:
        if self._view.is_declaring:
            return _DECLARER
        played, most = self._options[0], max(option.naturalness for option in self._options)
        is_usual = played.naturalness >= most - _USUAL and not played.is_wasteful
        # A lead turns most on partner's signals, and with no auction we know little of any hand.
        is_doubtful = not (self._view.trick and self._view.calls)
        return _USUAL_DEFENCE if is_usual or is_doubtful else _DEFENDER

    def _drawn(self, beliefs: Beliefs, stage: int) -> TriedLayouts:
        hands, weights, is_complete = beliefs.draw(_LAYOUTS[stage], f"review/{stage}")
        return self._solved(hands, weights)._replace(is_complete=is_complete)

    def _solved(self, hands: Hands, weights: Numbers) -> TriedLayouts:
        tricks = side_tricks(self._view, hands, self._cards, self._settings)
        return TriedLayouts(hands, weights, side_scores(self._view, self._settings, tricks), tricks)

    def _duel(self, rival: int) -> Duel:
        return Duel.of(self._sample(2), rival, self._settings.scoring)

    def _judged(self, duel: Duel) -> Assessment:
        standard, target = self._standard, self._target(duel)
        better = self._cards[duel.rival]
        if not self._view.is_declaring and better == Card(self._cards[0].suit, _ACE):
            # Holding up an ace may mislead declarer, which double dummy it never does.
            standard = _USUAL_DEFENCE
        if self._settings.scoring is Scoring.IMPS and target != self._needed:
            standard = standard._replace(doubt=_DOUBT_OF_A_SAFETY_PLAY)
        verdict = duel.verdict(standard)
        if verdict == "sound":
            return Assessment(verdict)
        if duel.sample.mean(duel.gains > 0) < _NEARLY_ALWAYS:
            if self._view.is_declaring:
                return self._by_lines(duel, standard)
            if self._keeps_the_lead(better, target):
                return self._as_a_guess(duel, standard)
        if verdict == "mistake" and self._turns_on_signals(duel, standard):
            why = f"{self._why(duel)} That is if the signals are standard, and true."
            return duel.assessment("close", why, better)
        return duel.assessment(verdict, self._why(duel), better)

    def _turns_on_signals(self, duel: Duel, standard: Standard) -> bool:
        """Whether a defender's card is no mistake if the spot cards so far say nothing."""
        if self._view.is_declaring or not self._view.played:
            return False
        sample = self._drawn(self._beliefs_by(replace(self._settings, signal_weight=1)), 2)
        return Duel.of(sample, duel.rival, duel.scoring).verdict(standard) != "mistake"

    def _keeps_the_lead(self, card: Card, target: int) -> bool:
        """Whether a defender would cash a winner, and then still have to find the next card."""
        view = self._view
        higher = SUITS[card.suit] & -(2 << card.bit)
        is_winner = not higher & ~(view.hand | sum(view.history.spent))
        won = len(view.history.winners) - view.declarer_tricks
        return is_winner and not view.trick and won + 1 < target

    def _by_lines(self, duel: Duel, standard: Standard) -> Assessment:
        """Keeps of the rival's gain only what a line can have without seeing the cards."""
        sample, target, better = duel.sample, self._target(duel), self._cards[duel.rival]
        played, other, edge = _reaching(duel, target)
        if edge <= 0 or not (line := line_after(self._beliefs, better, target, sample)):
            return self._as_a_guess(duel, standard)
        is_ceiling = True
        if sample.mean(line.wins) < sample.mean(other) and played.any():
            own = line_after(self._beliefs, self._cards[0], target, sample)
            if own and own.is_best:
                played, is_ceiling = own.wins, False
                standard = standard._replace(often=_SLACK_OF_A_LINE)
        swings: Weights = line.wins.astype(np.float64) - played
        # No more than the gain double dummy is ever charged.
        fair = replace(duel, gains=swings * (duel.gain / max(edge, sample.mean(swings))))
        verdicts = {duel.verdict(standard._replace(often=0)), fair.verdict(standard)}
        if "sound" in verdicts:
            return Assessment("sound") if line.is_best else self._as_a_guess(duel, standard)
        chance = (
            f"{'at most ' if is_ceiling and played.any() else ''}{share_of(sample.mean(played))}"
        )
        why = (
            f"A line that starts with {better} {self._aim(target)} on "
            f"{share_of(sample.mean(line.wins))} of the layouts, against "
            f"{chance} after {self._cards[0]}."
        )
        why += self._holding(sample, swings > 0, better)
        return fair.assessment("close" if "close" in verdicts else "mistake", why, better)

    def _as_a_guess(self, duel: Duel, standard: Standard) -> Assessment:
        """The rival may only put off a guess. Then it wins no more than the other way of guessing,
        which fails wherever the card played works."""
        better, (played, other, edge) = self._cards[duel.rival], _reaching(duel, self._target(duel))
        if edge <= 0:
            return Assessment("sound")
        swings: Weights = (other & ~played).astype(np.float64) - played
        fair = replace(duel, gains=swings * (duel.gain / edge))
        if {each.verdict(standard) for each in (duel, fair)} == {"mistake"}:
            return fair.assessment("mistake", self._why(duel), better)
        why = f"{self._why(duel)} That is double dummy, and {better} may only put off a guess."
        return duel.assessment("close", why, better)

    def _bad_luck(self, winners: list[int]) -> Assessment:
        """Beside the best of the cards that would have worked."""
        duel = max(map(self._duel, winners), key=lambda each: each.gain)
        card, sample = self._cards[duel.rival], duel.sample
        if duel.verdict(self._standard) != "sound" and self._view.is_declaring:
            why = f"{card} is better only for a declarer who then guesses the layout."
            return Assessment("unlucky", why, card, samples=len(duel.gains))
        wins, losses = (sample.mean(each) for each in (duel.gains > 0, duel.gains < 0))
        why = f"{card} gains on {share_of(wins)} of the layouts, and loses on {share_of(losses)}."
        return duel.assessment("unlucky", why + self._holding(sample, duel.gains > 0, card), card)

    @property
    def _needed(self) -> int:
        """The side's tricks that make the contract, or beat it."""
        tricks = BOOK + self._view.contract.level
        return tricks if self._view.is_declaring else HAND_SIZE + 1 - tricks

    def _target(self, duel: Duel) -> int:
        """The side's tricks that most of the rival's gain comes from reaching."""
        steps = np.diff(side_scores(self._view, self._settings, np.arange(HAND_SIZE + 1)))
        worths = gains_over(self._settings.scoring, steps).tolist()
        edges = [_reaching(duel, tricks).edge for tricks in range(1, HAND_SIZE + 1)]
        return 1 + int(np.argmax(np.multiply(worths, edges)))

    def _aim(self, target: int) -> str:
        if target != self._needed:
            return f"takes {counted(target, 'trick')}"
        return f"{'makes' if self._view.is_declaring else 'beats'} {self._view.contract}"

    def _why(self, duel: Duel) -> str:
        sample, target, better = duel.sample, self._target(duel), self._cards[duel.rival]
        if target == self._needed:
            played, other, _ = _reaching(duel, target)
            why = (
                f"{better} {self._aim(target)} on {share_of(sample.mean(other))} of the layouts, "
                f"and {self._cards[0]} on {share_of(sample.mean(played))}."
            )
            return why + self._holding(sample, other & ~played, better)
        more = sample.tricks[:, duel.rival] - sample.tricks[:, 0]
        why = (
            f"{better} takes {'a trick more' if more.max() == 1 else 'more tricks'} on "
            f"{share_of(sample.mean(more > 0))} of the layouts, "
            f"and fewer on {share_of(sample.mean(more < 0))}."
        )
        return why + self._holding(sample, more > 0, better)

    def _holding(self, sample: TriedLayouts, gains: Truths, card: Card) -> str:
        view = self._view
        names = seat_names(view.hidden_seats, view.seat, view.declarer)
        words = key_holding(sample, gains, names, view.unseen, {card.suit, self._cards[0].suit})
        return words and f" {card} gains {words}."


def _reaching(duel: Duel, tricks: int) -> _Reach:
    played, other = (duel.sample.tricks[:, each] >= tricks for each in (0, duel.rival))
    return _Reach(played, other, duel.sample.mean(other) - duel.sample.mean(played))
