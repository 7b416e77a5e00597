"""Games with the robots: the laws, the score, and what the player is told."""

import base64
import json
import pickle
import re

import pytest

from redouble import Bidder, Board, Deal, Seat, play, read_boards
from redouble.bridge.auctions import parse_calls
from redouble.bridge.game import Claim
from redouble.web import games
from redouble.web.errors import HttpError
from redouble.web.handlers import game as playing
from redouble.web.schemas.games import Move, NewGame
from redouble.web.worker import Reporter
from tests.support.web_crowd import DEAL

pytestmark = pytest.mark.timeout(300)
# North opens 1NT, and South raises to game.
SOLID = "N:AK2.AK2.Q432.432 JT98.JT9.T98.JT9 Q43.Q43.AKJ5.765 765.8765.76.AKQ8"


class Player:
    def __init__(self, server, deal, seat, **options):
        self._server, self.heard = server, []
        self.view = server.answer("games", file={"text": deal}, seat=seat, **options)
        self.route = f"games/{self.view['id']}"
        self.move("resume")

    def move(self, action, **argument):
        with self._server.reports(f"{self.route}/moves", action=action, **argument) as reports:
            *early, last = reports
        self.view = last["result"]
        self.heard += [*(report["progress"]["partial"] for report in early), self.view]

    def refusal(self, action, **argument):
        return self._server.refusal(f"{self.route}/moves", action=action, **argument)

    def bid(self, *calls):
        for call in calls:
            self.move("call", call=call)
        while self.view["phase"] == "bidding":
            self.move("call", call="P")

    def play(self, most=26):
        for _ in range(most):
            if self.view["phase"] == "play":
                self.move("card", card=self.view["legal"][-1])


def cards_named(view):
    text = json.dumps(view | {"id": ""})
    assert not re.search(r"(\.[AKQJT2-9]*){3}", text), "a hand is there in PBN"
    return set(re.findall(r"\b[SHDC][AKQJT2-9]\b", text))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seat", "calls", "after_the_lead"),
    [("N", ["1NT"], "NS"), ("E", [], "ES"), ("S", ["3NT"], "NS"), ("W", [], "WS")],
)
def test_each_seat_is_told_only_what_it_may_see(server, seat, calls, after_the_lead):
    player, deal = Player(server, SOLID, seat), Deal.parse(SOLID)
    player.bid(*calls)
    assert (player.view["contract"], player.view["declarer"]) == ("3NT", "N")
    player.play(2)
    player.move("undo")
    player.heard.append(server.client.get(f"/api/{player.route}").json())
    for view in player.heard:
        seats = after_the_lead if view["played"] else seat
        allowed = {str(card) for each in seats for card in deal[each]}
        assert cards_named(view) == allowed | {each["card"] for each in view["played"]}
        assert view["board"] is None
    assert len(player.view["played"]) >= 2
    assert server.client.get(f"/api/{player.route}/record").status_code == 400
    server.client.delete(f"/api/{player.route}")


@pytest.mark.slow
def test_meanings_do_not_depend_on_the_hidden_hands(server):
    north, east, south, west = SOLID[2:].split()
    views = []
    for hands in ((north, east, south, west), (north, west, south, east)):
        player = Player(server, "N:" + " ".join(hands), "S")
        player.bid("3NT")
        views.append(player.view["meanings"])
    assert views[0] == views[1]


@pytest.mark.slow
def test_a_hinted_card_does_not_depend_on_the_hidden_hands(server):
    hints = []
    for deal in (SOLID, SOLID.replace("K2.Q432", "Q2.Q432").replace("Q43.AKJ5", "K43.AKJ5")):
        player = Player(server, deal, "E")
        player.bid()
        hints.append(server.answer(f"{player.route}/hint"))
    assert hints[0] == hints[1]
    assert len(hints[0]["candidates"]) == 4


@pytest.mark.slow
def test_a_robots_hand_is_what_its_call_is_said_to_mean(server):
    # Here a simulation would have South bid 3H, which shows five, with four.
    player = Player(server, "N:JT.J62.Q2.JT9765 K9842.Q74.A87.A2 Q73.AK93.K964.Q8 -", "E")
    player.bid("1S")
    assert player.view["auction"] == ["P", "1S", "P", "2S", "P", "P", "P"]


