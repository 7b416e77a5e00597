"""One player's review as text and as JSON, and the sentences that its page shares."""

import json
import textwrap
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from redouble.analysis.review.judgements import JudgedBoard, Judgement, PlayerReview
from redouble.analysis.review.players import player_name, tag
from redouble.bridge.auctions import Call
from redouble.bridge.cards import Card
from redouble.bridge.views import controller
from redouble.bridge.wording import counted, listed
from redouble.reports.review import wording
from redouble.reports.review.text import put

METHOD = (
    "Each choice is tried, double dummy, on layouts that fit what the player could see at the "
    "time. The real deal decides only what is called bad luck."
)
_CLOSE = "Another choice scores better, but too little or too doubtfully for any blame."
_UNLUCKY = "Sound choices that cost on the real deal, double dummy."
_WIDTH, _MOST_NOTES = 100, 3
_CALL_NAMES = {"P": "pass", "X": "double", "XX": "redouble"}


class ReviewPart(NamedTuple):
    """Some decisions under one heading of a report."""

    title: str
    judgements: tuple[Judgement, ...]
    meaning: str = ""


def sections(review: PlayerReview) -> list[ReviewPart]:
    """Those that have something in them."""
    worst, others = review.worst, review.mistakes[len(review.worst) :]
    found = (
        ReviewPart("The mistakes that cost most" if others else "Mistakes", worst),
        ReviewPart("Other mistakes", others),
        ReviewPart("Close decisions", review.having("close"), _CLOSE),
        ReviewPart("Bad luck", review.having("unlucky"), _UNLUCKY),
    )
    return [section for section in found if section.judgements]


def summary(review: PlayerReview) -> str:
    scoring = "IMPs" if review.scoring == "imps" else review.scoring
    text = f"{counted(len(review.boards), 'board')} at {scoring}, "
    if not review.decisions:
        return f"{text}with no decision that can be judged."
    mistakes = counted(len(review.mistakes), "mistake")
    if review.mistakes:
        tops = f"{review.cost / 100:.2f} of a top"
        mistakes += f" ({amount(review, review.cost) if review.scoring == 'imps' else tops})"
    close, unlucky = (len(review.having(each)) for each in ("close", "unlucky"))
    sound = len(review.having("sound"))
    return (
        f"{text}{counted(review.decisions, 'decision')} judged: {mistakes}, "
        f"{close:,} close, {unlucky:,} unlucky and {sound:,} sound."
    )


def amount(review: PlayerReview, cost: float) -> str:
    """A whole number is of the real deal, and any other an average."""
    if review.scoring != "imps":
        return f"{cost:.0f} % of a top"
    return counted(cost, "IMP") if isinstance(cost, int) else f"{cost:.1f} IMPs"


def name_of(choice: Call | Card | None) -> str:
    return _CALL_NAMES.get(str(choice), str(choice))


def moment(judgement: Judgement) -> str:
    """Such as "trick 3 of 4S by West", or the auction so far."""
    board = judgement.board
    if judgement.trick is None:
        before = " ".join(board.auction[: judgement.place])
        return f"after {before}" if before else "as dealer"
    assert board.declarer is not None
    stage = f"trick {judgement.trick} of" if judgement.place else "opening lead against"
    return f"{stage} {board.contract} by {board.declarer.label}"


def deed(judgement: Judgement) -> str:
    """Such as "South plays SK from dummy"."""
    board, choice, seat = judgement.board, judgement.choice, judgement.seat
    if isinstance(choice, Call):
        verb = {"P": "passes", "X": "doubles", "XX": "redoubles"}.get(choice, f"bids {choice}")
        return f"{seat.label} {verb}"
    assert board.declarer is not None
    player, trick = controller(seat, board.declarer), board.play[judgement.place & ~3 :]
    source = "" if seat == player else " from dummy"
    if not (before := trick[: judgement.place % 4]):
        return f"{player.label} leads {choice}{source}"
    return f"{player.label} plays {choice}{source} after {' '.join(map(str, before))}"


def ruling(review: PlayerReview, judgement: Judgement) -> str:
    other, cost, actual = name_of(judgement.alternative), judgement.cost, judgement.actual_cost
    if judgement.verdict == "unlucky":
        return f"On this deal {other} would have gained {amount(review, actual or 0)}."
    assert cost is not None
    if judgement.verdict == "mistake":
        text = f"Better: {other}, by {amount(review, cost)} on average."
    elif cost > 0:
        text = f"Perhaps {other}, by {amount(review, cost)} on average."
    else:
        text = f"The usual call is {other}."
    if actual is None:
        return text
    if not actual:
        return f"{text} On this deal it made no difference."
    result = "gained" if actual > 0 else "lost"
    return f"{text} On this deal it would have {result} {amount(review, abs(actual))}."


