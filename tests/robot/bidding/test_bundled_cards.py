"""Every bundled system, alone and with each convention switched on or off."""

import pytest

from redouble import Vulnerability, conventions, deals
from redouble.bridge.cards import SEATS
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.check.checker import check_system
from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS, named_card
from redouble.robot.bidding.rule_files.reader import read_bundled_cards, read_rule_file
from redouble.robot.bidding.rule_files.validation import Validation
from redouble.robot.bidding.system import load_system

CONVENTIONS = conventions()


def switched(system):
    """Each card that differs from the usual by one switch."""
    return [
        f"{system}, {'no ' if system in each.systems else ''}{each.name}"
        for each in CONVENTIONS
        if system not in each.not_for
    ]


def bids_deals(name, count):
    systems = SystemPair(*[load_system(name)] * 2)
    for number, deal in enumerate(deals(None, count, seed=1)):
        start = systems.state(SEATS[number % 4], Vulnerability.NONE)
        assert start.bid_out(deal.hands).is_over


def test_the_conventions_name_only_those_that_exist():
    _, heads = read_bundled_cards()
    names = {each.name for each in heads}
    for each in heads:
        assert each.title, each.name
        assert names >= {*each.replaces, *(name for group in each.needs for name in group)}


@pytest.mark.parametrize("system", BUNDLED_SYSTEMS)
def test_a_system_bids_with_all_the_conventions_that_it_can_add(system):
    card = named_card(system)
    for each in CONVENTIONS:
        if system not in each.not_for:
            card = card.changed(each.name)
    bids_deals(card, 4)


@pytest.mark.slow
@pytest.mark.parametrize("system", BUNDLED_SYSTEMS)
def test_each_switch_gives_a_card_that_bids(system):
    for name in switched(system):
        card = load_system(name).card
        assert load_system(card.name).card[:3] == card[:3]
        bids_deals(name, 2)


@pytest.mark.slow
@pytest.mark.parametrize("each", CONVENTIONS, ids=lambda each: each.name)
def test_no_rule_has_an_error_with_a_convention_switched(each):
    """Bundled files are not validated as they load, and one may lean on another's definitions."""
    system = next(name for name in (*each.systems, *BUNDLED_SYSTEMS) if name not in each.not_for)
    file = read_rule_file(f"{system}, {'no ' if each.systems else ''}{each.name}")
    assert list(Validation(file).syntax_errors()) == []
    assert (each.name in file.card.conventions) == (not each.systems)


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("system", BUNDLED_SYSTEMS)
def test_the_checker_finds_nothing(system):
    assert [finding.report for finding in check_system(system)] == []