@pytest.mark.slow
def test_a_whole_board_is_played_as_the_command_would_and_scored(server, tmp_path):
    player = Player(server, SOLID, "E")
    player.bid()
    player.play()
    assert player.view["phase"] == "over"
    saved = server.client.get(f"/api/{player.route}/record").json()
    (tmp_path / "played.pbn").write_bytes(base64.b64decode(saved["base64"]))
    [board] = read_boards(tmp_path / "played.pbn")
    assert (len(board.play), board.tags["East"]) == (52, "Human")
    record = Board(board.deal, auction=board.auction, play=board.play, result=0)
    again = play(record, "N W", keep=0, bidder=Bidder("standard"))
    assert again.board.play == board.play
    [result] = player.view["results"]
    assert result["tricks"] == board.position().tricks_won(Seat.NORTH)
    assert result["score"] == -board.contract.score(board.result, vulnerable=False)
    assert (result["par"]["score"], result["par_score"]) == (400, -400)
    assert "over" in player.refusal("card", card="SA")
    assert "last board" in player.refusal("next")
    player.move("undo")
    assert (player.view["results"], list(player.view["hands"])) == ([], ["E", "S"])


@pytest.mark.slow
def test_illegal_moves_change_nothing_and_name_no_hidden_card(server):
    player = Player(server, SOLID, "E")
    assert "insufficient" in player.refusal("call", call="1C")
    assert "auction is not over" in player.refusal("card", card="SJ")
    assert "no call" in player.refusal("undo")
    assert "give card with the action card" in player.refusal("card")
    player.bid()
    before = player.view
    refusals = {player.refusal("card", card=card).replace(card, "") for card in ("SA", "SQ", "S7")}
    assert refusals == {"East cannot play : it is not in that hand"}
    assert "play on" in player.refusal("claim", tricks=5)
    assert server.client.get(f"/api/{player.route}").json() == before
    player.move("claim", tricks=0)
    assert player.view["results"][0]["tricks"] == 13


@pytest.mark.slow
def test_a_board_that_is_passed_out_or_skipped(server):
    flat = "N:AK32.Q32.J32.432 QJ4.AK54.654.765 T98.J76.AKQ7.T98 765.T98.T98.AKQJ"
    player = Player(server, f"{flat}\n{DEAL}\n{DEAL}", "N")
    player.bid()
    assert [(each["contract"], each["score"]) for each in player.view["results"]] == [(None, 0)]
    player.move("next")
    player.move("next")
    assert (player.view["number"], len(player.view["results"])) == (3, 1)


@pytest.mark.slow
def test_a_damaged_board_is_not_quoted_and_a_seed_is_not_told(server):
    view = server.answer("games", file={"text": f"{DEAL}\n{DEAL.replace('Q73', 'A73')}"})
    assert "damaged" in view["warnings"][0]["message"]
    assert cards_named(view) == set(map(str, Deal.parse(DEAL).south))
    view = server.answer("games", script="", count=2, seed=987654321)
    assert "987654321" not in json.dumps(view)
    assert "limit is 500 boards" in server.refusal("games", script="produce 501")


def test_resume_gives_one_auction_even_if_the_robots_are_still_at_it(server):
    route = f"games/{server.answer('games', file={'text': SOLID}, seat='W')['id']}"
    with server.reports(f"{route}/moves", action="resume") as reports:
        next(reports)
        view = server.answer(f"{route}/moves", action="resume")
    assert (view["auction"], len(view["meanings"])) == (["1NT", "P", "3NT"], 3)
    assert server.client.delete(f"/api/{route}").status_code == 204
    assert "no such game" in server.refusal(f"{route}/moves", action="resume")


def test_a_move_from_a_stale_view_is_refused(server):
    player = Player(server, f"{SOLID}\n" * 3, "N")
    revision = player.view["revision"]
    player.move("next", revision=revision)
    assert "had moved on" in player.refusal("next", revision=revision)
    assert player.view["place"] == 2


def test_a_board_is_scored_even_if_its_last_move_was_broken_off():
    news = []
    reporter = Reporter(news.append)
    playing.start(NewGame(file={"text": f"{SOLID}\n{SOLID}"}, seat="E"), "key", reporter)
    state = pickle.loads(news[-1].body.game)
    for move in (*parse_calls("1NT P P P"), Claim(Seat.NORTH, 8)):
        state.session.game.push(move)
    view = playing.move(pickle.dumps(state), Move(action="next"), reporter)
    assert [(each.contract, each.score) for each in view.results] == [("1NT", -120)]


def test_only_an_abandoned_game_gives_up_its_place(monkeypatch):
    kept, saved = games.Games(most=2), games.Saved(b"", b"", 0)
    for key in ("first", "second", "first"):
        kept.keep(key, saved)
    with pytest.raises(HttpError, match="keeps 2 games"):
        kept.make_room()
    monkeypatch.setattr(games, "_ABANDONED_SECONDS", 0)
    kept.make_room()
    assert (len(kept), kept.get("first")) == (1, saved)
