"""The answers of `redouble solve`, as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.par import par
from redouble.bridge.positions import Position
from redouble.bridge.scoring import STRAINS, Contract, Strain, imps, matchpoints
from redouble.bridge.tables import TrickTable
from redouble.bridge.wording import counted

_SIDES = ("North-South", "East-West")
_VULNERABLE = dict(zip(Vulnerability, ("none", *_SIDES, "both"), strict=True))


class SolveReport(NamedTuple):
    """One board's answer, as the keys of a JSON object and as text."""

    keys: dict[str, object]
    text: str
    warning: str | None = None


def table(board: Board, solved: TrickTable) -> SolveReport:
    keys = _keys(board, tricks=solved.to_dict(), par=None)
    lines = [f"Board {board.number}: {keys['deal']}", str(solved)]
    if board.deal.size == HAND_SIZE:
        result = par(solved, board.dealer, board.vulnerability)
        contracts = list(map(str, result.contracts))
        keys["par"] = {"score": result.score, "contracts": contracts}
        keys |= {"dealer": board.dealer.letter, "vulnerability": board.vulnerability.value}
        outcome = " or ".join(contracts) or "passed out"
        lines.append(
            f"Par: {_signed(result.score)} to North-South, {outcome} "
            f"({board.dealer.label} deals, {_VULNERABLE[board.vulnerability]} vulnerable)"
        )
    return SolveReport(keys, "\n".join(lines), _disagreement(board, solved))


def tricks(board: Board, declarer: Seat, strain: Strain, taken: int) -> SolveReport:
    return SolveReport(
        _keys(board, declarer=declarer.letter, strain=strain.label, tricks=taken),
        f"Board {board.number}: {declarer.label} takes {counted(taken, 'trick')} "
        f"in {_name(strain)}",
    )


def at_least(board: Board, declarer: Seat, strain: Strain, target: int, makes: bool) -> SolveReport:
    verb = "can" if makes else "cannot"
    return SolveReport(
        _keys(board, declarer=declarer.letter, strain=strain.label, at_least=target, makes=makes),
        f"Board {board.number}: {declarer.label} {verb} take {counted(target, 'trick')} "
        f"in {_name(strain)}",
    )


def score(
    board: Board, declarer: Seat, contract: Contract, taken: int, others: Sequence[int]
) -> SolveReport:
    if board.deal.size != HAND_SIZE:
        raise IllegalError("an ending has no score; give --strain in place of --contract")
    declarers = contract.score(taken, vulnerable=board.vulnerability.includes(declarer))
    points = -declarers if declarer.side else declarers
    keys = tricks(board, declarer, contract.strain, taken).keys
    keys |= {"contract": str(contract), "vulnerability": board.vulnerability.value, "score": points}
    text = (
        f"Board {board.number}: {contract} by {declarer.label} takes {counted(taken, 'trick')}, "
        f"{_signed(points)} to North-South"
    )
    if others:
        swings, won = [imps(points - other) for other in others], matchpoints([points, *others])[0]
        keys |= {"imps": swings, "matchpoints": won}
        text += f"; IMPs {' '.join(map(_signed, swings))}; matchpoints {won} of {2 * len(others)}"
    return SolveReport(keys, text)


def cards(board: Board, position: Position, values: dict[Card, int]) -> SolveReport:
    turn, won = position.turn, [position.tricks_won(seat) for seat in SEATS[:2]]
    keys = _position_keys(board, position) | {
        "turn": turn.letter if values else None,
        "won": dict(zip(("NS", "EW"), won, strict=True)),
        "cards": {str(card): value for card, value in values.items()},
    }
    lines = [f"Board {board.number}: {keys['deal']}"]
    if position.winners:
        lines.append(f"North-South have won {counted(won[0], 'trick')}, East-West {won[1]}.")
    if values:
        after = f" after {' '.join(map(str, position.trick))}" if position.trick else ""
        lines.append(
            f"{turn.label} to {'play' if after else 'lead'}{after}, in {_name(position.strain)}. "
            f"Of the {position.tricks_left} left, {_SIDES[turn.side]} take:"
        )
    for value in sorted(set(values.values()), reverse=True):
        names = " ".join(str(card) for card in values if values[card] == value)
        lines.append(f"{value:4} with {names}")
    return SolveReport(keys, "\n".join(lines))


def trace(board: Board, position: Position | None, totals: list[int]) -> SolveReport:
    heading = f"Board {board.number}: {board.deal}"
    if position is None:
        missing = (
            f"declarer is recorded for {board.contract}"
            if board.contract
            else "contract is recorded"
        )
        return SolveReport(_keys(board, trace=None), f"{heading}\nNo {missing}.")
    declarer = position.leader.after(3)
    keys = _position_keys(board, position) | {"declarer": declarer.letter, "trace": totals}
    lines = [
        heading,
        f"Before the lead, {declarer.label} can take {counted(totals[0], 'trick')} "
        f"in {_name(position.strain)}.",
        *(_traced_tricks(position, totals) if position.played else ["No play is recorded."]),
    ]
    return SolveReport(keys, "\n".join(lines))


def _traced_tricks(position: Position, totals: list[int]) -> Iterator[str]:
    yield "Trick  Lead  Cards        Declarer"
    for number, leader in enumerate((position.leader, *position.winners)):
        first = 4 * number
        if not (trick := position.played[first : first + 4]):
            return
        errors = [
            f"{leader.after(place).label}'s {card} costs {cost}"
            for place, card in enumerate(trick)
            if (cost := abs(totals[first + place + 1] - totals[first + place]))
        ]
        played, total = " ".join(map(str, trick)), totals[first + len(trick)]
        row = f"{number + 1:5}  {leader.letter:4}  {played:11}{total:10}"
        yield f"{row}  {', '.join(errors)}".rstrip()


def _disagreement(board: Board, solved: TrickTable) -> str | None:
    if board.tricks is None:
        return None
    wrong = [
        f"{stored} for {seat.label} in {_name(strain)}, not {solved[seat, strain]}"
        for strain in STRAINS
        for seat in SEATS
        if (stored := board.tricks.get(seat, strain)) not in (None, solved[seat, strain])
    ]
    if not wrong:
        return None
    more = f", and differs in {len(wrong) - 1} more" if wrong[1:] else ""
    return f"board {board.number}: the file's own table has {wrong[0]}{more}"


def _keys(board: Board, **more: object) -> dict[str, object]:
    return {"board": board.number, "deal": str(board.deal), **more}


def _position_keys(board: Board, position: Position) -> dict[str, object]:
    played = list(map(str, position.played))
    return _keys(board, strain=position.strain.label, leader=position.leader.letter, played=played)


def _name(strain: Strain) -> str:
    return strain.name.lower()


def _signed(number: int) -> str:
    return f"{number:+}" if number else "0"
