"""Seeded random text in the language that Redouble and Debian's Dealer share."""

from tests.support.common import RANKS, SEATS, SUITS, predeal_text, random_deal

COUNTS = [
    "hcp", "hcps", "control", "controls", "loser", "losers", "tens", "jack", "queens", "kings",
    "aces", "top2", "top3", "top4", "top5", "c13", *(f"pt{number}" for number in range(10)),
]  # fmt: skip
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
OPERATORS = [*COMPARISONS, "+", "+", "-", "-", "*", "and", "or", "&&", "||"]
SHAPE_PATTERNS = [
    "4333",
    "4432",
    "5332",
    "5431",
    "54xx",
    "x5xx",
    "xx4x",
    "0xxx",
    "6xxx",
    "x33x",
    "xxx2",
]


def shape(rng):
    entries = [
        rng.choice(["", "any "]) + rng.choice(SHAPE_PATTERNS) for _ in range(rng.randint(1, 4))
    ]
    text = entries[0] + "".join(
        rng.choice([" + ", " + ", " - ", ", ", " "]) + e for e in entries[1:]
    )
    return f"shape({rng.choice(SEATS)}, {text})"


def function(rng):
    seat, suit, count = rng.choice(SEATS), rng.choice(SUITS), rng.choice(COUNTS)
    return rng.choice(
        [
            f"{suit}({seat})",
            f"{suit[:-1]}({seat})",
            f"hcp({seat})",
            f"{count}({seat})",
            f"{count}({seat}, {suit})",
            f"cccc({seat})",
            f"quality({seat}, {suit})",
            f"hascard({seat}, {rng.choice(RANKS)}{rng.choice('SHDC')})",
        ]
    )


def expression(rng, depth, names=()):
    """Often without brackets, to test precedence. It never divides by zero."""
    if depth == 0:
        number = rng.choice([rng.randint(-9, 14), rng.randint(0, 3), rng.randint(1000, 2**31 - 1)])
        return rng.choice([function(rng), function(rng), function(rng), str(number), *names[-2:]])
    left, right, third = (expression(rng, rng.randrange(depth), names) for _ in range(3))
    contract = f"x{rng.randint(1, 7)}{rng.choice('CDHSN')}"
    return rng.choice(
        [
            f"{left} {rng.choice(OPERATORS)} {right}",
            f"{left} {rng.choice(OPERATORS)} {right} {rng.choice(OPERATORS)} {third}",
            f"({left}) {rng.choice(OPERATORS)} ({right})",
            f"{left} {rng.choice('/%')} (({right}) % 50 * 4 + 2)",
            f"{left} ? {right} : {third}",
            f"{rng.choice(['not ', '!'])}{left}",
            f"score({rng.choice(['nv', 'vul'])}, {contract}, ({left}) % 20)",
        ]
    )


def small_space(rng, vacancies):
    """A predeal that leaves each seat so many cards short, honours more often than not."""
    deal = random_deal(rng)
    for hand, short in zip(deal, vacancies, strict=True):
        cards = [(suit, rank) for suit in range(4) for rank in hand[suit]]
        cards.sort(key=lambda card: rng.random() - 0.4 * (card[1] in "AKQJ"))
        for suit, rank in cards[:short]:
            hand[suit] = hand[suit].replace(rank, "")
    return predeal_text(deal)


def quantity(rng):
    """The kinds of thing that scripts compare."""
    (one, other, third, fourth), suit = rng.sample(SEATS, 4), rng.choice(SUITS)
    count = rng.choice(["hcp", "hcp", "controls", "losers", "aces", "cccc"])
    return rng.choice(
        [
            f"{count}({one})",
            f"{count}({one})",
            f"{suit}({one})",
            f"{suit}({one})",
            f"{count}({one}) {rng.choice('++-')} {count}({other})",
            f"{suit}({one}) {rng.choice('++-')} {suit}({other})",
            f"hcp({one}) + hcp({other}) + hcp({third})",
            f"{count}({one}) + {count}({other}) + {suit}({third}) + {suit}({fourth})",
            f"({suit}({one}) + {suit}({other})) * (hearts({third}) + hearts({fourth}))",
            f"{suit}({one}) + {suit}({other}) + {suit}({third})",
            f"hcp({one}) + {suit}({one}) - ({suit}({one}) < 3 and hcp({one}, {suit}) > 0)",
            f"top3({one}, {suit}) + top3({other}, {suit})",
            f"({suit}({one}) > 3 ? hcp({one}) : hcp({other}) + 2)",
            f"imps(cccc({one}) - cccc({other}))",
            shape(rng),
            function(rng),
            f"({expression(rng, 2)})",
        ]
    )


def condition(rng, depth, typical):
    """`typical(text)` gives a value that the quantity really takes."""
    if depth == 0:
        text = quantity(rng)
        return f"{text} {rng.choice(['<=', '>=', '>=', '==', '!='])} {typical(text)}"
    parts = [condition(rng, rng.randrange(depth), typical) for _ in range(3)]
    form = rng.choice(
        [
            "{} and {}",
            "{} and {} and {}",
            "{} and {} and {}",
            "{} or {}",
            "{} ? {} : {}",
            "not ({} or {})",
            "({}) + ({}) + ({}) >= 2",
        ]
    )
    return f"({form.format(*parts)})"
