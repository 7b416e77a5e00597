"""The generator, in Chromium, as a new user meets it."""

import base64
import json
import re
from math import comb

import pypdfium2
import pytest
from endplay.parsers import pbn
from endplay.types import Player
from playwright.sync_api import expect

from redouble import read_boards
from tests.support.browsing import cards_in, downloaded, fits_the_window, pick, press, settled_odds
from tests.support.web_crowd import ENDLESS
from tests.support.web_server import wait_until

pytestmark = pytest.mark.timeout(300)


def set_range(page, what, least="", most=""):
    page.get_by_label(f"{what}, at least").fill(str(least))
    page.get_by_label(f"{what}, at most").fill(str(most))


def choose(page, name):
    page.get_by_role("radio", name=name).check()


def write_script(page, text):
    choose(page, "Script")
    settled_odds(page)
    page.get_by_role("textbox", name="Script").fill(text)


def downloaded_pbn(page):
    """Read by endplay, and not by us."""
    return pbn.loads(downloaded(page, "Download PBN").path().read_text())


def holdings(board, seat):
    return board.deal[seat].to_pbn().split(".")


def points(suits):
    return sum("JQKA".find(rank) + 1 for rank in "".join(suits))


@pytest.mark.slow
def test_a_teacher_makes_a_lesson_set(page):
    expect(settled_odds(page)).to_contain_text("Every deal fits")
    pick(page, "SA SK D2 HQ D2")
    assert cards_in(page.get_by_role("group", name="South's cards")) == ["SA", "SK", "HQ"]
    set_range(page, "South's spades", 5, 5)
    chance = comb(11, 3) * comb(38, 7) / comb(49, 10)
    expect(settled_odds(page)).to_contain_text(f"1 in {1 / chance:.4g} deals")

    set_range(page, "South's high-card points", 15, 17)
    set_range(page, "North's distribution points", 3)
    set_range(page, "North's hearts", most=1)
    pick(page, "C7")
    summary = page.get_by_role("group", name="South's summary")
    expect(summary).to_have_text("♠ 5♥ 1+♦ any♣ anyHCP 15–17Dist any")
    page.get_by_label("Title").fill('Monday "majors"')
    page.get_by_label("Dealer").select_option("South")
    page.get_by_label("First board").fill("5")
    page.get_by_label("Turn the hands").select_option("rotate")
    page.get_by_label("Boards", exact=True).fill("30")
    press(page, "Deal")

    boards = downloaded_pbn(page)
    assert [board.board_num for board in boards] == list(range(5, 35))
    assert len({board.deal.to_pbn() for board in boards}) == 30
    for board in boards:
        assert board.dealer == Player((board.board_num - 1) % 4)
        opener, partner = holdings(board, board.dealer), holdings(board, board.dealer.partner)
        assert (opener[0][:2], len(opener[0]), "Q" in opener[1]) == ("AK", 5, True)
        assert 15 <= points(opener) <= 17
        assert (len(partner[1]) <= 1, "7" in partner[3]) == (True, True)
        assert sum(max(3 - len(suit), 0) for suit in partner) >= 3

    lin = downloaded(page, "Download LIN")
    assert lin.suggested_filename == "Monday-majors.lin"
    deals = [str(board.deal) for board in read_boards(lin.path())]
    assert deals == [board.deal.to_pbn() for board in boards]
    page.get_by_label("Handout pages").select_option("South only")
    with pypdfium2.PdfDocument(downloaded(page, "Download PDF handout").path()) as pdf:
        text = pdf[0].get_textpage().get_text_range()
    assert 'Monday "majors"' in text
    assert "South" in text

    page.reload()
    press(page, "Bring back the last set that you dealt")
    assert [board.deal.to_pbn() for board in downloaded_pbn(page)] == deals
    expect(page.get_by_text("has changed since")).to_be_hidden()
    set_range(page, "East's clubs", 4)
    expect(page.get_by_text("has changed since")).to_be_visible()
    press(page, "Open in the viewer")
    expect(page.get_by_text("1 of 30")).to_be_visible()


