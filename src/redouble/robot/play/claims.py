"""Proves claims and concessions, from one player's view.

A claim is sure if one line takes the tricks on every possible layout, whatever the others play.
Nothing is weighted or sampled, so a two-way finesse is no claim. Tricks count from the one on the
table, and a defender's partner may play anything. What is not proven in a fixed number of steps is
not sure, so an answer may be too modest and is never too bold.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_SUIT, cards_in
from redouble.bridge.positions import SUIT_OF, SUITS, winning_place
from redouble.bridge.views import PlayerView, controller

# Endings of up to so many tricks are searched in full, which finds squeezes and throw-ins too.
_SMALL_ENDING = 5
_STEPS = 10_000
# As many as an ending of five tricks has. With more, the robot plays on.
_MOST_LAYOUTS = 252
# A discard that leaves the unseen cards as they were.
_SOME_DISCARD = -1
SHIFTS = (0, 16, 32, 48)
# Beyond one straight run of winners, this allows a few second thoughts.
_STEPS_A_TRICK = 4


def is_sure(view: PlayerView, tricks: int) -> bool:
    """All the tricks left are the cheapest to ask about."""
    return any(search.proves(tricks) for search in searches(view))


def searches(view: PlayerView, steps: int = _STEPS) -> "list[ClaimSearch]":
    """The cheaper first."""
    found = [ClaimSearch(view, steps, is_rough=True)]
    if view.tricks_left <= _SMALL_ENDING:
        found.append(ClaimSearch(view, steps, is_rough=False))
    return found


def is_hopeless(view: PlayerView) -> bool:
    """Whether, on every possible layout, an opponent could claim all the tricks that are left.
    Losing double dummy is not enough, since an opponent who must guess may guess wrong."""
    if len(view.hidden_seats) != 2:
        return False
    first, second = view.hidden_seats
    voids = view.history.voids
    forced = view.unseen & voids[second]
    free = [1 << card.bit for card in cards_in(view.unseen & ~voids[first] & ~forced)]
    room = HAND_SIZE - (view.seen[first] | forced).bit_count()
    if comb(len(free), room) > _MOST_LAYOUTS:
        return False
    return all(_is_lost(view, forced + sum(cards)) for cards in combinations(free, room))


def _is_lost(view: PlayerView, first_holds: int) -> bool:
    holdings = zip(view.hidden_seats, (first_holds, view.unseen - first_holds), strict=True)
    return any(
        is_sure(replace(view, seat=seat, hand=view.seen[seat] | held), view.tricks_left)
        for seat, held in holdings
        if seat.side != view.seat.side
    )


class _OutOfStepsError(Exception):
    """No steps are left."""


class ClaimSearch:
    """Proves a claim, as a game against an adversary who decides the layout as it goes.

    A hidden hand may play any unseen card that leaves some layout possible. The claimer sees only
    the cards played, so a win in this game is one line that works on every layout.

    A rough search notes no discard and few voids, and gives up where the tricks seem not to be
    there. That only helps the adversary. Otherwise, once dummy is seen, the search is exact.
    """

    def __init__(self, view: PlayerView, steps: int, *, is_rough: bool) -> None:
        self._view, self._steps, self._is_rough = view, steps, is_rough
        self._hidden = [int(seat) for seat in view.hidden_seats]
        self._open = [seat for seat in range(4) if seat not in self._hidden]
        self._is_ours = [
            seat in self._open and controller(seat, view.declarer) == view.seat for seat in SEATS
        ]
        self._side, self._trump = view.seat.side, view.trump
        self._trumps = SUIT_OF[16 * self._trump] if self._trump < 4 else 0
        # By position: the most tricks that are proven, and the most that may be.
        self._bounds: dict[tuple[object, ...], tuple[int, int]] = {}
        # The search ends where so many tricks are left, and its failures hold only that far.
        self._horizon, self._was_cut = 0, False
        self._failures: set[tuple[object, int]] = set()
        self._cashing = CashingSearch(self._trumps)
        self._reset()

    def proves(self, tricks: int) -> bool:
        is_plain = self._master_trumps(self._view.unseen) >= tricks
        return is_plain or self.first_card(tricks) is not None

    def first_card(self, tricks: int) -> int | None:
        """None if the claim is not proven. Cashing needs no search, so also works with no steps."""
        view = self._view
        bit = None if self._trick else self._top_card(view.turn, view.unseen, tricks)
        return self._search(tricks) if bit is None else bit

    def _search(self, tricks: int) -> int | None:
        """Short lines first: most claims need a trick or two of work, and then only cash."""
        view, left = self._view, self._view.tricks_left
        if tricks > (left if self._trick else min(left, self._first_bounds(view.unseen, left)[1])):
            return None
        try:
            for horizon in reversed(range(left)) if self._is_rough else [0]:
                self._horizon, self._was_cut = horizon, False
                self._failures.clear()
                bit = self._card(view.turn, view.unseen, left, tricks)
                if bit is not None or not self._was_cut:
                    return bit
        except _OutOfStepsError:
            self._reset()
        return None

    def _reset(self) -> None:
        view = self._view
        self._hands = list(map(view.held, SEATS))
        self._voids = list(view.history.voids)
        self._trick = [card.bit for card in view.trick]

    def _takes(self, leader: int, pool: int, left: int, need: int) -> bool:
        """From the start of a trick. `pool` is what the hidden hands may hold."""
        if not 0 < need <= left:
            return need <= 0
        first, second = self._hands[self._open[0]], self._hands[self._open[-1]]
        suits = [
            _closed_up(first >> s & WHOLE_SUIT, second >> s & WHOLE_SUIT, pool >> s & WHOLE_SUIT)
            for s in SHIFTS
        ]
        live = sum(SUIT_OF[shift] for shift in SHIFTS if pool & SUIT_OF[shift])
        key = (leader, *suits, *[self._voids[seat] & live for seat in self._hidden])
        if key not in self._bounds:
            self._bounds[key] = self._first_bounds(pool, left)
        low, high = self._bounds[key]
        if not low < need <= high or (key, need) in self._failures:
            return need <= low
        is_proven = self._top_card(leader, pool, need) is not None
        if not is_proven and left > self._horizon:
            is_proven = self._card(leader, pool, left, need) is not None
        elif not is_proven:
            self._was_cut = True
        if is_proven:
            self._bounds[key] = need, high
        else:
            self._failures.add((key, need))
        return is_proven

    def _first_bounds(self, pool: int, left: int) -> tuple[int, int]:
        if not self._is_rough:
            return self._master_trumps(pool), left
        own, partner, dummy = self._open_hands(self._view.seat)
        marked = self._voids[self._hidden[0]] | self._voids[self._hidden[1]]
        return self._master_trumps(pool), hoped_for(
            own, partner, pool | dummy, self._trumps, marked
        )

    def _open_hands(self, seat: int) -> tuple[int, int, int]:
        """That seat's cards, those of a partner whom it directs, and a dummy's that it does not."""
        own, partner = self._hands[seat], self._hands[seat ^ 2] if self._is_ours[seat ^ 2] else 0
        return own, partner, sum(self._hands) - own - partner

    def _master_trumps(self, pool: int) -> int:
        """Each in one hand wins a trick, whenever it is played."""
        own, partner, dummy = self._open_hands(self._view.seat)
        on_table = sum(1 << bit for bit in self._trick if bit >= 0)
        theirs = (pool | dummy | on_table) & self._trumps
        return max(masters(hand & self._trumps, theirs).bit_count() for hand in (own, partner))

    def _top_card(self, leader: int, pool: int, need: int) -> int | None:
        if not self._is_ours[leader] or need <= 0:
            return None
        own, partner, dummy = self._open_hands(leader)
        before = self._cashing.steps
        lead = self._cashing.first_lead(own, partner, pool, dummy, need)
        self._steps -= self._cashing.steps - before
        return lead

    def _card(self, seat: int, pool: int, left: int, need: int) -> int | None:
        """None if the claim fails. Else, at the claimer's turn, a card that keeps it."""
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfStepsError
        is_ours = self._is_ours[seat]
        for bit in self._choices(seat, pool):
            holds = self._holds_after(seat, bit, pool, left, need)
            if is_ours and holds:
                return bit
            if not (is_ours or holds):
                return None
        return None if is_ours else 0

    def _holds_after(self, seat: int, bit: int, pool: int, left: int, need: int) -> bool:
        """A card that no layout allows refutes nothing."""
        trick, hand, voids = self._trick, self._hands[seat], self._voids[seat]
        card = 1 << bit if bit >= 0 else 0
        trick.append(bit)
        self._hands[seat], pool, is_possible = hand & ~card, pool & ~card, True
        if seat in self._hidden:
            if bit >> 4 != trick[0] >> 4 and self._notes_void(trick[0] & ~15, pool):
                self._voids[seat] |= SUIT_OF[trick[0]]
            pool, is_possible = self._narrowed(seat, pool, left)
        if not is_possible:
            holds = True
        elif len(trick) < 4:
            holds = self._card((seat + 1) % 4, pool, left, need) is not None
        else:
            winner = (seat + 1 + winning_place(trick, self._trump)) % 4
            self._trick = []
            holds = self._takes(winner, pool, left - 1, need - (winner % 2 == self._side))
            self._trick = trick
        trick.pop()
        self._hands[seat], self._voids[seat] = hand, voids
        return holds

    def _notes_void(self, shift: int, pool: int) -> bool:
        if not self._is_rough or shift >> 4 == self._trump:
            return True
        prospects = self._prospects(shift, pool)
        return prospects.if_marked > prospects.at_worst

    def _prospects(self, shift: int, pool: int) -> "Prospects":
        own, partner, dummy = self._open_hands(self._view.seat)
        return prospects_in(shift, own, partner, pool | dummy)

    def _narrowed(self, player: int, pool: int, left: int) -> tuple[int, bool]:
        """The cards that some hidden hand may still hold, and whether they can fill those hands."""
        held = total = 0
        for seat in self._hidden:
            size = left - ((player - seat) % 4 < len(self._trick))
            allowed = pool & ~self._voids[seat]
            if allowed.bit_count() < size:
                return pool, False
            held, total = held | allowed, total + size
        return held, held.bit_count() >= total

    def _choices(self, seat: int, pool: int) -> list[int]:
        """One card of each run, the likeliest to settle the matter first."""
        trick, is_hidden = self._trick, seat in self._hidden
        cards = pool & ~self._voids[seat] if is_hidden else self._hands[seat]
        best = trick[winning_place(trick, self._trump)] if trick else -1
        others = (sum(self._hands) | pool | (1 << best if trick else 0)) & ~cards
        if trick and not is_hidden:
            cards = cards & SUIT_OF[trick[0]] or cards
        discards = []
        if trick and is_hidden and self._is_rough:
            counted = SUIT_OF[trick[0]] | self._trumps
            cards, discards = cards & counted, [_SOME_DISCARD] if cards & ~counted else []
        runs = [
            (shift + low, shift + high)
            for shift in SHIFTS
            for low, high in _runs(cards >> shift & WHOLE_SUIT, others >> shift & WHOLE_SUIT)
        ]
        bits = [low for low, _ in runs]
        if is_hidden and any(0 < (each - seat) % 4 < 4 - len(trick) for each in self._hidden):
            # Two hidden hands may share a run, and then either may have the higher card.
            bits += [high for low, high in runs if high > low and self._beats(high, best)]
        if not trick:
            # Trumps, and then the suits with tricks to set up.
            work = [self._prospects(shift, pool) for shift in SHIFTS]
            rank = [(n != self._trump, each.on_top - each.if_marked) for n, each in enumerate(work)]
            return sorted(bits, key=lambda bit: (rank[bit >> 4], -bit))
        winners = [bit for bit in bits if self._beats(bit, best)]
        losers = sorted((bit for bit in bits if bit not in winners), key=lambda bit: bit % 16)
        if self._is_ours[seat] and (len(trick) - trick.index(best)) == 2:
            return losers + winners[::-1]
        return winners + discards + losers

    def _beats(self, bit: int, best: int) -> bool:
        """`best` is -1 if no card has been led."""
        return bit > best if bit >> 4 == best >> 4 else bit >> 4 == self._trump or best < 0


