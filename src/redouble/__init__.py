"""Redouble, a contract-bridge toolkit.

The names in `__all__` and the `redouble` command are public. The modules of this package are not.
"""

from importlib import import_module as _import_module

__version__ = "0.1.0"

# Imported on first use, so that the command starts quickly. Type checkers read __init__.pyi.
_HOMES = {
    name: module
    for module, names in {
        "analysis.answers": "Choice Comparison Lead LeadRanking PlayedLead",
        "analysis.recorded_leads": "BoardLead LeadSummary",
        "analysis.review.double_dummy": "Review Slip",
        "analysis.review.judgements": "JudgedBoard Judgement PlayerReview",
        "analysis.suit.answers": "SuitAnalysis SuitLine",
        "analysis.suit.splits": "SuitSplit",
        "api.analysis": "compare lead lead_each",
        "api.batches": "Batch",
        "api.bidding": "Bidder Decision",
        "api.conditions.functions": "holding_function shape_function",
        "api.conditions.seats": "SeatVariable east north south west",
        "api.conditions.values": "Condition Value",
        "api.dealing": "batches deals",
        "api.files": "read_boards write_boards",
        "api.lessons": "Lesson lesson",
        "api.odds": "distribution odds",
        "api.play": "plan play",
        "api.review": "review review_player",
        "api.solving": "solve_each solve_tables",
        "api.suit": "suit",
        "bridge.boards": "Board Vulnerability",
        "bridge.cards": "Card Seat Suit",
        "bridge.deals": "Deal",
        "bridge.errors": "CancelledError IllegalError InputError MalformedError RedoubleError",
        "bridge.hands": "Hand Holding",
        "bridge.par": "Par ParContract par",
        "bridge.positions": "Position",
        "bridge.scoring": "Contract Doubling Strain imps matchpoints",
        "bridge.tables": "TrickTable",
        "formats.plugins": "Format",
        "parallel.progress": "Progress",
        "probability.chances": "Odds",
        "robot.bidding.convention_card": "Convention ConventionCard conventions",
        "robot.bidding.inference.explanation": "Explanation",
        "robot.bidding.simulation.borel": "Candidate",
        "robot.play.results": "Line Play PlayedCard",
        "solver.solver": "Solver",
    }.items()
    for name in names.split()
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    globals()[name] = getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