def omissions(review: PlayerReview) -> Iterator[str]:
    """What was not judged, and why."""
    by_cause: dict[str, list[str]] = {}
    for board in review.boards:
        for cause in dict.fromkeys(e.why for e in board.judgements if e.verdict == "unjudged"):
            choices = (name_of(each.choice) for each in board.judgements if each.why == cause)
            where = wording.heading(board.board).lower()
            by_cause.setdefault(cause, []).append(f"{listed(choices)} ({where})")
    for cause, places in by_cause.items():
        yield f"{cause[0].upper()}{cause[1:]}: {', '.join(places)}."
    if short := sum(bool(board.note) for board in review.boards):
        if short <= _MOST_NOTES:
            noted = (board for board in review.boards if board.note)
            yield from (f"{wording.heading(each.board)}: {each.note}" for each in noted)
        else:
            yield f"The record of {counted(short, 'board')} lacks some cards, calls or hands."


def write_text(review: PlayerReview, out: TextIO) -> None:
    lines = [f"Review of {review.player}", *_wrapped(summary(review), "")]
    for title, judgements, meaning in sections(review):
        lines += ["", f"{title}. {meaning}" if meaning else title]
        for each in judgements:
            hand = "" if each.trick and each.place else f" with {each.board.deal[each.seat]}"
            head = f"{wording.heading(each.board)}, {moment(each)}: {deed(each)}{hand}."
            lines += _wrapped(head, "  ", "    ")
            lines += [*_wrapped(ruling(review, each), "    "), *_wrapped(each.why, "    ")]
    if omitted := list(omissions(review)):
        lines += ["", "Not judged"]
        lines += [line for each in omitted for line in _wrapped(each, "  ", "    ")]
    put(out, "\n".join([*lines, "", *_wrapped(METHOD, "")]))


def _wrapped(text: str, indent: str, later: str | None = None) -> list[str]:
    glued = text.replace(" %", "\0%")
    lines = textwrap.wrap(
        glued, _WIDTH, initial_indent=indent, subsequent_indent=later or indent,
        break_on_hyphens=False,
    )  # fmt: skip
    return [line.replace("\0", " ") for line in lines]


def write_json(review: PlayerReview, out: TextIO) -> None:
    keys = {
        "player": review.player,
        "scoring": review.scoring,
        "worst": list(map(_judgement_keys, review.worst)),
        "boards": len(review.boards),
        "decisions": review.decisions,
        "mistakes": len(review.mistakes),
        "cost": round(review.cost, 2),
        **{each: len(review.having(each)) for each in ("close", "unlucky", "sound", "unjudged")},
    }
    for each in ({"summary": keys}, *map(_board_keys, review.boards)):
        print(json.dumps(each), file=out, flush=True)


def _board_keys(judged: JudgedBoard) -> dict[str, object]:
    board = judged.board
    return {
        "board": board.number,
        "room": tag(board, "Room") or None,
        "deal": str(board.deal),
        "seat": judged.seat.letter,
        "name": player_name(board, judged.seat) or None,
        "auction": board.auction,
        "contract": board.contract and str(board.contract),
        "declarer": None if board.declarer is None else board.declarer.letter,
        "played": list(map(str, board.play)),
        "note": judged.note or None,
        "judgements": list(map(_judgement_keys, judged.judgements)),
    }


def _judgement_keys(judgement: Judgement) -> dict[str, object]:
    cost, margin = judgement.cost, judgement.margin
    return {
        "board": judgement.board.number,
        "room": tag(judgement.board, "Room") or None,
        "kind": "call" if judgement.trick is None else "card",
        "place": judgement.place,
        "trick": judgement.trick,
        "seat": judgement.seat.letter,
        "choice": str(judgement.choice),
        "verdict": judgement.verdict,
        "alternative": judgement.alternative and str(judgement.alternative),
        "cost": cost and round(cost, 2),
        "margin": margin and round(margin, 2),
        "samples": judgement.samples,
        "actual_cost": judgement.actual_cost,
        "why": judgement.why or None,
    }
