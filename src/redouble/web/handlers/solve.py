"""Double-dummy answers for the viewer."""

from redouble import Deal, Par, Position, Solver, par
from redouble.bridge.cards import HAND_SIZE
from redouble.parallel.executor import open_executor
from redouble.services.solve import solve_tables
from redouble.web.schemas import boards
from redouble.web.worker import Reporter


def table(question: boards.TableQuestion, _: Reporter) -> boards.Table:
    deal = Deal.parse(question.deal)
    with open_executor() as executor:
        [tricks] = solve_tables([deal], executor=executor)
    best = par(tricks, question.dealer, question.vulnerability) if deal.size == HAND_SIZE else None
    return boards.Table.model_validate({"tricks": tricks.to_dict(), "par": best and shown(best)})


def card_values(question: boards.PositionQuestion, _: Reporter) -> boards.CardValues:
    position = Position(question.deal, question.strain, question.leader, question.played)
    values = {str(card): tricks for card, tricks in Solver().card_values(position).items()}
    return boards.CardValues.model_validate({"turn": position.turn.letter, "cards": values})


def shown(best: Par) -> boards.Par:
    contracts = [
        {
            "contract": str(each.contract),
            "declarers": [seat.letter for seat in each.declarers],
            "tricks": each.tricks,
        }
        for each in best.contracts
    ]
    return boards.Par.model_validate({"score": best.score, "contracts": contracts})
