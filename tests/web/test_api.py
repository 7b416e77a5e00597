"""The web app's routes give what the commands give."""

import base64
import json
import re
from fractions import Fraction
from math import comb

import pytest
from openapi_spec_validator import validate

from redouble import Deal, lead, read_boards, write_boards
from redouble.web import limits
from tests.support.common import ROOT
from tests.support.web_crowd import DEAL

pytestmark = pytest.mark.timeout(300)
SPLINTER = (ROOT / "examples/splinter.dl").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("order", "options"),
    [
        ({}, []),
        ({"count": 300, "rotation": "rotate"}, ["-n", 300, "--rotate"]),
        (
            {
                "rotation": "alternate",
                "quotas": [
                    {"share": 3, "condition": "void"},
                    {"share": 5, "condition": '"Clubs" short_clubs'},
                ],
            },
            ["--alternate", "--quota", "3:void", "--quota", '5:"Clubs" short_clubs'],
        ),
    ],
)
def test_a_seed_gives_the_commands_file(server, redouble, order, options):
    dealt = server.answer("deal", script=SPLINTER, seed=0, **order)
    printed = redouble("deal", "-e", SPLINTER, "--seed", 0, "-o", "-", *options).out
    assert dealt["pbn"].splitlines() == printed.splitlines()
    written = [str(Deal.parse(text)) for text in re.findall(r'Deal "(.*)"', printed)]
    assert [board["deal"] for board in dealt["boards"]] == written


@pytest.mark.slow
def test_statistics_and_printed_text_are_the_commands(server, redouble):
    script = """produce 50 action printes("Points ", hcp(east), \\n), average hcp(east),
        frequency(aces(east), 0, 1, kings(east), 1, 2), evalcontract(NS, x1C, nv)"""
    dealt = server.answer("deal", script=script, seed="7")
    out = redouble("deal", "-e", script, "--seed", 7).out
    points = [board["hcp"]["E"] for board in dealt["boards"]]
    assert re.findall(r"Points (\d+)", dealt["printed"]) == list(map(str, points))
    assert re.search("Contract.*", dealt["printed"])[0] in out
    [statistics] = dealt["statistics"]
    [average], [table] = statistics["averages"], statistics["frequencies"]
    assert average["mean"] == sum(points) / 50
    assert f"{average['mean_text']}  {average['interval_text']}" in out
    assert table["columns"][:3] == ["< 1", "1", "2"]
    for name, counts in zip(table["rows"], table["counts"], strict=True):
        assert re.search(f"{name} +{' +'.join(map(str, counts))} ", out)


@pytest.mark.slow
def test_the_examples_are_bundled(server):
    examples = {each["name"]: each for each in server.client.get("/api/examples").json()}
    paths = [path for path in ROOT.glob("examples/*") if path.suffix in (".dl", ".pbn")]
    assert {name: each["text"] for name, each in examples.items()} == {
        path.name: path.read_text(encoding="utf-8") for path in paths
    }
    assert examples["splinter.dl"]["title"] == "Splinter raises"


def test_a_clash_is_marked_in_a_script_and_told_in_words_for_a_setup(server):
    script = "spades(north) > 7\r\nand hcp(east) > 9 and\r\n  spades(south) > 7"
    prospect = server.answer("odds", script=script)
    assert prospect["odds"]["fraction"] == "0/1"
    marks = [tuple(mark.values()) for mark in prospect["clash"]["marks"]]
    assert marks == [(1, 1, 1, 18), (3, 3, 3, 20)]
    setup = {"north": {"cards": ["SA", "HA"], "hcp": {"max": 7}}, "east": {"clubs": {"min": 2}}}
    clash = "These clash: North has at most 7 high-card points; the cards that you have placed"
    assert clash in server.answer("odds", setup=setup)["clash"]["message"]
    assert clash in server.refusal("deal", setup=setup)
    mix = {
        "setup": {"north": {"hcp": {"max": 5}}},
        "quotas": [{"share": 1, "condition": "hcp(north) > 9"}],
    }
    assert server.refusal("deal", **mix).endswith("5 high-card points; hcp(north) > 9, in quota 1")


@pytest.mark.slow
def test_a_rough_sample_says_so_and_a_slow_one_shows_progress(server):
    [warning] = server.answer("odds", script="rnd(5000000) == 0")["warnings"]
    assert "the margin is" in warning["message"]
    with server.reports("odds", script="par(NS) >= 2000") as reports:
        assert any(report["progress"]["done"] for report in reports)


