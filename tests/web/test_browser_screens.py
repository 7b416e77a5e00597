"""The viewer, the analyser, Ask and Play, in Chromium."""

import random
import re
from math import comb

import pytest
from playwright.sync_api import expect

from redouble import Deal, Position, deals, read_boards
from redouble.bridge.auctions import BIDS, Auction, IllegalCallError
from redouble.bridge.cards import Seat
from tests.support.browsing import cards_in, downloaded, drop, pick, press, screen
from tests.support.common import ROOT
from tests.support.web_crowd import DEAL

pytestmark = pytest.mark.timeout(300)


@pytest.mark.slow
def test_the_viewer_steps_through_a_play_and_tries_other_cards(page):
    viewer = screen(page, "Viewer")
    viewer.locator("input[type=file]").set_input_files(ROOT / "examples/played.pbn")
    outlook = viewer.locator(".outlook")
    expect(viewer.get_by_role("group", name="East")).to_contain_text("15 HCP")
    expect(viewer.get_by_role("table", name="Auction")).to_contain_text("Pass1NTPass3NT")
    expect(viewer.get_by_role("button", name="West takes 11 in diamonds")).to_be_visible()
    expect(viewer.get_by_text("Par E-W +400")).to_be_visible()
    expect(viewer.get_by_role("button", name="King of spades: 3 tricks")).to_be_visible()
    expect(viewer.locator(".badge.value")).to_have_count(13)

    press(viewer, "Next card")
    expect(outlook).to_contain_text("declarer takes 10")
    expect(outlook).to_contain_text("South's ♠K cost 1 trick")
    press(viewer, "Undo")
    press(viewer, "6 of spades: 4 tricks, best")
    expect(outlook).to_contain_text("declarer takes 9")
    press(viewer, "Best card")
    expect(viewer.get_by_role("group", name="Trick").locator(".card")).to_have_count(2)
    press(viewer, "Back to the record")
    press(viewer, "End")
    expect(outlook).to_contain_text("N-S 2, E-W 3")
    press(viewer, "West takes 11 in diamonds")
    expect(outlook).to_contain_text("5♦ by West")
    expect(outlook).to_contain_text("declarer takes 11")


@pytest.mark.slow
def test_the_viewer_takes_a_link_or_a_drop_and_its_text_stays_text(page):
    viewer = screen(page, "Viewer")
    link = "https://www.bridgebase.com/tools/handviewer.html?n=sQ73hAQ52d762cQ83"
    viewer.get_by_label("A BBO link").fill(f"{link}&e=sAT54hK6dKQT43cK9&s=sK9862h873d98cJ74&b=7")
    press(viewer, "Open")
    expect(viewer.get_by_role("heading", name="Board 7")).to_be_visible()
    assert cards_in(viewer.get_by_role("group", name="West"))[:2] == ["SJ", "HJ"]

    markup = "<img src=x onerror=alert(1)>"
    board = f'[Event "{markup}"]\n[North "{markup}"]\n[Deal "{DEAL}"]\n{{{markup}}}\n'
    auction = f'[Auction "N"]\n1NT =1= AP\n[Note "1:{markup}"]\n'
    damaged, ending = f'[Deal "N:{markup}"]\n', '[Deal "N:A... K... Q... J..."]\n'
    drop(page, f"{markup}.pbn", "\n".join([board + auction, damaged, ending]))
    expect(viewer.get_by_text("1 damaged board is left out")).to_be_visible()
    assert viewer.inner_text().count(markup) >= 5
    expect(viewer.locator("img")).to_have_count(0)
    press(viewer, "Next board")
    press(viewer, "North takes 1 in spades")
    expect(viewer.locator(".outlook")).to_contain_text("declarer takes 1.")

    drop(page, "letter.txt", "Dear partner")
    expect(viewer.get_by_role("alert")).to_contain_text("letter.txt has no deals")
    expect(viewer.get_by_text("2 of 2")).to_be_visible()
    page.reload()
    expect(viewer.get_by_text("1 of 2")).to_be_visible()


@pytest.mark.slow
def test_the_viewer_shows_a_board_of_two_hands(page):
    viewer = screen(page, "Viewer")
    deal = "N:K43.AQJ54.63.T95 - A5.KT83.K752.843 -"
    tags = f'[Description "Raising !H"]\n[Dealer "N"]\n[Deal "{deal}"]\n{{Count your losers.}}\n'
    drop(page, "lesson.pbn", tags + '[Auction "N"]\n1H P 2H AP\n[Play "E"]\nCK C3 - -\n*\n')
    expect(viewer.get_by_role("group", name="North")).to_contain_text("10 HCP · declarer")
    assert len(cards_in(viewer.get_by_role("group", name="South"))) == 13
    expect(viewer.get_by_role("group", name="East")).to_have_text("Eastnot known")
    expect(viewer.get_by_role("table", name="The play")).to_have_text("1.E ♣KS ♣3")
    expect(viewer.get_by_role("table", name="Auction")).to_contain_text("1♥Pass2♥")
    for words in ("Raising ♥", "Count your losers.", "Solving needs all four hands."):
        expect(viewer).to_contain_text(words)
    viewer.get_by_label("Add double-dummy tables").check()
    assert [str(each.deal) for each in read_boards(downloaded(page, "Download PBN").path())] == [
        deal
    ]
    assert downloaded(page, "Download PDF handout").path().read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_the_viewer_solves_and_does_not_believe_a_file(page):
    viewer = screen(page, "Viewer")
    stored = '[OptimumScore "NS 7600"]\n[ParContract "NS 7NT"]\n[DoubleDummyTricks "%s"]\n'
    drop(page, "club.pbn", f'[Deal "{DEAL}"]\n' + stored % ("6" * 20))
    expect(viewer.get_by_role("button", name="North takes 1 in diamonds")).to_be_visible()
    expect(viewer.get_by_text("Par E-W +400")).to_be_visible()
    assert "7600" not in viewer.inner_text()


