"""Judges one card on what its player could see."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from redouble.analysis.review.judgements import Finding
from redouble.analysis.review.lines import line_after
from redouble.analysis.review.reasons import key_holding, seat_names, share_of
from redouble.analysis.review.trials import Duel, Sample, Standard, Truths, challenger, gains_over
from redouble.bridge.cards import HAND_SIZE, Card
from redouble.bridge.scoring import BOOK
from redouble.bridge.wording import counted
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.choices import CardOptions
from redouble.robot.play.holdings import Hands, Numbers
from redouble.robot.play.monte_carlo import side_scores, side_tricks
from redouble.robot.play.settings import PlaySettings

# For each stage of a challenge.
_LAYOUTS = 40, 64, 200
_DECLARER = Standard(least=0.5, doubt=1.5)
# A defender also has partner's signals to go by, and a declarer to mislead.
_DEFENDER = Standard(least=0.5, doubt=2)
# Double dummy, declarer never misguesses, which wrongs just the cards that defenders are taught.
_USUAL_DEFENCE = Standard(least=1, doubt=3)
# In `naturalness`: how far a usual card may trail the most natural.
_USUAL = 1.0
# A card that loses a trick so often is no guess.
_NEARLY_ALWAYS = 0.85


class CardTrial:
    """The card that was played, against the others that the hand held."""

    def __init__(self, beliefs: Beliefs, card: Card, settings: PlaySettings) -> None:
        self._beliefs, self._view, self._settings = beliefs, beliefs.view, settings
        options = CardOptions(self._view).choices(beliefs.rng("carding"))
        self._options = sorted(options, key=lambda option: card not in option.cards)
        self._cards = [card, *(option.card for option in self._options[1:])]
        self._sample = cache(self._drawn)

    @property
    def is_choice(self) -> bool:
        """Whether any other card could have made a difference."""
        return len(self._cards) > 1

    def finding(self, deal: Hands | None) -> Finding:
        """The real `deal`, if it is known, tells only bad luck from none."""
        rival = challenger(self._sample, self._settings.scoring, self._standard)
        found = self._judged(self._duel(rival)) if rival else Finding("sound")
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
        is_blind = not (self._view.played and self._view.calls)
        return _USUAL_DEFENCE if is_usual or is_blind else _DEFENDER

    def _drawn(self, stage: int) -> Sample:
        hands, weights, is_complete = self._beliefs.draw(_LAYOUTS[stage], f"review/{stage}")
        return self._solved(hands, weights)._replace(is_complete=is_complete)

    def _solved(self, hands: Hands, weights: Numbers) -> Sample:
        tricks = side_tricks(self._view, hands, self._cards, self._settings)
        return Sample(hands, weights, side_scores(self._view, self._settings, tricks), tricks)

    def _duel(self, rival: int) -> Duel:
        return Duel.of(self._sample(2), rival, self._settings.scoring)

    def _judged(self, duel: Duel) -> Finding:
        verdict, better = duel.verdict(self._standard), self._cards[duel.rival]
        if verdict == "sound":
            return Finding(verdict)
        if self._view.is_declaring and duel.sample.mean(duel.gains > 0) < _NEARLY_ALWAYS:
            return self._without_second_sight(duel)
        return duel.finding(verdict, self._why(duel), better)

    def _without_second_sight(self, duel: Duel) -> Finding:
        """Keeps of the rival's gain only what a line can have without seeing the cards."""
        sample, target, better = duel.sample, self._target(duel), self._cards[duel.rival]
        played, other = (sample.tricks[:, each] >= target for each in (0, duel.rival))
        edge = sample.mean(other) - sample.mean(played)
        if edge <= 0:
            return Finding("sound")
        if not (line := line_after(self._beliefs, better, target, sample)):
            return self._unplanned(duel, played, other)
        is_ceiling = True
        if sample.mean(line.wins) < sample.mean(other) and played.any():
            own = line_after(self._beliefs, self._cards[0], target, sample)
            if own and own.is_best:
                played, is_ceiling = own.wins, False
        swings = line.wins.astype(np.int64) - played
        # No more than the gain double dummy is ever charged.
        fair = replace(duel, gains=swings * (duel.gain / max(edge, sample.mean(swings))))
        verdicts = {each.verdict(_DECLARER) for each in (duel, fair)}
        if "sound" in verdicts:
            return Finding("sound") if line.is_best else self._unplanned(duel, played, other)
        chance = (
            f"{'at most ' if is_ceiling and played.any() else ''}{share_of(sample.mean(played))}"
        )
        why = (
            f"A line that starts with {better} {self._aim(target)} on "
            f"{share_of(sample.mean(line.wins))} of the layouts, against "
            f"{chance} after {self._cards[0]}."
        )
        why += self._holding(sample, swings > 0, better)
        return fair.finding("close" if "close" in verdicts else "mistake", why, better)

    def _unplanned(self, duel: Duel, played: Truths, other: Truths) -> Finding:
        """The rival may only put off a guess. Then it wins no more than the other way of guessing,
        which fails wherever the card played works."""
        sample, better = duel.sample, self._cards[duel.rival]
        swings = (other & ~played).astype(np.int64) - played
        edge = sample.mean(other) - sample.mean(played)
        fair = replace(duel, gains=swings * (duel.gain / edge))
        if {each.verdict(_DECLARER) for each in (duel, fair)} == {"mistake"}:
            return fair.finding("mistake", self._why(duel), better)
        why = f"{self._why(duel)} That is double dummy, and {better} may only put off a guess."
        return duel.finding("close", why, better)

    def _bad_luck(self, winners: list[int]) -> Finding:
        """Beside the best of the cards that would have worked."""
        duel = max(map(self._duel, winners), key=lambda each: each.gain)
        card, sample = self._cards[duel.rival], duel.sample
        if duel.verdict(self._standard) != "sound" and self._view.is_declaring:
            why = f"{card} is better only for a declarer who then guesses the layout."
            return Finding("unlucky", why, card, samples=len(duel.gains))
        wins, losses = (sample.mean(each) for each in (duel.gains > 0, duel.gains < 0))
        why = f"{card} gains on {share_of(wins)} of the layouts, and loses on {share_of(losses)}."
        return duel.finding("unlucky", why + self._holding(sample, duel.gains > 0, card), card)

    def _target(self, duel: Duel) -> int:
        """The side's tricks that most of the rival's gain comes from reaching."""
        sample = duel.sample
        steps = np.diff(side_scores(self._view, self._settings, np.arange(HAND_SIZE + 1)))
        worths = gains_over(self._settings.scoring, steps)

        def gain(tricks: int) -> float:
            played, other = (sample.tricks[:, each] >= tricks for each in (0, duel.rival))
            return int(worths[tricks - 1]) * (sample.mean(other) - sample.mean(played))

        return max(range(1, HAND_SIZE + 1), key=gain)

    def _aim(self, target: int) -> str:
        view = self._view
        declarers = target if view.is_declaring else HAND_SIZE - target
        if view.is_declaring:
            is_contract = declarers == BOOK + view.contract.level
            return f"makes {view.contract}" if is_contract else f"takes {counted(target, 'trick')}"
        is_set = declarers == BOOK + view.contract.level - 1
        return f"beats {view.contract}" if is_set else ""

    def _why(self, duel: Duel) -> str:
        sample, target, better = duel.sample, self._target(duel), self._cards[duel.rival]
        played, other = (sample.tricks[:, each] >= target for each in (0, duel.rival))
        if (aim := self._aim(target)).startswith(("makes", "beats")):
            why = (
                f"{better} {aim} on {share_of(sample.mean(other))} of the layouts, "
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

    def _holding(self, sample: Sample, gains: Truths, card: Card) -> str:
        view = self._view
        names = seat_names(view.hidden_seats, view.seat, view.declarer)
        words = key_holding(sample, gains, names, view.unseen)
        return words and f" {card} gains {words}."