@pytest.mark.slow
def test_wildcards_take_the_place_of_lengths_in_a_mix(page):
    set_range(page, "South's hearts", most=0)
    choose(page, "Wildcards")
    expect(page.get_by_role("group", name="Wildcards").get_by_role("button")).to_have_count(15)
    pick(page, "HA HH Hx Hx H? Dx *H *H *H *H")
    page.get_by_role("button", name="Return any small diamond").click()
    page.get_by_label("Boards", exact=True).fill("")
    for kind, condition in enumerate(['"Flat" clubs(south) == 3', "clubs(south) == 0"], 1):
        press(page, "Add another kind" if kind > 1 else "Mix several kinds of deal")
        page.get_by_label(f"Condition of kind {kind}").fill(condition)
    page.get_by_label("Boards of kind 2").fill("7")
    expect(page.get_by_text("A mix of 11 boards")).to_be_visible()
    press(page, "Deal")
    hands = [holdings(board, Player.south) for board in downloaded_pbn(page)]
    assert sorted(len(hand[3]) for hand in hands) == [0] * 7 + [3] * 4
    for hand in hands:
        honours = [sum(rank in "AKQJT" for rank in suit) for suit in hand]
        assert (hand[1][0], honours[1] >= 2, len(hand[1]) - honours[1] >= 2) == ("A", True, True)
        assert len(hand[1]) >= 5
        assert sum(honours) >= 6


@pytest.mark.slow
def test_an_impossible_or_mistyped_setup_says_why(page):
    set_range(page, "North's spades", 8)
    set_range(page, "East's high-card points", 5)
    set_range(page, "South's spades", 6)
    clash = "These clash: North has at least 8 spades; South has at least 6 spades."
    expect(settled_odds(page)).to_contain_text(clash)
    expect(page.get_by_role("button", name="Deal", exact=True)).to_be_disabled()
    choose(page, "Script")
    marked = ["spades(north) >= 8", "spades(south) >= 6"]
    expect(page.locator(".editor mark")).to_have_text(marked)
    choose(page, "Cards")
    set_range(page, "South's spades", "4.5")
    expect(settled_odds(page)).to_contain_text("South's spades must be a whole number")


@pytest.mark.slow
def test_a_script_has_its_faults_marked_and_its_statistics_charted(page, tmp_path):
    write_script(page, '# 🂡\ntitle "🂡" hcp(nort) > 3')
    expect(page.locator(".editor mark.error")).to_have_text("nort")
    expect(settled_odds(page)).to_contain_text("Did you mean 'north'?")
    page.get_by_role("textbox", name="Script").fill("15 <= hcp(north) <= 17")
    expect(page.locator(".editor mark.warning")).to_be_visible()

    press(page, "Examples")
    press(page, "Opposite notrump")
    expect(page.get_by_text("1 in 20.55 deals")).to_be_visible()
    press(page, "Deal")
    expect(page.get_by_role("heading", name="1,000,000 deals", exact=True)).to_be_visible()
    expect(page.locator(".average").first).to_contain_text("partner's points8.0")
    widths = [bar.bounding_box()["width"] for bar in page.locator(".bar").all()]
    counts = [int(n.replace(",", "")) for n in page.locator(".bars .quiet").all_inner_texts()]
    assert sum(counts) == 1_000_000
    assert widths == pytest.approx([max(widths) * n / max(counts) for n in counts], abs=1)

    for encoding in ("utf-16", "utf-16-be", "cp1252", "utf-8-sig"):
        text = f'title "Café {encoding}"\nhcp(north) > 9'
        (tmp_path / "mine.dl").write_text(text, encoding=encoding, newline="\r\n")
        page.locator("input[type=file]").set_input_files(tmp_path / "mine.dl")
        expect(page.get_by_role("textbox", name="Script")).to_have_value(text)


