"""`redouble suit`: what it takes, what it refuses, and what it prints."""

import json

import pytest

import redouble as package


def test_json_has_the_apis_answer(redouble):
    found = json.loads(redouble("suit", "AQTxx", "xxx", "--json").out)
    answer = package.suit(package.Holding.parse("AQT54"), package.Holding.parse("632"))
    assert found["chances"] == {str(goal): chance for goal, chance in answer.chances.items()}
    assert found["expected"] == answer.expected
    assert [line["steps"] for line in found["lines"]] == [list(line.steps) for line in answer.lines]
    assert found["splits"][0] | {"chance": 0} == {
        "west": "KJxxx",
        "east": "-",
        "cases": 1,
        "chance": 0,
        "tricks": list(answer.splits[0].tricks),
    }


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (["aj10xx", "kXX"], "AJTxx Kxx"),
        (["♠ A J 10 x x", "♠Kxx"], "AJTxx Kxx"),
        (["xxTJA", "opposite", "K,x,x"], "AJTxx Kxx"),
        (["KQTxx", "void"], "KQTxx -"),
        (["KQTxx", ""], "KQTxx -"),
    ],
)
def test_holdings_may_be_typed_as_players_write_them(redouble, typed, plain):
    result = redouble("suit", *typed)
    assert result.status == 0
    assert result == redouble("suit", *plain.split())


def test_an_x_is_below_every_card_of_the_defenders(redouble):
    assert redouble("suit", "AJ92x", "Kxx").out.startswith(
        "North AJ92x opposite South Kxx, missing QT876."
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("AKx Kxx", "North and South both have the K"),
        ("AKK xx", "North's holding 'AKK' has a card twice"),
        ("AKQxxxxx xxxxxx", "have 14 cards"),
        ("Axx Hxx", "South's holding 'Hxx' has 'H', which is not a rank"),
        ("AK1 xx", "has '1'"),
        ("AKQ2.J93.T84.Q76 xx", "Give one suit"),
        ("♠AK ♥Qx", "different suits"),
        ("- void", "both void"),
        ("AKx", "required: SOUTH"),
        ("AKx xx --leader W", "North or South is on lead, not West"),
        ("AKx - --leader S --north-entries 0", "South is void, and North has no entry"),
        ("AKx xx --west-vacant 3 --east-vacant 4", "7 vacant places for 8 cards"),
        ("AKx xx --west-vacant 14", "at most 13"),
        ("AKx xx --north-entries -1", "at least 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(redouble, arguments, cause):
    status, out, err = redouble("suit", *arguments.split())
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"south": 3}, TypeError),
        ({"north_entries": 1.5}, TypeError),
        ({"east_vacant": 14}, package.IllegalError),
        ({"south_entries": -1}, package.InputError),
    ],
)
def test_the_api_checks_its_arguments(keywords, error):
    with pytest.raises(error):
        package.suit(**{"north": "AQ", "south": "xx"} | keywords)


def test_full_adds_the_rarer_cases_and_splits(redouble):
    short, full = (redouble("suit", "KJ73", "95", *more).out for more in ([], ["--full"]))
    assert "--full adds the rarer cases" in " ".join(short.split())
    assert "rarer splits" in short
    assert "--full" not in full
    assert full.count("\n") > short.count("\n")


def test_it_says_when_no_line_is_best_at_matchpoints(redouble):
    result = redouble("suit", "AQ8", "T97542", "--north-entries", 0, "--south-entries", 2)
    assert "each line tried loses to some other" in " ".join(result.out.split())


def test_it_says_when_there_is_no_trick_to_be_had(redouble):
    assert "No line takes a trick" in redouble("suit", "Jxx", "xx").out
