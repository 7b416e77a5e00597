"""An auction call by call: what each means, and what its seat has shown so far."""

from dataclasses import dataclass

from redouble.bridge.cards import Seat
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.rule_files.rules import Force


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """What one call means. Each range is the least and the most that fit the seat's calls so far.

    `forcing` is also true of a game force. `caution` says how a call that the book never makes
    there was read, and is otherwise empty.
    """

    seat: Seat
    call: str
    meaning: str
    forcing: bool
    game_forcing: bool
    artificial: bool
    hcp: tuple[int, int]
    spades: tuple[int, int]
    hearts: tuple[int, int]
    diamonds: tuple[int, int]
    clubs: tuple[int, int]
    caution: str


def explain(auction: AuctionState) -> list[Explanation]:
    # The searches load the generator, which a command that only bids starts sooner without.
    from redouble.robot.bidding.inference.extremes import ranges
    from redouble.robot.bidding.inference.readings import extremes_of, readings_of

    readings, explanations = readings_of(auction), []
    extremes = extremes_of(readings)
    for reading in readings:
        step = reading.step
        hcp, spades, hearts, diamonds, clubs = ranges(extremes[reading])
        explanation = Explanation(
            seat=step.seat,
            call=step.call,
            meaning=reading.commonest_meanings(),
            forcing=step.obligation.force is not Force.NONE,
            game_forcing=step.obligation.force is Force.GAME,
            artificial=step.obligation.artificial,
            hcp=hcp,
            spades=spades,
            hearts=hearts,
            diamonds=diamonds,
            clubs=clubs,
            caution=reading.caution,
        )
        explanations.append(explanation)
    return explanations