@lru_cache(maxsize=1 << 14)
def _runs(holding: int, others: int) -> tuple[tuple[int, int], ...]:
    """The lowest and highest rank of each run that no other card parts, from the top."""
    runs: list[tuple[int, int]] = []
    is_in_run = False
    for rank in range(13):
        if holding >> rank & 1:
            runs.append((runs.pop()[0] if is_in_run else rank, rank))
            is_in_run = True
        elif others >> rank & 1:
            is_in_run = False
    return tuple(reversed(runs))


@lru_cache(maxsize=1 << 14)
def _closed_up(first: int, second: int, pool: int) -> int:
    """Who holds each card of a suit that is left, as digits to base 4."""
    digits = 0
    for rank in range(13):
        card = 1 << rank
        if owner := 1 if first & card else 2 if second & card else 3 if pool & card else 0:
            digits = 4 * digits + owner
    return digits


# Quick counts of tricks, which spare the proof of a claim most of its search.


def masters(cards: int, theirs: int) -> int:
    """Those that outrank all of `theirs`, in one suit."""
    return cards >> theirs.bit_length() << theirs.bit_length()


class Prospects(NamedTuple):
    """One suit's tricks against the worst break, with no thought for entries or ruffs: those that
    can be cashed, with those that can be set up, and if a void has marked every finesse."""

    on_top: int
    at_worst: int
    if_marked: int


