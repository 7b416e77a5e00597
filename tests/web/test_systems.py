"""Systems and convention cards, in the web API and on the pages."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import fits_the_window, press, screen
from tests.support.common import ROOT

pytestmark = [pytest.mark.timeout(300), pytest.mark.slow]
# North has a balanced 13.
DEAL = "N:AK2.K32.QJ32.432 JT98.JT9.T98.JT9 Q43.AQ4.AK54.765 765.8765.76.AKQ8"


def test_a_change_overrules_the_card(server):
    card = server.answer("card", system="sayc, landy", change="dont, notrump 12-14")
    assert (card["name"], card["notrump"]) == ("sayc, notrump 12-14, dont", [12, 14])
    offer = server.client.get("/api/conventions").json()
    assert [12, 14] in offer["notrump_ranges"]
    assert all(each in offer["conventions"] for each in card["conventions"])


def test_each_side_is_read_by_its_system(server):
    for dealer, points in (("N", [12, 14]), ("E", [15, 17])):
        asked = {"auction": ["1NT"], "dealer": dealer, "system": "acol", "east_west": "sayc"}
        assert server.answer("explain", **asked)["calls"][0]["hcp"] == points


def test_the_robots_bid_by_the_games_system(server):
    view = server.answer("games", file={"text": DEAL}, system="acol", east_west="SAYC")
    assert (view["system"], view["east_west"]) == ("acol", "sayc")
    view = server.answer(f"games/{view['id']}/moves", action="resume")
    assert (view["auction"][0], view["meanings"][0]["hcp"]) == ("1NT", [12, 14])


@pytest.mark.parametrize(
    ("route", "body"), [("card", {}), ("explain", {}), ("games", {"script": ""})]
)
def test_a_system_is_never_a_file(server, route, body):
    path = str(ROOT / "examples/club_card.rules")
    assert "there is no system" in server.refusal(route, system=path, **body)
    assert "there is no convention" in server.refusal(route, system="acol, ../sayc", **body)
    assert "there is no system" in server.refusal(route, system="", **body)


def test_the_pages_share_a_card_and_remember_it(page):
    ask = screen(page, "Ask")
    press(ask, "Show an example")
    ask.get_by_text("Bidding system:").click()
    ask.get_by_label("System", exact=True).select_option("sayc")
    expect(ask.locator("summary b")).to_have_text("sayc")
    ask.get_by_label("DONT").check()
    ask.get_by_label("Landy").check()
    expect(ask.locator("summary b")).to_have_text("sayc, landy")
    expect(ask.get_by_label("DONT")).not_to_be_checked()
    ask.get_by_label("1NT opening").select_option("12-14")
    expect(ask.get_by_role("list", name="What the calls mean")).to_contain_text("HCP 12–14")
    ask.get_by_role("radiogroup", name="Side").get_by_label("East-West").check()
    ask.get_by_label("System", exact=True).select_option("acol")
    both = "N-S sayc, notrump 12-14, landy; E-W acol"
    expect(ask.locator("summary b")).to_have_text(both)

    page.reload()
    page.set_viewport_size({"width": 380, "height": 800})
    table = screen(page, "Play")
    table.get_by_text("Bidding system:").click()
    expect(table.get_by_label("Landy")).to_be_checked()
    assert fits_the_window(page)
    press(table, "Start")
    expect(table.get_by_text(f"System: {both}").last).to_be_visible()
