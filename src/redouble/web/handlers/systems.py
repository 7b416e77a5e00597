"""Convention cards. A request's text is never taken for a path, so no file is read by its name."""

from dataclasses import asdict

from redouble.services import bid as service
from redouble.services.bid import NamedCard, named_card
from redouble.web.schemas.systems import CardQuestion, ConventionCard, Offer, Systems
from redouble.web.worker import Reporter


def cards_of(request: Systems) -> tuple[NamedCard, NamedCard]:
    """North-South's and East-West's."""
    east_west = request.system if request.east_west is None else request.east_west
    return named_card(request.system), named_card(east_west)


def card(asked: CardQuestion, _: Reporter) -> ConventionCard:
    named = named_card(asked.system).changed(asked.change)
    [found] = service.convention_cards(service.load_systems(named, named))
    return ConventionCard.model_validate(asdict(found))


def offer(_: Reporter) -> Offer:
    return Offer.model_validate(
        {
            "systems": service.BUNDLED_SYSTEMS,
            "notrump_ranges": service.NOTRUMP_RANGES,
            "conventions": list(map(asdict, service.conventions())),
        }
    )