@pytest.mark.slow
def test_a_setup_survives_a_reload_and_travels_in_a_link(page):
    south = page.get_by_role("group", name="South's cards")
    pick(page, "SA C2")
    set_range(page, "West's hearts", 6)
    page.get_by_label("Title").fill("Čtvrtek ♠")
    page.reload()
    expect(page.get_by_label("West's hearts, at least")).to_have_value("6")
    press(page, "Share link")
    link = page.get_by_role("textbox", name="Link").input_value()

    press(page, "Clear")
    pick(page, "D5")
    page.goto(link)
    expect(page.get_by_label("Title")).to_have_value("Čtvrtek ♠")
    assert cards_in(south) == ["SA", "C2"]
    press(page, "Undo")
    assert cards_in(south) == ["D5"]


@pytest.mark.slow
def test_ones_own_work_outlasts_other_tabs_links_and_slips(page, server):
    write_script(page, "hcp(east) > 20")
    other = page.context.new_page()
    other.goto(link_to(server, {"version": 1, "title": "Theirs"}))
    expect(other.get_by_label("Title")).to_have_value("Theirs")
    newest = page.context.new_page()
    newest.goto(server.address)
    expect(newest.get_by_role("textbox", name="Script")).to_have_value("hcp(east) > 20")
    other.get_by_label("Title").fill("Edited")
    other.close()
    newest.close()
    page.reload()
    press(page, "Show the set-up's script")
    expect(page.get_by_role("textbox", name="Script")).to_have_value("produce 16\n")
    choose(page, "Cards")
    pick(page, "SA")
    page.get_by_role("button", name="Clear").dblclick()
    press(page, "Undo")
    assert cards_in(page.get_by_role("group", name="South's cards")) == ["SA"]
    choose(page, "Script")
    press(page, "Back to my script")
    expect(page.get_by_role("textbox", name="Script")).to_have_value("hcp(east) > 20")

    page.evaluate("sessionStorage['redouble.generator'] = '{\"version\": 2}'")
    page.reload()
    expect(page.get_by_text("is set aside, because it is from a later release")).to_be_visible()


def link_to(server, form):
    text = base64.urlsafe_b64encode(json.dumps(form).encode()).decode().rstrip("=")
    return f"{server.address}#generator/{text}"


@pytest.mark.slow
def test_a_link_of_version_1_opens_and_a_damaged_one_changes_nothing(page, server):
    seat = {"cards": ["SA"], "wildcards": ["S?", "*H"], "hcp": {"min": "20"}}
    page.goto(link_to(server, {"version": 1, "mode": "wildcards", "seats": {"E": seat}}))
    east = page.get_by_role("group", name="East's cards")
    expect(page.get_by_label("East's high-card points, at least")).to_have_value("20")
    for form, cause in [
        ({"version": 2}, "a later release"),
        ({"version": 1, "seats": {"N": {"cards": ["S1"]}}}, "'cards' is damaged"),
        ({"version": 1, "seats": {"N": {"losers": {}}}}, "has no 'losers'"),
    ]:
        page.goto(link_to(server, form))
        expect(page.get_by_role("alert")).to_contain_text(cause)
    page.goto(link_to(server, {"version": 1, "title": "Cut short"})[:-8])
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    assert cards_in(east) == ["SA", "S?", "*H"]


# As the first release's Share link gave it.
STORED_LINK = (
    "#generator/eyJ2ZXJzaW9uIjoxLCJzZWF0cyI6eyJTIjp7ImNhcmRzIjpbIlNBIiwiU0siXSwiaGNwIjp7Im1pbiI"
    "6IjE1IiwibWF4IjoiMTcifX0sIk4iOnsiaGVhcnRzIjp7Im1pbiI6IjUifX19LCJ0aXRsZSI6IlRyYW5zZmVycyIsI"
    "mNvdW50IjoiOCIsImRlYWxlciI6IlMiLCJzZWVkIjoiMTIiLCJyb3RhdGlvbiI6InJvdGF0ZSJ9"
)


