"""A match's result as text, as JSON, and as boards to save."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board, Numbering
from redouble.bridge.scoring import Scoring
from redouble.bridge.wording import counted
from redouble.formats.diagrams import diagrams
from redouble.robot.bidding.bidders import Reason
from redouble.robot.match import ROOMS, Blame, Entrant, MatchResult, MatchScore, Room, Swing

_BIDDERS = ("first", "second")
_HEADINGS = {Scoring.IMPS: "IMPs", Scoring.MATCHPOINTS: "Net wins", Scoring.TOTAL: "Points"}


def text(result: MatchResult, rules: int) -> str:
    """It lists so many of each side's rules that lost most."""
    score, (first, second) = result.score, _names(result)
    tied = score.boards - score.won - score.lost
    parts = [
        f"First:  {first}\nSecond: {second}\n"
        f"{counted(score.boards, 'board')}, seed {result.seed}: the first won "
        f"{score.won:,}, lost {score.lost:,} and tied {tied:,}\n"
        f"{score_text(score)}"
    ]
    if result.plays_cards:
        made = [f"{a:,} of {b:,}" for a, b in zip(score.made, score.declared, strict=True)]
        parts[0] += f"\nContracts made: {made[0]} by the first, {made[1]} by the second"
    for bidder, name in enumerate(_BIDDERS):
        if losses := score.losses(bidder)[:rules]:
            table = _losses_text(losses, score.scoring)
            parts.append(f"The {name} bidder's rules that lost most:\n{table}")
    return "\n\n".join([*parts, *(_swing_text(swing, score.scoring) for swing in result.worst)])


def score_text(score: MatchScore) -> str:
    """The total and the mean, with its margin."""

    def margin(scale: int, digits: int) -> str:
        if not score.interval:
            return ""
        return f" ± {scale * (score.interval[1] - score.mean):,.{digits}f} (95 %)"

    if score.scoring is Scoring.MATCHPOINTS:
        taken = f"{(score.boards + score.gain) / 2:,.1f}".removesuffix(".0")
        share = f"{_percent(score):.1f} %{margin(50, 1)}"
        return f"{taken} out of {score.boards:,} at board-a-match, or {share}"
    unit, digits = ("points", 1) if score.scoring is Scoring.TOTAL else ("IMPs", 2)
    return f"{score.gain:+,} {unit}, or {score.mean:+,.{digits}f}{margin(1, digits)} a board"


def _percent(score: MatchScore) -> float:
    return 50 + 50 * score.mean


def as_json(result: MatchResult, rules: int) -> str:
    score = result.score
    names = ("won", "lost", "imps", "gain", "mean", "interval")
    totals = {"scoring": score.scoring.value, **{name: getattr(score, name) for name in names}}
    if score.scoring is Scoring.MATCHPOINTS:
        totals["percent"] = _percent(score)
    bidders = {
        name: {
            **_team_keys(result, side),
            "losses": list(map(_loss_keys, score.losses(side)[:rules])),
        }
        for side, name in enumerate(_BIDDERS)
    }
    worst = [_swing_keys(swing, score.scoring) for swing in result.worst]
    return json.dumps(
        {"boards": score.boards, "seed": result.seed, **totals, **bidders, "worst": worst}
    )


def recorded(swing: Swing, result: MatchResult) -> Iterator[Board]:
    """A board for each table, with the calls' meanings as notes."""
    board, names = swing.board, _names(result)
    scoring = {"Scoring": "BAM"} if result.score.scoring is Scoring.MATCHPOINTS else {}
    for place, room in enumerate(swing.rooms):
        north_south, east_west = names[place], names[1 - place]
        seats = {"North": north_south, "South": north_south, "East": east_west, "West": east_west}
        remarks = (
            Remark(each.meaning, each.is_alert and result.plays_cards) for each in room.calls
        )
        notes = {n: remark for n, remark in enumerate(remarks) if remark.note or remark.alert}
        yield Board(
            board.deal,
            number=board.number,
            dealer=board.dealer,
            vulnerability=board.vulnerability,
            tricks=board.tricks,
            auction=[each.call for each in room.calls],
            play=room.cards,
            result=room.result.tricks if room.result else None,
            tags={"Room": ROOMS[place], **seats, **scoring},
            annotations=Annotations(notes),
        )


def _names(result: MatchResult) -> list[str]:
    return [_name(entrant, result.plays_cards) for entrant in result.entrants]


