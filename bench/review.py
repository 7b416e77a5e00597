"""Measures the review of one player: its time, its fairness to the robot, the planted blunders
that it finds, and that the hidden cards have no say in a verdict."""

import argparse
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from typing import NamedTuple

from bench.measuring import REDOUBLE, heading, marked, row, scratch, timed
from redouble import (
    Bidder,
    Board,
    Card,
    Deal,
    Hand,
    Judgement,
    Seat,
    Solver,
    play,
    review_player,
    write_boards,
)
from redouble.bridge.auctions import PASS, Auction, Call
from redouble.bridge.cards import SEATS, WHOLE_PACK, cards_in
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.game import Game
from redouble.bridge.positions import SUITS, Position
from redouble.bridge.views import PlayerView
from redouble.cli.options.parser import thread_count, whole_number
from redouble.parallel.executor import available_cores

SECONDS, MISTAKES, FOUND = 60, 0.02, 0.75
SESSION, HALF_THE_PLAY = 16, 24


class Blunder(NamedTuple):
    """The last call or card of a `board`, made by the player in `seat`."""

    kind: str
    board: Board
    seat: Seat


def robots_board(seed: int, number: int) -> Board:
    """A shuffled deal, which the robot bids with simulation and plays with its planner."""
    pack = cards_in(WHOLE_PACK)
    random.Random(f"{seed}/{number}").shuffle(pack)
    board = Board(_deal([pack[seat::4] for seat in SEATS]), number=number)
    return play(Bidder(threads=1).bid(board), threads=1).board


def _deal(hands: Sequence[Sequence[Card]]) -> Deal:
    return unchecked_deal(tuple(sum(1 << card.bit for card in hand) for hand in hands))


def judged(board: Board, seat: Seat) -> tuple[Judgement, ...]:
    return review_player(board, seat, threads=1).boards[0].judgements


# The blunders are what a teacher would call so at sight. None is defined by a simulation.


def card_blunders(board: Board) -> Iterator[Blunder]:
    """Cards against a rule of thumb, which also lose a trick on the real deal."""
    game, solver = Game.from_board(replace(board, play=(), result=None)), Solver()
    for place, played in enumerate(board.play):
        view = game.view()
        for kind, card in _against_the_rules(view):
            position = Position(
                board.deal, view.contract.strain, view.declarer.after(), view.played
            )
            values = solver.card_values(position)
            if values[card] < values[played]:
                cut = replace(board, play=(*board.play[:place], card), result=None)
                yield Blunder(kind, cut, view.seat)
        game.push(played)


def _against_the_rules(view: PlayerView) -> Iterator[tuple[str, Card]]:
    legal, trick = view.legal_cards(), view.trick
    if not trick or len(legal) == 1:
        return
    led = trick[0].suit
    best = max(trick, key=lambda card: (card.suit == view.trump, card.suit == led, card.rank))
    is_theirs = (len(trick) - trick.index(best)) % 2 == 1
    if legal[0].suit != led:
        if aces := [card for card in legal if card.rank == 14 and card.suit != view.trump]:
            yield "Discards an ace", aces[0]
        return
    high, low = legal[0], legal[-1]
    if best.suit == led and best.rank > high.rank >= 12 and low.rank < 10:
        yield "Throws a king or queen under a higher card", high
    if len(trick) == 3 and is_theirs and best.suit == led and low.rank < best.rank < high.rank < 13:
        yield "Fails to win a trick cheaply in fourth seat", low


def call_blunders(board: Board) -> Iterator[Blunder]:
    for place in range(len(board.auction)):
        auction = Auction(board.dealer, board.auction[:place])
        for kind, call in _absurd_calls(auction, board.deal[auction.turn]):
            if call != board.auction[place] and call in auction.legal_calls:
                cut = Board(board.deal, number=board.number, auction=(*auction.calls, call))
                yield Blunder(kind, cut, auction.turn)


def _absurd_calls(auction: Auction, hand: Hand) -> Iterator[tuple[str, Call]]:
    calls = auction.calls
    bids = [call for call in calls if call != PASS]
    if not bids and hand.hcp >= 15:
        yield "Passes 15 points or more as opener", PASS
    if not bids and hand.hcp <= 5:
        yield "Opens 1NT on 5 points or fewer", Call("1NT")
    if len(bids) == 1 and calls[-2:] == (bids[0], PASS) and bids[0].level == 1:
        if hand.hcp >= 13:
            yield "Passes partner's opening with 13 or more", PASS
        if hand.hcp <= 8:
            yield "Answers an opening with 6NT on 8 or fewer", Call("6NT")
    if len(bids) > 1 and calls[-2:] == (PASS, PASS) and bids[-1] in ("3NT", "4H", "4S"):
        is_silent = set(calls[-2::-2]) == {PASS}
        if is_silent and hand.hcp <= 5:
            yield "Doubles a freely bid game on 5 or fewer", Call("X")


def is_found(blunder: Blunder) -> bool:
    board = blunder.board
    last = judged(board, blunder.seat)[-1:]
    place = len(board.play or board.auction) - 1
    is_card = bool(board.play)
    return any((e.place, bool(e.trick), e.verdict) == (place, is_card, "mistake") for e in last)


