"""Goes through one player's calls and cards on a board, with only what could be seen at each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from redouble.analysis.review.agreements import CallContext
from redouble.analysis.review.calls import CallTrial
from redouble.analysis.review.cards import CardTrial
from redouble.analysis.review.judgements import Assessment, JudgedBoard, Judgement
from redouble.analysis.review.players import Sitting
from redouble.bridge.boards import Board, is_passed_out
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.game import Game
from redouble.bridge.hands import Hand
from redouble.bridge.views import PlayerView, controller
from redouble.robot.bidding.book import SystemPair
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.holdings import Hands
from redouble.robot.play.settings import PlaySettings

_BLIND_LEAD = "the record has no auction to lead on"


def judge_board(systems: SystemPair, settings: PlaySettings, sitting: Sitting) -> JudgedBoard:
    """Of the `settings`, the scoring and the seed count."""
    board, seat = sitting
    if board.deal.size != HAND_SIZE:
        return JudgedBoard(board=board, seat=seat, judgements=(), note="It is only an ending.")
    game = Game.from_board(board)
    if not game.hands[seat]:
        note = f"{seat.label}'s hand is not recorded."
        return JudgedBoard(board=board, seat=seat, judgements=(), note=note)
    deal, view = np.array(game.hands, np.uint64) if all(game.hands) else None, game.view(seat)
    judgements = (
        *reversed([*_calls(board, view, deal, systems, settings)]),
        *_cards(board, view, deal, systems, settings),
    )
    return JudgedBoard(board=board, seat=seat, judgements=judgements, note=_gaps(board, view))


def _calls(
    board: Board, view: PlayerView, deal: Hands | None, systems: SystemPair, settings: PlaySettings
) -> Iterator[Judgement]:
    """From the last, since one bad result is the bad luck of only one call."""
    notes, seat = board.annotations.notes_on_calls(), view.seat
    states = [systems.state(board.dealer, board.vulnerability)]
    for call in board.auction[:-1]:
        states.append(states[-1].after(call))
    for place in reversed(range((seat - board.dealer) % 4, len(board.auction), 4)):
        call = board.auction[place]
        context = CallContext(states[place], Hand(view.hand), call, notes[: place + 1])
        if (trial := CallTrial(context, settings)).is_choice:
            found = trial.assessment(deal, view.outcome)
            deal = None if found.verdict == "unlucky" else deal
            yield Judgement(board=board, place=place, seat=seat, choice=call, **found._asdict())


def _cards(
    board: Board, last: PlayerView, deal: Hands | None, systems: SystemPair, settings: PlaySettings
) -> Iterator[Judgement]:
    notes = board.annotations.notes_on_calls() if last.calls else ()
    for place, card in enumerate(board.play):
        holder = last.history.players[place]
        if controller(holder, last.declarer) != last.seat or (place and not last.dummy):
            continue
        view = replace(last, played=board.play[:place], dummy=last.dummy if place else 0)
        trial = CardTrial(partial(Beliefs, view, systems, notes=notes), card, settings)
        if trial.is_choice:
            found = (
                trial.assessment(deal)
                if place or view.calls
                else Assessment("unjudged", _BLIND_LEAD)
            )
            yield Judgement(board=board, place=place, seat=holder, choice=card, **found._asdict())


def _gaps(board: Board, view: PlayerView) -> str:
    """What the record lacks of this player's part."""
    gaps = [] if board.auction else ["No auction is recorded."]
    if is_passed_out(board) or _is_dummy(board, view.seat):
        return " ".join(gaps)
    tricks, cards = divmod(len(board.play), 4)
    if not board.play:
        gaps.append("No play is recorded.")
    elif not view.dummy:
        gaps.append("Dummy's hand is not recorded.")
    elif tricks < HAND_SIZE - 1:
        stop = f"in trick {tricks + 1}" if cards else f"after trick {tricks}"
        gaps.append(f"The record stops {stop}.")
    return " ".join(gaps)


def _is_dummy(board: Board, seat: Seat) -> bool:
    return board.declarer is not None and seat == board.declarer.partner
