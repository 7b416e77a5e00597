"""The native search on both code paths, against minimax and libdds."""

import functools
import random

import pytest

from redouble._native import CodePath, Solver, fastest_code_path

MEGABYTE = 1 << 20
PATHS = {CodePath.PORTABLE, fastest_code_path()}
SPADE_ACE, HEART_ACE = 12, 28


@pytest.fixture(params=sorted(PATHS, key=str), ids=lambda path: path.name)
def path(request):
    return request.param


def new_solver(path, memory_bytes=64 * MEGABYTE, check=lambda: None):
    return Solver(memory_bytes, path, check)


@pytest.fixture
def solver(path):
    return new_solver(path)


def cards_of(hand):
    return [card for card in range(64) if hand >> card & 1]


def legal_cards(hand, trick):
    cards = cards_of(hand)
    return [card for card in cards if trick and card // 16 == trick[0] // 16] or cards


def without(hands, seat, card):
    return tuple(hand & ~(1 << card) if each == seat else hand for each, hand in enumerate(hands))


def random_position(rng, size, played=None):
    """Hands, trump, leader and trick. Few suits, or a badly shuffled pack, make ranks matter."""
    suits = rng.sample(range(4), rng.randint(-(-4 * size // 13), 4))
    cards = rng.sample([16 * suit + rank for suit in suits for rank in range(13)], 4 * size)
    if size <= 9 and rng.random() < 0.3:
        cards.sort(key=lambda card: card // 16 + 2 * rng.random())
    hands = tuple(sum(1 << card for card in cards[seat * size :][:size]) for seat in range(4))
    leader, trick = rng.randrange(4), ()
    for turn in range(rng.randrange(4) if played is None else played):
        seat = (leader + turn) % 4
        trick += (rng.choice(legal_cards(hands[seat], trick)),)
        hands = without(hands, seat, trick[-1])
    return hands, rng.randrange(5), leader, trick


def minimax_values(hands, trump, leader, trick):
    """Every card's tricks for its side, by trying every line."""

    @functools.cache
    def north_south(hands, leader, trick):
        if len(trick) == 4:
            best = max(trick, key=lambda c: (c // 16 == trump, c // 16 == trick[0] // 16, c))
            winner = (leader + trick.index(best)) % 4
            return (winner % 2 == 0) + (north_south(hands, winner, ()) if hands[0] else 0)
        return (min if (leader + len(trick)) % 2 else max)(each_card(hands, leader, trick).values())

    def each_card(hands, leader, trick):
        seat = (leader + len(trick)) % 4
        return {
            card: north_south(without(hands, seat, card), leader, (*trick, card))
            for card in legal_cards(hands[seat], trick)
        }

    seat = (leader + len(trick)) % 4
    values = each_card(hands, leader, trick)
    return {card: hands[seat].bit_count() - n if seat % 2 else n for card, n in values.items()}


@pytest.mark.slow
@pytest.mark.parametrize(("size", "count"), [(1, 200), (2, 400), (3, 200), (4, 15)])
def test_small_endings_agree_with_minimax(size, count):
    rng, solvers = random.Random(size), list(map(new_solver, PATHS))
    for _ in range(count):
        position = random_position(rng, size)
        expected = minimax_values(*position)
        for solver in solvers:
            assert solver.tricks(*position) == max(expected.values()), position
            assert dict(solver.card_values(*position)) == expected, position


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "count"), [(4, 2000), (6, 2000), (8, 600), (9, 200), (11, 30), (13, 15)]
)
def test_endings_and_deals_agree_with_libdds(debian_libdds, size, count):
    rng, solvers = random.Random(size), list(map(new_solver, PATHS))
    for _ in range(count):
        position = random_position(rng, size)
        expected = debian_libdds.card_values(*position)
        for solver in solvers:
            assert dict(solver.card_values(*position)) == expected, position


@pytest.mark.slow
def test_tables_agree_with_libdds(debian_libdds):
    rng, solvers = random.Random(6), list(map(new_solver, PATHS))
    for _ in range(6):
        hands, *_ = random_position(rng, 13, played=0)
        expected = debian_libdds.table(hands)
        for solver in solvers:
            assert [solver.declarer_tricks(hands, trump) for trump in range(5)] == expected


def test_bounds_and_guesses_change_no_answer(path):
    rng = random.Random(2)
    for _ in range(300):
        position = random_position(rng, rng.randint(1, 7))
        exact = new_solver(path).tricks(*position)
        low, high = sorted(rng.choices(range(-1, 15), k=2))
        found = new_solver(path).tricks(*position, low, high, rng.randint(-1, 15))
        assert found == min(max(exact, low), high)


@pytest.mark.parametrize("memory_bytes", [0, 20_000, 60_000])
def test_a_full_cache_costs_nodes_but_changes_no_answer(path, memory_bytes):
    rng, roomy, cramped = random.Random(3), new_solver(path), new_solver(path, memory_bytes)
    for _ in range(12):
        position = random_position(rng, 10)
        assert cramped.card_values(*position) == roomy.card_values(*position)
        assert cramped.cache_bytes <= max(memory_bytes, 4096)
    assert cramped.nodes > roomy.nodes


def test_the_node_count_is_pinned(solver):
    """A change here means that the search has changed: run the benchmark before accepting it."""
    rng = random.Random(4)
    for _ in range(10):
        position = random_position(rng, 13)
        solver.card_values(*position)
        solver.declarer_tricks(random_position(rng, 13, played=0)[0], position[1])
    assert solver.nodes == 1_243_625


def test_what_the_check_raises_ends_the_search_and_spoils_nothing(path):
    class StoppedError(Exception):
        pass

    def stop_once():
        if not stops:
            stops.append(solver.nodes)
            raise StoppedError

    rng, stops, reference = random.Random(5), [], new_solver(path)
    solver = new_solver(path, check=stop_once)
    while not stops:
        position = random_position(rng, 13)
        try:
            found = solver.card_values(*position)
        except StoppedError:
            found = solver.card_values(*position)
        assert found == reference.card_values(*position)


@pytest.mark.parametrize(
    ("hands", "trump", "leader", "trick", "fault"),
    [
        ((1, 2, 4, 8), 5, 0, (), "no such strain"),
        ((1, 2, 4, 8), 0, 4, (), "no such strain or seat"),
        ((1, 2, 4, 1 << 13), 0, 0, (), "no such card"),
        ((0, 2, 4, 8), 0, 0, (64,), "no such card"),
        ((0, 2, 4, 8), 0, 0, (15,), "no such card"),
        ((1, 2, 4, 4), 0, 0, (), "two hands"),
        ((0, 2, 4, 8), 0, 0, (1,), "two hands"),
        ((1, 2, 4, 8), 0, 0, (0,), "held and played"),
        ((1, 2, 4, 24), 0, 0, (), "uneven"),
        ((0, 0, 0, 0), 0, 0, (), "empty"),
        ((0, 0, 0, 0), 0, 0, (0, 1, 2, 3), "complete"),
        ((1, 2, 12, 48), 0, 0, (SPADE_ACE, HEART_ACE), "revoke"),
    ],
)
def test_an_impossible_position_is_refused(hands, trump, leader, trick, fault):
    with pytest.raises(ValueError, match=fault):
        new_solver(CodePath.PORTABLE).tricks(hands, trump, leader, trick)