@pytest.mark.slow
def test_a_slow_count_is_preceded_by_an_estimate(server):
    setup = {
        "north": {"wildcards": ["SH", "S?", "*H"], "hcp": {"min": 15}},
        "east": {"wildcards": ["HH", "Hx", "Hx", "*H"], "distribution": {"min": 2}},
        "south": {"wildcards": ["D?", "D?", "CH"], "hcp": {"min": 8}},
        "west": {"hcp": {"max": 6}},
    }
    with server.reports("odds", setup=setup) as reports:
        first = next(reports)
    estimate = (first.get("result") or first["progress"]["partial"])["odds"]
    assert not estimate["exact"]
    assert estimate["interval"][0] < estimate["probability"] < estimate["interval"][1]


def test_wildcards_of_any_suit_are_counted_and_simulated(server):
    question = {"south": "AKQJT98765432...", "north": {"wildcards": ["*H"] * 4 + ["*x"] * 9}}
    chance = Fraction(comb(15, 4) * comb(24, 9), comb(39, 13))
    assert Fraction(server.answer("analyse", **question)["fraction"]) == chance
    found = server.answer("simulate", **question, runs=600_001, seed=5)
    assert found["runs"] == 600_001
    assert found["hits"] / 600_001 == pytest.approx(float(chance), abs=0.002)
    assert found == server.answer("simulate", **question, runs=600_001, seed="5")


@pytest.mark.parametrize("extension", ["lin", "dup", "bri", "dat", "gib", "jsonl", "ddline"])
def test_files_of_any_format_are_read(server, tmp_path, extension):
    write_boards([DEAL, DEAL], path := tmp_path / f"set.{extension}")
    boards = server.answer("read", file={"base64": base64.b64encode(path.read_bytes()).decode()})
    assert [board["deal"] for board in boards["boards"]] == [DEAL, DEAL]


def test_a_download_is_solved_and_tells_what_it_loses(server, tmp_path):
    file = {"text": (ROOT / "examples/played.pbn").read_text()}
    saved = server.answer("convert", file=file, format="pbn", double_dummy=True)
    (path := tmp_path / saved["name"]).write_bytes(base64.b64decode(saved["base64"]))
    [board] = read_boards(path)
    assert (board.tricks["E", "NT"], board.tags["OptimumScore"]) == (9, "EW 400")
    [loss] = server.answer("convert", file=file, format="dup")["warnings"]
    assert loss["message"].startswith("DUP cannot hold")


@pytest.mark.slow
def test_a_seed_gives_the_apis_ranking(server):
    question = {
        "hand": "K973.Q8642.J5.T4",
        "auction": ["1S", "P", "P", "P"],
        "explain": {"1S": "our usual"},
        "played": "H4",
        "samples": 40,
        "seed": 3,
    }
    with server.reports("lead", **question) as reports:
        *early, last = reports
    assert {report["progress"]["partial"]["verdict"] for report in early} == {""}
    with pytest.warns(UserWarning, match="not understood"):
        ranking = lead(**question)
    assert "not understood" in last["result"]["warnings"][0]["message"]
    assert last["result"]["reading"] == {"NS": "unknown", "EW": "unknown"}
    assert last["result"]["hands"] == ranking.hands
    assert last["result"]["played"]["cost"] == ranking.played.cost
    assert last["result"]["verdict"] == ranking.verdict
    wanted = [(each.name, each.defeats, list(each.interval)) for each in ranking.leads]
    assert [(o["name"], o["success"], o["interval"]) for o in last["result"]["options"]] == wanted


@pytest.mark.slow
def test_calls_are_compared_for_a_class_of_hands(server):
    question = {"hand": "any flat 9", "auction": ["1NT", "P"], "samples": 4, "system": "acol"}
    answer = server.answer("compare", **question, options=["2NT", "play 3NT"])
    kinds = {each["name"]: (each["kind"], each["meaning"][:7]) for each in answer["options"]}
    assert kinds == {"2NT": ("call", "Invites"), "play 3NT": ("contract", "")}
    assert (answer["reading"]["EW"], answer["hands"]["S"]["hcp"][9]) == ("named", 1)