@pytest.mark.slow
def test_the_analyser_counts_and_simulates(page):
    analyser = screen(page, "Analyser")
    pick(analyser, "SQ S3 S2 HA HK H3 H2 DK D3 D2 C4 C3 C2 SA SK S? S?")
    assert cards_in(analyser.get_by_role("group", name="North's cards")) == ["SA", "SK", "S?", "S?"]
    chance = sum(comb(8, n) * comb(29, 11 - n) for n in range(2, 9)) / comb(39, 13)
    expect(analyser.get_by_label("Exact answer")).to_contain_text(f"{100 * chance:.5f} %")
    analyser.get_by_label("Runs").fill("300000")
    analyser.get_by_label("Seed").fill("1")
    press(analyser, "Simulate")
    simulated = analyser.get_by_label("Simulated answer")
    expect(simulated).to_contain_text("The exact answer is inside it")
    hits = int(re.search(r"([\d,]+) of 300,000 runs", simulated.inner_text())[1].replace(",", ""))
    assert hits / 300_000 == pytest.approx(chance, abs=0.002)

    analyser.get_by_label("Or type the hand").fill("♠AKQJ1098765432 ♥- ♦- ♣-")
    page.keyboard.press("Enter")
    expect(analyser.get_by_label("Exact answer")).to_contain_text("North cannot hold that")
    expect(simulated).to_be_empty()


@pytest.mark.slow
def test_asking_for_a_lead_narrows_the_intervals(page):
    ask = screen(page, "Ask")
    pick(ask, "SK S9 S7 S3 HQ H8 H6 H4 H2 DJ D5 CT C4")
    for call in ("1 notrump", "Pass", "3 notrump"):
        press(ask, call)
    expect(ask.get_by_role("button", name="3 spades")).to_be_disabled()
    press(ask, "All pass")
    expect(ask.get_by_text("You are East, on lead against 3NT by North.")).to_be_visible()
    expect(ask.get_by_role("list")).to_contain_text("15-17 points, balanced")
    ask.get_by_label("Seed").fill("1")
    ask.get_by_label("Most deals").fill("256")
    # Notes the mean width of the intervals each time that the chart is drawn.
    page.evaluate("""() => {
        window.widths = [];
        new MutationObserver(() => {
            const ends = [...document.querySelectorAll(".gain .quiet")].map((cell) =>
                cell.textContent.replaceAll("−", "-").split(" to "));
            if (ends.length) widths.push(ends.reduce((sum, [a, b]) => sum + (b - a), 0) / 12);
        }).observe(document.querySelector("[aria-label=Answer]"), {childList: true, subtree: true});
    }""")
    press(ask, "Find the best")
    expect(ask.locator(".verdict")).to_contain_text("too close to call")
    expect(ask.locator(".intervals .interval")).to_have_count(12)
    widths = page.evaluate("widths")
    assert widths[-1] < widths[0]


@pytest.mark.slow
def test_asking_for_a_contract(page):
    ask = screen(page, "Ask")
    ask.get_by_role("radio", name="Which contract?").check()
    press(ask, "Find the best")
    expect(ask.get_by_role("alert")).to_contain_text("Your hand has 0 cards, and needs 13")
    press(ask, "Random hand")
    expect(ask.get_by_text("13 of 13")).to_be_visible()
    ask.get_by_label("contracts to compare").fill("3NT, 6NT")
    ask.get_by_label("Or type the hand").fill("a2 akqj akq akq")
    press(ask, "Find the best")
    expect(ask.locator(".action-bar")).to_contain_text("The typed hand has 12 cards")
    ask.get_by_label("Or type the hand").fill("a2 akqj akq akqj")
    press(ask, "Find the best")
    expect(ask.locator(".verdict")).to_have_text("The best is 6NT.")
    expect(ask.get_by_role("row", name="3NT")).to_contain_text("−11.")
    expect(ask.get_by_role("list", name="Options")).to_contain_text("A final contract")
    expect(ask.locator(".hands-read tbody tr")).to_have_count(3)


