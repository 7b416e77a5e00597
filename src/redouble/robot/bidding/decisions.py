"""One hand's call, or a whole board's auction: by the book, or with a judge's simulation."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import PASS
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import IllegalError
from redouble.bridge.hands import Hand
from redouble.robot.bidding.book import AuctionState, SystemPair
from redouble.robot.bidding.simulation.borel import Judge, Verdict

# Tags and sections that tell of the old play, or of what came of it; and likewise of the auction.
_SCORE_TAGS = ("score", "scoreimp", "scoremp", "scorepercentage", "scorerubber")
PLAY_TAGS = frozenset(("play", "play notes", "result", *_SCORE_TAGS))
_STALE = PLAY_TAGS | {"auction", "auction notes", "contract", "declarer"}


def decide(state: AuctionState, hand: Hand, judge: Judge | None) -> Verdict:
    """The call for the hand whose turn it is. Without a judge it is the book's."""
    if len(hand) != HAND_SIZE:
        raise IllegalError(f"the hand {hand} has {len(hand)} cards, and bidding needs 13")
    if state.is_over:
        raise IllegalError("the auction is over, so there is no call to make")
    if judge:
        return judge.verdict(state, hand.bits)
    book = state.choose(hand.bits)
    return Verdict(book, book)


def bid_board(systems: SystemPair, board: Board, judge: Judge | None) -> Board:
    """With the meanings as notes, and without any earlier auction, contract, play or result.

    Every call of a known hand is the bidder's own. An unknown hand's call has no note.
    """
    if board.deal.size != HAND_SIZE:
        raise IllegalError(f"board {board.number} is an ending, and bidding needs a whole deal")
    known, remarks = board.deal.known_seats, dict[int, Remark]()
    bid = _bid_to_the_end if known[0].partner in known else _bid_without_partner
    systems = systems.with_robots(*(seat.side for seat in known if seat.partner in known))
    state = bid(systems.state(board.dealer, board.vulnerability), board, judge, remarks)
    old = board.annotations
    sections = {name: rows for name, rows in old.sections.items() if name.lower() not in _STALE}
    return replace(
        board,
        auction=state.calls,
        contract=None,
        declarer=None,
        play=(),
        result=None,
        tags={name: text for name, text in board.tags.items() if name.lower() not in _STALE},
        annotations=replace(old, calls=remarks, cards={}, sections=sections),
    )


def _bid_to_the_end(
    state: AuctionState, board: Board, judge: Judge | None, remarks: dict[int, Remark]
) -> AuctionState:
    """Unknown opponents make their recorded calls until one is shut out, and otherwise pass."""
    record = board.auction
    while not state.is_over:
        if board.deal.hands[state.seat]:
            state = _after_own_call(state, board, judge, remarks)
            continue
        place = len(state.steps)
        call = record[place] if place < len(record) else PASS
        # A double is of one bid in one auction, but a bid can be made over any lower one.
        is_sufficient = call.is_bid and state.facts.allows(call)
        if call != PASS and not is_sufficient and state.calls != record[:place]:
            call, record = PASS, ()
        state = state.after(call)
    return state


def _bid_without_partner(
    state: AuctionState, board: Board, judge: Judge | None, remarks: dict[int, Remark]
) -> AuctionState:
    """Only the record can speak for partner, so the auction stops where it leaves the record.
    The calls for the record's later turns become comments on the last call."""
    hands, record = board.deal.hands, board.auction
    while not any(hands[board.dealer.after(place)] for place in range(len(record) + 1)):
        record += (PASS,)
    while not state.is_over and len(state.steps) <= len(record):
        place = len(state.steps)
        if hands[state.seat]:
            before, state = state, _after_own_call(state, board, judge, remarks)
            if place < len(record) and state.calls[-1] != record[place]:
                later = tuple(_later_calls(before.after(record[place]), board, judge))
                if later:
                    remarks[place] = remarks.get(place, Remark())._replace(comments=later)
                break
        elif place < len(record):
            state = state.after(record[place])
        else:
            break
    return state


def _later_calls(state: AuctionState, board: Board, judge: Judge | None) -> Iterator[str]:
    for later in accumulate(board.auction[len(state.steps) :], AuctionState.after, initial=state):
        if board.deal.hands[later.seat] and not later.is_over:
            choice = decide(later, board.deal[later.seat], judge).choice
            recorded, seat = " ".join(later.calls), later.seat.label
            yield f"After the file's {recorded}, {seat} calls {choice.call}: {choice.meaning}"


def _after_own_call(
    state: AuctionState, board: Board, judge: Judge | None, remarks: dict[int, Remark]
) -> AuctionState:
    call, rule = decide(state, board.deal[state.seat], judge).choice
    if rule:
        remarks[len(state.steps)] = Remark(rule.meaning, rule.obligation.artificial)
    return state.after(call)