def prospects_in(shift: int, own: int, partner: int, theirs: int) -> Prospects:
    rounds = max(
        (own >> shift & WHOLE_SUIT).bit_count(), (partner >> shift & WHOLE_SUIT).bit_count()
    )
    return _prospects((own | partner) >> shift & WHOLE_SUIT, theirs >> shift & WHOLE_SUIT, rounds)


@lru_cache(maxsize=1 << 14)
def _prospects(ours: int, theirs: int, rounds: int) -> Prospects:
    wins = []
    for _ in range(rounds):
        card = _highest(ours)
        higher = masters(theirs, card)
        wins.append(not higher)
        ours, theirs = ours ^ card, theirs ^ _lowest(higher or theirs)
    first_win = [*wins, True].index(True)
    return Prospects([*wins, False].index(False), sum(wins), rounds - first_win)


def hoped_for(own: int, partner: int, theirs: int, trumps: int, marked: int) -> int:
    """A generous guess at the sure tricks. In the `marked` suits a hidden hand has shown out."""
    tricks, most = 0, max(own.bit_count(), partner.bit_count())
    for shift, suit in zip(SHIFTS, SUITS, strict=True):
        prospects = prospects_in(shift, own, partner, theirs)
        won = prospects.if_marked if marked & suit else prospects.at_worst
        tricks += won
        if suit == trumps:
            shorter, longer = sorted(((own & suit).bit_count(), (partner & suit).bit_count()))
            tricks += shorter
            most -= min(longer - won, masters(theirs & suit, (own | partner) & suit).bit_count())
    return min(tricks, most)


