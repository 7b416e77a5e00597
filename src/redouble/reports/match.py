"""A match's result as text, as JSON, and as boards to save."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

import numpy as np

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board, Numbering
from redouble.bridge.wording import counted
from redouble.formats.diagrams import diagrams
from redouble.robot.bidding.bidders import Reason
from redouble.robot.match import ROOMS, Blame, MatchScore, Room, Swing

_BIDDERS = ("first", "second")


def text(options: Namespace, standing: MatchScore, worst: Sequence[Swing]) -> str:
    first, second = _names(options)
    level = standing.boards - standing.won - standing.lost
    margin = f" ± {standing.interval[1] - standing.mean:.2f} (95 %)" if standing.interval else ""
    parts = [
        f"First:  {first}\nSecond: {second}\n"
        f"{counted(standing.boards, 'board')}, seed {options.seed}: the first won "
        f"{standing.won:,}, lost {standing.lost:,} and tied {level:,}\n"
        f"{standing.imps:+,} IMPs, or {standing.mean:+.2f}{margin} a board"
    ]
    if options.play:
        made = [f"{a:,} of {b:,}" for a, b in zip(standing.made, standing.declared, strict=True)]
        parts[0] += f"\nContracts made: {made[0]} by the first, {made[1]} by the second"
    for bidder, name in enumerate(_BIDDERS):
        if losses := standing.losses(bidder)[: options.rules]:
            parts.append(f"The {name} bidder's rules that lost most:\n{_losses_text(losses)}")
    parts += map(_swing_text, worst)
    if options.worst and not worst:
        parts.append(f"The first bidder lost no board{f' by {options.rule}' * bool(options.rule)}.")
    return "\n\n".join(parts)


def keys(options: Namespace, standing: MatchScore, worst: Sequence[Swing]) -> dict[str, object]:
    bidders = {
        name: {
            **_team_keys(options, standing, bidder),
            "losses": [
                {
                    "boards": blame.boards,
                    "imps": blame.imps,
                    **_reason_keys(blame.reason, blame.meaning),
                }
                for blame in standing.losses(bidder)[: options.rules]
            ],
        }
        for bidder, name in enumerate(_BIDDERS)
    }
    return {
        "boards": standing.boards,
        "seed": options.seed,
        "won": standing.won,
        "lost": standing.lost,
        "imps": standing.imps,
        "mean": standing.mean,
        "interval": standing.interval,
        **bidders,
        "worst": list(map(_swing_keys, worst)),
    }


def recorded(swing: Swing, options: Namespace) -> Iterator[Board]:
    """A board for each table, with the calls' meanings as notes."""
    board, names = swing.board, _names(options)
    for place, room in enumerate(swing.rooms):
        north_south, east_west = names[place], names[1 - place]
        seats = {"North": north_south, "South": north_south, "East": east_west, "West": east_west}
        remarks = (Remark(each.meaning, each.is_alert and options.play) for each in room.calls)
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
            tags={"Room": ROOMS[place], **seats},
            annotations=Annotations(notes),
        )


def _names(options: Namespace) -> list[str]:
    return [_name(options, side) for side in (0, 1)]


def _name(options: Namespace, side: int) -> str:
    if options.remotes[side]:
        return str(options.guests[side])
    bidding = "with simulation" if options.simulating[side] else "by the book"
    traits = [getattr(options, _BIDDERS[side]), bidding]
    if options.play:
        traits.append(f"{'with' if options.planning[side] else 'without'} the planner")
        traits.append(f"{counted(options.card_samples[side], 'sample')} a card")
        if options.time[side]:
            traits.append(f"{options.time[side]:g} s a deal")
    return ", ".join(traits)


def _team_keys(options: Namespace, standing: MatchScore, side: int) -> dict[str, object]:
    contracts = {"declared": standing.declared[side], "made": standing.made[side]}
    if options.remotes[side]:
        return {"team": options.guests[side], **contracts}
    bidding = {"system": getattr(options, _BIDDERS[side]), "simulates": options.simulating[side]}
    play = {
        "plans": options.planning[side],
        "card_samples": options.card_samples[side],
        "time": options.time[side],
    }
    return bidding | play | contracts if options.play else bidding


def _losses_text(losses: Sequence[Blame]) -> str:
    width = max(len("Rule"), *(len(blame.reason.place) for blame in losses))
    lines = [f"{'IMPs':>8}{'Boards':>8}  {'Rule':{width}}  Meaning"]
    for blame in losses:
        place = blame.reason.place
        meaning = blame.meaning + " (simulated)" * blame.reason.is_simulated
        lines.append(f"{blame.imps:8,}{blame.boards:8,}  {place:{width}}  {meaning}")
    return "\n".join(lines)


def _swing_text(swing: Swing) -> str:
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
            source = ", ".join(filter(None, [reason.place, "simulated" * reason.is_simulated]))
            meaning = call.meaning or reason.meaning
            lines.append(f"The {name}'s {call.call}: {meaning}{f' ({source})' * bool(source)}")
    return "\n".join([*lines, f"The first loses {counted(-swing.imps, 'IMP')}."])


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


def _swing_keys(swing: Swing) -> dict[str, object]:
    board, call = swing.board, swing.parting_call(0)
    return {
        "board": board.number,
        "dealer": board.dealer.letter,
        "vulnerability": board.vulnerability.value,
        "deal": board.deal.pbn(),
        "imps": swing.imps,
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