@pytest.mark.slow
def test_a_link_from_the_first_release_opens_whole(page, server):
    page.goto(server.address + STORED_LINK)
    expect(page.get_by_label("Title")).to_have_value("Transfers")
    expect(page.get_by_label("Seed")).to_have_value("12")
    press(page, "Deal")
    expect(page.get_by_role("heading", name="Transfers: 8 boards")).to_be_visible()
    boards = downloaded_pbn(page)
    assert [board.dealer for board in boards] == [Player(n % 4) for n in range(8)]
    for board in boards:
        # South's hand has gone round with the dealer.
        south, north = holdings(board, board.dealer), holdings(board, board.dealer.partner)
        assert (south[0][:2], 15 <= points(south) <= 17, len(north[1]) >= 5) == ("AK", True, True)
        assert board.info["Event"] == "Transfers"


def printed_text(page):
    with pypdfium2.PdfDocument(page.pdf()) as pdf:
        return "".join(each.get_textpage().get_text_range() for each in pdf)


@pytest.mark.slow
def test_the_seed_is_on_the_screen_but_not_on_paper_nor_in_a_link(page):
    press(page, "Deal")
    seed = re.search(r"\d+", page.get_by_text("Seed: ").inner_text())[0]
    press(page, "Share link")
    link = page.get_by_role("textbox", name="Link").input_value()
    assert json.loads(base64.urlsafe_b64decode(link.split("/")[-1] + "==")) == {"version": 1}
    page.get_by_label("Seed").fill(seed)
    paper = printed_text(page)
    assert "Board 16" in paper
    assert seed[:8] not in paper


@pytest.mark.slow
def test_a_dup_that_would_be_wrong_is_refused_with_advice_that_works(page):
    page.get_by_label("Dealer").select_option("South")
    press(page, "Deal")
    press(page, "Download DUP")
    advice = "'Turn the hands' set to 'Round the table'"
    expect(page.get_by_role("alert")).to_contain_text(advice)
    page.get_by_label("Turn the hands").select_option("Round the table, with the dealer")
    press(page, "Deal")
    expect(page.get_by_role("alert")).to_be_hidden()
    deals = [str(board.deal) for board in read_boards(downloaded(page, "Download DUP").path())]
    assert deals == [board.deal.to_pbn() for board in downloaded_pbn(page)]


@pytest.mark.slow
def test_the_keyboard_alone_gives_out_cards(page):
    for _ in range(25):
        page.keyboard.press("Tab")
        if page.locator(".deck :focus").count():
            break
    for key in ["n", "Enter", "ArrowDown", "ArrowRight", "Space", "e", "End", "Enter"]:
        page.keyboard.press(key)
    assert cards_in(page.get_by_role("group", name="North's cards")) == ["SA", "HK"]
    expect(page.get_by_role("button", name="2 of clubs, held by East")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".deck :focus")).to_have_count(0)


@pytest.mark.slow
def test_long_work_shows_progress_and_ends_with_cancel_or_with_its_page(page, server):
    write_script(page, ENDLESS["script"])
    settled_odds(page)
    press(page, "Deal")
    expect(page.get_by_text("deals so far")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("heading", name="Stopped early")).to_be_visible()
    wait_until(lambda: not server.jobs())
    press(page, "Deal")
    expect(page.get_by_text("deals so far")).to_be_visible()
    assert server.jobs() == 1
    page.close()
    wait_until(lambda: not server.jobs(), 20)


@pytest.mark.slow
def test_a_tablet_has_every_screen_in_its_width_and_cards_for_a_finger(page):
    page.set_viewport_size({"width": 768, "height": 1024})
    card = page.locator(".deck .card").first
    before = card.bounding_box()
    press(page, "Give cards to North")
    pick(page, " ".join(f"C{rank}" for rank in "AKQJT98765432"))
    assert card.bounding_box() == before
    assert before["width"] >= 44
    for name in ("Generator", "Viewer", "Analyser", "Ask", "Play"):
        page.get_by_role("link", name=name).click()
        expect(page.locator(f"[data-screen={name.lower()}]")).to_be_visible()
        assert fits_the_window(page)