@pytest.mark.slow
def test_a_board_is_bid_and_played_and_no_hidden_card_arrives(page):
    page.add_init_script("""{
        window.heard = [];
        const parse = JSON.parse;
        JSON.parse = (text) => (heard.push(text), parse(text));
        Response.prototype.json = async function () { return JSON.parse(await this.text()); };
    }""")
    page.reload()
    play = screen(page, "Play")
    # Twelve top tricks, and West has the lead against notrump.
    deal = "S:AKQ.AK2.AKQJ.432 JT98.QJT.T98.JT9 432.543.5432.AKQ 765.9876.76.8765"
    play.get_by_label("Boards").select_option("A file")
    content = f'[Board "3"]\n[Deal "{deal}"]\n\n[Deal "{DEAL}"]\n'.encode()
    file = {"name": "set.pbn", "mimeType": "text/plain", "buffer": content}
    play.locator("input[type=file]").set_input_files(file)
    expect(play.get_by_text("set.pbn")).to_be_visible()
    press(play, "Start")
    play.get_by_label("Pace").select_option("Instant")
    press(play, "Hint")
    expect(play.get_by_label("Hint")).to_contain_text("A robot would choose 2♣")
    page.keyboard.press("Enter")
    expect(play.get_by_role("listitem").filter(has_text="S 2♣")).to_contain_text("artificial")
    press(play, "Undo")
    expect(play.get_by_role("listitem")).to_have_count(0)
    press(play, "7 notrump")
    expect(play.get_by_role("table", name="Auction")).to_contain_text("7NTPassPassPass")

    status = play.locator(".outlook")
    expect(status).to_contain_text("Play a card from North")
    expect(play.get_by_role("group", name="North").locator(".card")).to_have_count(13)
    [lead] = cards_in(play.get_by_role("group", name="Trick"))
    board = Deal.parse(deal)
    hidden = {str(card) for card in [*board.west, *board.east]} - {lead}
    heard = " ".join(text for text in page.evaluate("heard") if '"hands"' in text)
    assert set(re.findall(r'"([SHDC][AKQJT2-9])"', heard)) == all_cards() - hidden

    page.reload()
    expect(status).to_contain_text("Play a card from North")
    press(play, "Claim…")
    press(play, "All 13")
    expect(play.get_by_role("alert")).to_contain_text("No line is proven")
    for turn in ("Your card", "Tricks: we 1"):
        play.locator("button.card").first.click()
        expect(status).to_contain_text(turn)
    play.locator("button.card").first.dispatch_event("click", {"detail": 2})
    assert play.locator("button.card").count() == 12
    press(play, "Claim…")
    press(play, "11")
    result = play.get_by_role("group", name="Result")
    expect(result).to_contain_text("7NT by South, 1 down−50Par +990")
    expect(result).to_contain_text("−14 IMPs against par")
    expect(play.get_by_role("group", name="East").locator(".card")).to_have_count(13)
    [record] = read_boards(downloaded(page, "Download PBN").path())
    assert (record.deal, record.result, str(record.play[0])) == (board, 12, lead)

    with page.expect_popup() as copy:
        page.evaluate("window.open(location.href)")
    expect(copy.value.get_by_role("group", name="Result")).to_be_visible()
    press(play, "Next board")
    expect(play.get_by_text("2 of 2")).to_be_visible()
    press(copy.value, "Undo")
    expect(copy.value.get_by_role("alert")).to_contain_text("The game had moved on")
    expect(copy.value.get_by_text("2 of 2")).to_be_visible()


def all_cards():
    return {suit + rank for suit in "SHDC" for rank in "AKQJT98765432"}


def is_legal(calls):
    try:
        Auction(Seat.EAST, calls)
    except IllegalCallError:
        return False
    return True


@pytest.mark.slow
def test_the_pages_know_the_laws_as_the_toolkit_does(page):
    rng, auctions, plays = random.Random(1), [], []
    for deal in deals(None, 40, seed=1):
        calls = []
        while legal := [call for call in ("P", "X", "XX", *BIDS) if is_legal([*calls, call])]:
            auction = Auction(Seat.EAST, calls)
            auction.all_pass()
            contract, declarer = auction.outcome
            standing = contract and {"contract": str(contract), "declarer": declarer.letter}
            auctions.append((list(calls), [legal, standing]))
            calls.append(rng.choice(["P", *legal[:4]]))
        position = Position(deal, rng.choice(["S", "H", "D", "C", "NT"]), "W")
        for _ in range(rng.randrange(52)):
            position = position.play(rng.choice(position.legal_cards()))
        question = [str(deal), position.strain.label, "W", list(map(str, position.played))]
        legal = list(map(str, position.legal_cards()))
        plays.append((question, [position.turn.letter, position.tricks_won("N"), legal]))
    answers = page.evaluate(
        """async ([auctions, plays]) => {
            const laws = await import("/lib/bridge.js");
            return [
                ...auctions.map((a) => [laws.legalCalls(a), laws.standingContract(a, "E")]),
                ...plays.map((p) => laws.positionAfter(...p))
                    .map((p) => [p.turn, p.won("N"), p.legal]),
            ];
        }""",
        [[question for question, _ in cases] for cases in (auctions, plays)],
    )
    assert answers == [answer for _, answer in auctions + plays]