def _name(entrant: Entrant, plays_cards: bool) -> str:
    if entrant.is_remote:
        return entrant.name
    traits = [entrant.name, "with simulation" if entrant.simulates else "by the book"]
    if plays_cards:
        traits.append(f"{'with' if entrant.plans else 'without'} the planner")
        traits.append(f"{counted(entrant.card_samples, 'sample')} a card")
        if entrant.seconds:
            traits.append(f"{entrant.seconds:g} s a deal")
    return ", ".join(traits)


def _team_keys(result: MatchResult, side: int) -> dict[str, object]:
    entrant = result.entrants[side]
    contracts = {"declared": result.score.declared[side], "made": result.score.made[side]}
    if entrant.is_remote:
        return {"team": entrant.name, **(contracts if result.plays_cards else {})}
    bidding = {"system": entrant.name, "simulates": entrant.simulates}
    play = {"plans": entrant.plans, "card_samples": entrant.card_samples, "time": entrant.seconds}
    return {**bidding, **play, **contracts} if result.plays_cards else bidding


def _loss_keys(blame: Blame) -> dict[str, object]:
    totals = {"boards": blame.boards, "imps": blame.imps, "gain": blame.gain}
    return {**totals, **_reason_keys(blame.reason, blame.meaning)}


def _losses_text(losses: Sequence[Blame], scoring: Scoring) -> str:
    width = max(len("Rule"), *(len(blame.reason.place) for blame in losses))
    lines = [f"{_HEADINGS[scoring]:>8}{'Boards':>8}  {'Rule':{width}}  Meaning"]
    for blame in losses:
        place = blame.reason.place
        meaning = f"{blame.meaning} (simulated)" if blame.reason.is_simulated else blame.meaning
        lines.append(f"{blame.gain:8,}{blame.boards:8,}  {place:{width}}  {meaning}")
    return "\n".join(lines)


def _swing_text(swing: Swing, scoring: Scoring) -> str:
    board, parting = swing.board, swing.parting
    numbering = Numbering(board.number, board.dealer, board.vulnerability)
    (diagram,) = diagrams(np.array([board.deal.hands], np.uint64), board.number, numbering, "SHDC")
    lines = [diagram.rstrip()]
    for side, room in zip(("N-S", "E-W"), swing.rooms, strict=True):
        calls = (f"[{c.call}]" if n == parting else c.call for n, c in enumerate(room.calls))
        lines.append(f"First as {side}: {' '.join(calls)}: {_result_text(room)}")
        lines += _play_lines(room)
    for bidder, name in enumerate(_BIDDERS):
        if (call := swing.parting_call(bidder)) and (reason := call.reason):
            source = ", ".join(
                filter(None, [reason.place, "simulated" if reason.is_simulated else ""])
            )
            meaning = call.meaning or reason.meaning
            lines.append(f"The {name}'s {call.call}: {meaning}{f' ({source})' if source else ''}")
    loss = counted(-swing.gain(scoring), "point" if scoring is Scoring.TOTAL else "IMP")
    if scoring is Scoring.MATCHPOINTS:
        loss = "the board"
    return "\n".join([*lines, f"The first loses {loss}."])


def _play_lines(room: Room) -> list[str]:
    tricks = [" ".join(map(str, room.cards[n : n + 4])) for n in range(0, len(room.cards), 4)]
    return [f"  {' | '.join(tricks[n : n + 5])}" for n in range(0, len(tricks), 5)]


def _result_text(room: Room) -> str:
    contract, declarer = room.outcome
    if declarer is None or room.result is None or room.result.tricks is None:
        return "passed out"
    tricks = counted(room.result.tricks, "trick")
    return f"{contract} by {declarer.label}, {tricks}, N-S {room.result.score:+}"


def _reason_keys(reason: Reason, meaning: str) -> dict[str, object]:
    rule = reason.place or None
    return {"rule": rule, "meaning": meaning or reason.meaning, "simulated": reason.is_simulated}


def _swing_keys(swing: Swing, scoring: Scoring) -> dict[str, object]:
    board, call = swing.board, swing.parting_call(0)
    return {
        "board": board.number,
        "dealer": board.dealer.letter,
        "vulnerability": board.vulnerability.value,
        "deal": board.deal.pbn(),
        "imps": swing.imps,
        "gain": swing.gain(scoring),
        **(_reason_keys(call.reason, call.meaning) if call and call.reason else {}),
        "tables": list(map(_room_keys, swing.rooms)),
    }


def _room_keys(room: Room) -> dict[str, object]:
    contract, declarer = room.outcome
    return {
        "auction": [each.call for each in room.calls],
        "contract": contract and str(contract),
        "declarer": None if declarer is None else declarer.letter,
        **({"cards": list(map(str, room.cards))} if room.cards else {}),
        **(room.result._asdict() if room.result else {}),
    }