def redealt(board: Board, seat: Seat, rng: random.Random) -> Board:
    """The same record, with the cards that the seat never saw dealt anew."""
    view = Game.from_board(board).view(seat)
    hidden, voids = view.hidden_seats, view.history.voids if board.play else (0,) * 4
    seen = view.seen if board.play else [view.hand if each == seat else 0 for each in SEATS]
    hands = [cards_in(hand) for hand in board.deal.hands]
    for _ in range(200):
        one, other = rng.sample(hidden, 2)
        mine, theirs = rng.choice(hands[one]), rng.choice(hands[other])
        is_seen = seen[one] >> mine.bit & 1 or seen[other] >> theirs.bit & 1
        if not (is_seen or voids[other] & SUITS[mine.suit] or voids[one] & SUITS[theirs.suit]):
            hands[one][hands[one].index(mine)] = theirs
            hands[other][hands[other].index(theirs)] = mine
    return replace(board, deal=_deal(hands))


def changes(record: Board, seat: Seat) -> tuple[int, int, int]:
    """The decisions, the mistakes, and the decisions whose blame or cost a new deal changes."""

    def blame(board: Board) -> list[tuple[object, ...]]:
        return [
            (each.alternative, each.cost, each.why) if each.verdict == "mistake" else ()
            for each in judged(board, seat)
        ]

    other = redealt(record, seat, random.Random(str(record.deal)))
    before, after = blame(record), blame(other)
    changed = sum(one != two for one, two in zip(before, after, strict=True))
    return len(before), sum(map(bool, before)), changed


def speed(boards: Sequence[Board]) -> bool:
    with scratch() as folder:
        write_boards(boards[:SESSION], path := folder / "boards.pbn")
        seconds = timed([*REDOUBLE, "review", str(path), "--player", "S"], cores=2).seconds
    heading("One player, every card recorded", "Seconds on two cores")
    row(f"{len(boards[:SESSION])} boards", marked(f"{seconds:.1f}", seconds < SECONDS))
    return seconds < SECONDS


def fairness(boards: Sequence[Board], each: Callable[..., list[tuple[Judgement, ...]]]) -> bool:
    found = [
        e for some in each(judged, [(b, seat) for b in boards for seat in SEATS]) for e in some
    ]
    heading("The robot's own", "Judged", "Mistakes", "Close", "Bad luck", "Not judged")
    parts = {"Calls": [e for e in found if not e.trick], "Cards": [e for e in found if e.trick]}
    is_met = True
    for name, some in (*parts.items(), ("All", found)):
        mistakes, close, unlucky, unjudged = (
            sum(e.verdict == verdict for e in some)
            for verdict in ("mistake", "close", "unlucky", "unjudged")
        )
        share = mistakes / max(len(some) - unjudged, 1)
        is_met = share < MISTAKES
        blamed = marked(f"{mistakes} ({100 * share:.1f} %)", is_met)
        row(name, str(len(some) - unjudged), blamed, *map(str, (close, unlucky, unjudged)))
    return is_met


def planted(boards: Sequence[Board], most: int) -> list[Blunder]:
    """Up to `most` of each kind, and from each board at most one of a kind."""
    by_kind: dict[str, dict[int, Blunder]] = {}
    for board in boards:
        for blunder in (*card_blunders(board), *call_blunders(board)):
            by_kind.setdefault(blunder.kind, {}).setdefault(board.number, blunder)
    return [blunder for kind in sorted(by_kind) for blunder in [*by_kind[kind].values()][:most]]


def report_blunders(blunders: Sequence[Blunder], found: Sequence[bool]) -> bool:
    heading("Planted blunder", "Planted", "Called a mistake")
    for kind in dict.fromkeys(each.kind for each in blunders):
        some = [is_so for each, is_so in zip(blunders, found, strict=True) if each.kind == kind]
        row(kind, str(len(some)), str(sum(some)))
    share = sum(found) / len(found)
    row("All", str(len(found)), marked(f"{sum(found)} ({100 * share:.0f} %)", share >= FOUND))
    return share >= FOUND


def report_changes(counts: Sequence[tuple[int, int, int]]) -> bool:
    decisions, mistakes, changed = map(sum, zip(*counts, strict=True))
    heading("Boards with the hidden cards dealt anew", "Decisions", "Mistakes", "Changed")
    row(str(len(counts)), str(decisions), str(mistakes), marked(str(changed), not changed))
    return not changed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--boards", type=whole_number(1), default=28, help="for the robot to bid and play")
    add("--blunders", type=whole_number(1), default=8, help="the most of each kind")
    add("--seed", type=whole_number(0), default=0)
    add("--threads", type=thread_count, default=available_cores())
    options = parser.parse_args()
    with Pool(options.threads) as pool:
        numbers = range(1, options.boards + 1)
        boards = pool.map(partial(robots_board, options.seed), numbers, chunksize=1)
        results = [speed(boards), fairness(boards, partial(pool.starmap, chunksize=1))]
        blunders = planted(boards, options.blunders)
        results.append(report_blunders(blunders, pool.map(is_found, blunders, chunksize=1)))
        records = [(each.board, each.seat) for each in blunders[::5]]
        records += [
            (replace(board, play=board.play[:HALF_THE_PLAY], result=None), SEATS[board.number % 4])
            for board in boards[::3]
            if board.declarer is None or board.declarer.partner != SEATS[board.number % 4]
        ]
        results.append(report_changes(pool.starmap(changes, records, chunksize=1)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