class CashingSearch:
    """Looks for a run of tricks that nobody can win or ruff. It assumes that a round of a suit
    takes only the lowest of its unseen cards, and that nobody ever discards one."""

    def __init__(self, trumps: int) -> None:
        self._trumps = trumps
        self.steps = self._last_step = 0

    def first_lead(self, own: int, partner: int, pool: int, dummy: int, need: int) -> int | None:
        """`partner` is 0 for a defender, and `dummy` is 0 for declarer."""
        on_top = sum(prospects_in(shift, own, partner, pool | dummy).on_top for shift in SHIFTS)
        ruffs = min((own & self._trumps).bit_count(), (partner & self._trumps).bit_count())
        if on_top + ruffs < need:
            return None
        self._last_step = self.steps + _STEPS_A_TRICK * need
        lead = self._lead(own, partner, pool, dummy, need)
        return lead.bit_length() - 1 if lead else None

    def _lead(self, own: int, partner: int, pool: int, dummy: int, need: int) -> int:
        self.steps += 1
        for suit, lead, card, does_cross in self._tricks(own, partner, pool | dummy):
            if need == 1:
                return lead
            if self.steps > self._last_step:
                break
            hands = (partner ^ card, own ^ lead) if does_cross else (own ^ lead, partner ^ card)
            rest = pool ^ _lowest(pool & suit), dummy ^ _lowest(dummy & suit)
            if self._lead(*hands, *rest, need - 1):
                return lead
        return 0

    def _tricks(self, own: int, partner: int, theirs: int) -> Iterator[tuple[int, int, int, bool]]:
        """The suit, the lead, partner's card, and whether partner wins. The best come first."""
        trumps, their_trumps = self._trumps, theirs & self._trumps
        top_trumps = masters((own | partner) & trumps, their_trumps)
        found: list[tuple[float, int, int, int, bool]] = []
        for suit in SUITS:
            if not (mine := own & suit):
                continue
            opposite, low = partner & suit, _lowest(mine)
            if suit != trumps and not opposite and (ruff := _lowest(top_trumps & partner)):
                is_loser = their_trumps or not masters(low, theirs & suit)
                found.append((3 if is_loser else 6, suit, low, ruff, True))
            if suit != trumps and their_trumps:
                continue
            # Trumps are drawn first, and otherwise kept to the last. The short hand wins first.
            rank = 1 if suit != trumps else 0 if their_trumps else 4
            is_shorter = mine.bit_count() <= opposite.bit_count()
            if winner := _lowest(masters(mine, theirs & suit)):
                card = _lowest(opposite) or _discard(partner, own, theirs, trumps)
                does_cross = card > winner if opposite else bool(card & trumps) and suit != trumps
                found.append(
                    (rank + (bool(opposite) and not is_shorter), suit, winner, card, does_cross)
                )
            if winner := _lowest(masters(opposite, theirs & suit | low)):
                found.append((rank + 0.5 + is_shorter, suit, low, winner, True))
        found.sort()
        return (each[1:] for each in found)


def _discard(hand: int, opposite: int, theirs: int, trumps: int) -> int:
    """A loser that partner cannot cover, or else what is least missed. A trump only if forced."""

    def worth(suit: int) -> tuple[int, int]:
        winners = masters((hand | opposite) & suit, theirs & suit).bit_count()
        length, other = (hand & suit).bit_count(), (opposite & suit).bit_count()
        is_solid = winners >= min(length, (theirs & suit).bit_count())
        return 2 * is_solid + (is_solid == (length > other)), other - length

    suits = [suit for suit in SUITS if hand & suit & ~trumps]
    return _lowest(hand & min(suits, key=worth) if suits else hand)


def _lowest(cards: int) -> int:
    return cards & -cards


def _highest(cards: int) -> int:
    return 1 << cards.bit_length() >> 1