MANY_CELLS = "produce 99999 action frequency(rnd(200), 0, 200, rnd(200), 0, 200)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("deal", {}, "give exactly one of setup, script"),
        ("deal", {"setup": {"north": {"spade": {"min": 5}}}}, "setup.north.spade: Extra inputs"),
        ("deal", {"setup": {"north": {"hcp": {"min": True}}}}, "valid integer"),
        ("deal", {"setup": {"north": {"cards": ["S1"]}}}, "'S1' is not a card"),
        ("deal", {"setup": {"count": 2001}}, "limit is 2,000 boards"),
        ("deal", {"script": "produce 2001"}, "limit is 2,000 boards"),
        ("deal", {"script": "produce 1000000000 action"}, "limit is 100,000,000 deals"),
        ("deal", {"script": "generate 9999999999 action"}, "limit is 1,000,000,000 shuffles"),
        ("deal", {"script": MANY_CELLS}, "limit is 10,000 cells"),
        ("deal", {"script": "generate 5 hcp(north) > 33"}, "no deal matched"),
        ("deal", {"script": "1 / spades(north)", "count": 999}, "division by zero"),
        ("deal", {"script": "1", "quotas": [{"share": 1, "condition": "voyd"}]}, "at 'voyd'"),
        ("deal", {"script": "1", "quotas": [{"condition": "1"}]}, "share: Field required"),
        ("deal", {"script": "1", "quotas": [{}] * 99_999}, "limit is 20 quotas"),
        ("deal", dict.fromkeys(map(str, range(999))), "has 999 keys"),
        ("deal", {"setup": {"north": {"cards": ["SA" + " " * 90 + "z"]}}}, "too long"),
        ("deal", {"script": "1", "seed": "soon"}, "seed"),
        ("deal", {"script": "__import__('os')"}, "unexpected"),
        ("odds", {"script": "main { exec ls }"}, "main"),
        ("read", {"file": {"text": f"{DEAL}\n" * 2001}}, "limit is 2,000 boards"),
        ("read", {"file": {"base64": "é"}}, "not in Base64"),
        ("read", {"file": {"text": '[Deal "N:AKQ"]'}}, "line 1"),
        ("cards", {"deal": DEAL, "strain": "NT", "leader": "S", "played": ["SA"]}, "East's card"),
        ("analyse", {"south": "AKQ...", "north": {}}, "South has 3 cards"),
        ("analyse", {"south": DEAL[2:18], "north": {"cards": ["SQ"]}}, "both North and South"),
        ("simulate", {"south": DEAL[2:18], "north": {}, "runs": 10**10}, "limit is 1,000,000,000"),
        ("lead", {"hand": DEAL[2:18], "contract": "3NT", "samples": 10**5}, "limit is 20,000"),
        ("compare", {"hand": DEAL[2:18], "options": ["3NT", "9S"]}, "9S"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_refusals_name_their_cause(server, route, body, cause):
    assert cause in server.refusal(route, **body)


def test_printed_text_is_cut_at_its_limit(server):
    dealt = server.answer("deal", script=f'produce 20 action printes("{"x" * 99_999}")')
    assert len(dealt["printed"]) == limits.MAX_PRINTED_CHARACTERS
    assert "is cut" in dealt["warnings"][0]["message"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[" * 100_000,
        b"\xff\xfe\xfd",
        b'{"script": "\\ud800"}',
        b'{"\\ud800": 1}',
        b'{"setup": {"title": "\\udc00", "count": 0}}',
        b'{"script": "", "count": 1e999}',
        b'{"script": "", "seed": %s}' % (b"9" * 5000),
    ],
    ids=lambda body: ascii(body[:24]),
)
def test_what_is_hardly_json_is_refused(server, body):
    json_type = {"Content-Type": "application/json"}
    response = server.client.post("/api/deal", content=body, headers=json_type)
    assert response.status_code == 400
    assert response.json()["error"]["message"]


@pytest.mark.slow
def test_the_description_is_valid_and_the_manual_has_every_route_and_limit(server):
    description = server.client.get("/openapi.json").json()
    validate(description)
    manual = (ROOT / "docs/reference/web-api.md").read_text(encoding="utf-8")
    routes = {f"{m.upper()} {path}" for path, each in description["paths"].items() for m in each}
    assert set(re.findall(r"^\| `([A-Z]+ /\S+)`", manual, re.MULTILINE)) == routes
    stated = re.findall(r"\| `(\w+)` \| ([\d,]+) \|$", manual, re.MULTILINE)
    served = server.client.get("/api/status").json()["limits"]
    assert {name: int(most.replace(",", "")) for name, most in stated} == served


def test_the_manuals_request_gives_what_it_shows(server):
    manual = (ROOT / "docs/reference/web-api.md").read_text(encoding="utf-8")
    route, body, shown = re.search(
        r"\$ curl \S+/api/(\w+) [^{]*(\{.*\})'\n([^`]*)", manual
    ).groups()
    assert server.answer(route, **json.loads(body)) == json.loads(shown)
