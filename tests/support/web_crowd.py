"""Twenty clients at once: some ask, some cancel, and some send nonsense.

Every answer is checked, against a formula, a known result, or the Python API in this process.
"""

import base64
import random
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from math import comb
from typing import Any

from redouble import Deal, deals
from tests.support.web_server import Server

CLIENTS = 20
DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
ENDLESS: dict[str, object] = {
    "script": 'produce 1000000 action average "tricks" tricks(south, notrump)'
}
_LEAD: dict[str, object] = {
    "hand": "K973.Q8642.J5.T4",
    "contract": "3NT",
    "samples": 20_000,
    "scoring": "tricks",
}
_NONSENSE: list[tuple[str, dict[str, object], str]] = [
    ("deal", {"script": "hcp(nort) > 3"}, "nort"),
    ("deal", {"script": "hcp(north) > 37"}, "impossible"),
    ("deal", {"script": "", "count": 10**6}, "limit is 2,000 boards"),
    ("odds", {"script": "1" * 300_000}, "limit is 200,000 characters"),
    ("read", {"file": {"text": "nothing " * 500_000}}, "has no deals"),
    ("read", {"file": {"text": "x" * 6_000_000}}, "limit is 5,000,000 bytes"),
    ("read", {"file": {"text": "x" * 9_000_000}}, "may have 8,000,000 bytes"),
    ("table", {"deal": DEAL.replace("Q73", "A73")}, "SA"),
    ("explain", {"auction": ["2S", "1C"]}, "insufficient"),
    ("games/none/moves", {"action": "undo"}, "no such game"),
]


class BusyError(Exception):
    pass


def _reply(server: Server, route: str, /, **body: object) -> Any:
    response = server.client.post(f"/api/{route}", json=body)
    if response.status_code == 429 and "busy" in response.json()["error"]["message"]:
        raise BusyError
    assert response.status_code < 500, response.text
    return response.json()


def count_odds(server: Server, rng: random.Random) -> None:
    spades = rng.randrange(14)
    setup = {"west": {"spades": {"min": spades, "max": spades}}}
    fraction = Fraction(_reply(server, "odds", setup=setup)["odds"]["fraction"])
    assert fraction == Fraction(comb(13, spades) * comb(39, 13 - spades), comb(52, 13))


def deal_and_download(server: Server, rng: random.Random) -> None:
    script, seed = f"hcp(north) == {rng.randrange(30)}", rng.getrandbits(64)
    dealt = _reply(server, "deal", script=script, count=200, seed=str(seed))
    wanted = list(deals(script, 200, seed=seed, threads=1))
    assert [Deal.parse(board["deal"]) for board in dealt["boards"]] == wanted
    saved = _reply(server, "convert", file={"text": dealt["pbn"]}, format="lin")
    assert base64.b64decode(saved["base64"]).count(b"md|") == 200


def solve(server: Server, _: random.Random) -> None:
    table = _reply(server, "table", deal=DEAL)
    assert (table["tricks"]["E"]["NT"], table["par"]["score"]) == (9, -400)


def simulate(server: Server, rng: random.Random) -> None:
    question = {"south": "5432.432.432.432", "north": {"cards": ["SA", "HK"]}}
    assert _reply(server, "analyse", **question)["fraction"] == "2/19"
    found = _reply(server, "simulate", **question, runs=500_000, seed=rng.getrandbits(32))
    # Five standard errors.
    assert abs(found["hits"] / 500_000 - 2 / 19) < 0.0022


def bid(server: Server, rng: random.Random) -> None:
    script = "dealer south predeal south AKQ2.KJ3.Q84.J76"
    game = _reply(server, "games", script=script, count=4, seed=rng.getrandbits(32))["id"]
    try:
        assert _reply(server, f"games/{game}/hint")["choice"] == "1NT"
        view = _reply(server, f"games/{game}/moves", action="call", call="1NT")
        assert (view["auction"][0], view["meanings"][0]["hcp"]) == ("1NT", [15, 17])
    finally:
        server.client.delete(f"/api/games/{game}")


def cancel(server: Server, rng: random.Random) -> None:
    route, body = rng.choice([("deal", ENDLESS), ("lead", _LEAD)])
    with server.reports(route, **body) as reports:
        first = next(reports)
    if "busy" in first.get("error", {}).get("message", ""):
        raise BusyError
    assert "progress" in first, first


def send_nonsense(server: Server, rng: random.Random) -> None:
    route, body, cause = rng.choice(_NONSENSE)
    assert cause in _reply(server, route, **body)["error"]["message"]


_Errand = Callable[[Server, random.Random], None]
_ERRANDS: dict[str, list[_Errand]] = {
    "answered": [count_odds, deal_and_download, solve, simulate, bid],
    "cancelled": [cancel],
    "refused": [send_nonsense],
}
_ROLES = ["answered"] * 10 + ["cancelled"] * 5 + ["refused"] * 5


def _client(server: Server, errands: int, seed: int, place: int) -> Counter[str]:
    rng, role = random.Random(f"{seed} {place}"), _ROLES[place]
    outcomes: Counter[str] = Counter()
    for turn in range(errands):
        try:
            _ERRANDS[role][(place + turn) % len(_ERRANDS[role])](server, rng)
            outcomes[role] += 1
        except BusyError:
            outcomes["busy"] += 1
    return outcomes


def crowd(server: Server, errands: int, seed: int) -> Counter[str]:
    """Each client runs so many errands. Raises AssertionError at a wrong answer."""
    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(partial(_client, server, errands, seed), range(CLIENTS)), Counter())
