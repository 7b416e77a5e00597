"""Reading boards: every format, as programs write it and as people save it."""

import io
import random
import shutil
import struct
import subprocess
import sys
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.formats.read import read_boards
from redouble.formats.reading import Detail
from redouble.solver.solver import Solver
from tests.support.common import ROOT, library_bytes, one_line_deals, predeal_text, random_deal

DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
OTHER = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
TAG = f'[Deal "{DEAL}"]\n'
PLAYED = TAG + '[Declarer "E"]\n[Contract "3NT"]\n'
LABELLED = [f"{seat} {hand}" for seat, hand in zip("nesw", DEAL[2:].split(), strict=True)]


@pytest.fixture
def read(tmp_path):
    def run(content, **options):
        path = tmp_path / "boards"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_boards(path, **options))

    return run


def pbn_text(deal, first=0):
    return "NESW"[first] + ":" + " ".join(".".join(hand) for hand in deal[first:] + deal[:first])


def deals_of(boards):
    return [str(board.deal) for board in boards]


def conditions(board):
    return board.number, board.dealer.letter, board.vulnerability.value


def play_of(board):
    return " ".join(map(str, board.play))


@pytest.fixture(scope="module")
def solved(debian_libdds):
    """Deals with libdds's tricks by declarer and strain. In some, it matters who declares."""
    rng, found = random.Random(3), []
    for _ in range(4):
        deal = random_deal(rng)
        hands = [
            sum(1 << 16 * s + "23456789TJQKA".index(r) for s in range(4) for r in hand[s])
            for hand in deal
        ]
        rows = debian_libdds.table(hands)
        tricks = {(d, s): rows[j][i] for i, d in enumerate("NESW") for j, s in enumerate("SHDCN")}
        found.append((deal, tricks))
    assert any(tricks["N", s] != tricks["S", s] for _, tricks in found for s in "SHDCN")
    assert any(tricks["E", s] != tricks["W", s] for _, tricks in found for s in "SHDCN")
    return found


def north_south_tricks(tricks, leader, strain):
    declarer = "NESW"["NESW".index(leader) - 1]
    return tricks[declarer, strain] if declarer in "NS" else 13 - tricks[declarer, strain]


def as_digits(deal, tricks):
    digits = "".join(f"{tricks[d, s]:x}" for d in "NSEW" for s in "NSHDC")
    return f'[Deal "{pbn_text(deal)}"]\n[DoubleDummyTricks "{digits}"]\n\n'.encode()


def as_rows(deal, tricks):
    rows = "".join(f"{n:2} {s.replace('N', 'NT')} {d}\n" for (d, s), n in tricks.items())
    heading = r'[OptimumResultTable "Result\2R;+Denomination\2L;Declarer"]'
    return f'[Deal "{pbn_text(deal, 1)}"]\n{heading}\n{rows}\n'.encode()


def as_library(deal, tricks):
    words = [
        sum(north_south_tricks(tricks, leader, s) << 4 * i for i, leader in enumerate("WNES"))
        for s in "NSHDC"
    ]
    return library_bytes([deal])[:16] + struct.pack(">5H", *words)


def as_text_library(deal, tricks):
    counts = [north_south_tricks(tricks, leader, s) for s in "NSHDC" for leader in "SENW"]
    return (pbn_text(deal, 3)[2:] + ":" + "".join(f"{n:X}" for n in counts) + "\n").encode()


@pytest.mark.slow
@pytest.mark.reference
@pytest.mark.parametrize("written", [as_digits, as_rows, as_library, as_text_library])
def test_stored_tricks_are_read_for_the_right_declarer_and_strain(read, solved, written):
    boards = read(b"".join(written(deal, tricks) for deal, tricks in solved))
    assert deals_of(boards) == [pbn_text(deal) for deal, _ in solved]
    for board, (_, tricks) in zip(boards, solved, strict=True):
        stored = {key: board.tricks.get(*key) for key in tricks}
        assert all(stored[key] == tricks[key] for key in tricks if tricks[key] > 1)
        assert all(stored[key] in (None, tricks[key]) for key in tricks)


@pytest.mark.slow
@pytest.mark.reference
def test_deal_finds_the_same_hands_and_tricks_in_a_library(read, solved, tmp_path):
    program = shutil.which("deal", path="/usr/games")
    if program is None:
        pytest.skip("needs Debian's deal package")
    boards = read(b"".join(as_library(*each) for each in solved))
    script = (
        "proc write_deal {} { set row [join [north] .]\n"
        "foreach s {spades hearts diamonds clubs notrump} { foreach d {north east south west} {\n"
        "lappend row $::deal::metadata(tricks.$d.$s) } }\nputs $row }"
    )
    command = [program, "-I", f"giblib {tmp_path / 'boards'}", "-e", script, str(len(boards))]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [line.split() for line in out.splitlines()] == [
        [str(board.deal).split()[0][2:], *map(str, board.tricks.entries)] for board in boards
    ]


def test_the_first_line_of_ginsbergs_library_agrees_with_the_solver(read):
    hands = "JT852.93.KQ7.J82 AQ97.JT654.T6.A5 43.AK8.A542.7643 K6.Q72.J983.KQT9"
    [board] = read(f"{hands}:88887777A9A977778888")
    assert board.tricks == Solver().table(board.deal)


def test_a_library_without_tricks_has_no_table_and_may_span_chunks(read):
    rng = random.Random(1)
    deals = [random_deal(rng) for _ in range(2600)]
    boards = read(library_bytes(deals))
    assert deals_of(boards) == list(map(pbn_text, deals))
    assert not any(board.tricks for board in boards)
    assert conditions(boards[16]) == (17, "N", "None")


@pytest.mark.parametrize(
    ("digits", "known"),
    [
        ("0" * 20, 0),
        ("*" * 20, 0),
        ("f" * 20, 0),
        ("", 0),
        ("11111111119799a9799a", 10),
        ("00000000009799a9799a", 10),
        ("00000000003133431334", 0),
        ("46000460009700097000", 8),
    ],
)
def test_fillers_in_a_table_are_not_taken_for_tricks(read, digits, known):
    [board] = read(f'{TAG}[DoubleDummyTricks "{digits}"]')
    entries = board.tricks.entries if board.tricks else ()
    assert len([tricks for tricks in entries if tricks is not None]) == known


def test_tables_that_disagree_are_not_used_and_none_is_inherited(read):
    both = TAG + '[DoubleDummyTricks "46443464439799a9799a"]\n'
    both += '[OptimumResultTable "Declarer;Denomination;Result"]\nN NT %d\n\n'
    agreeing, disagreeing, bare = read(both % 4 + both % 5 + TAG)
    assert None not in agreeing.tricks.entries
    assert disagreeing.tricks is None
    assert bare.tricks is None
    copied = TAG + '[DoubleDummyTricks "##46443464439799a9799a"]\n\n'
    others = f'[Deal "{OTHER}"]\n\n[Deal "{OTHER}"]\n[DoubleDummyTricks "#"]'
    assert [board.tricks for board in read(copied + others)[1:]] == [None, None]


@needs_data
def test_the_tables_of_a_real_hand_record_agree_with_the_solver(read):
    text = (DATA / "records" / "CommonGame_2020-02-21.pbn").read_text("latin-1")
    from_rows = read(text.replace("[DoubleDummyTricks", "[Other"))
    from_digits = read(text.replace("[OptimumResultTable", "[Other"))
    assert [board.tricks for board in from_rows] == [board.tricks for board in from_digits]
    assert all(None not in board.tricks.entries for board in from_rows)
    solver = Solver()
    assert all(board.tricks == solver.table(board.deal) for board in from_rows[:6])


@needs_data
def test_every_real_record_is_read_and_whole_plays_give_the_recorded_result():
    checked = 0
    for path in sorted((DATA / "records").rglob("*.*")):
        text, boards = path.read_text("latin-1"), list(read_boards(path))
        assert len(boards) == text.count("\n[Deal ")
        if path.name.startswith("camrose"):
            for board, game in zip(boards, text.split("\n[Deal ")[1:], strict=True):
                if len(board.play) == 52:
                    assert f'[Result "{board.position().tricks_won(board.declarer)}"]' in game
                    checked += 1
    assert checked > 100


@needs_data
def test_dds_lists_give_their_deals_and_conditions():
    boards = list(read_boards(DATA / "solved" / "list1000.txt"))
    assert len(boards) == 1000
    assert [conditions(board) for board in boards[:2]] == [(1, "N", "None"), (2, "E", "NS")]


def test_dds_numbers_its_vulnerabilities_in_its_own_order(read):
    lines = "".join(f'PBN {3 - n} {n} 0 0 "{DEAL}" \nPAR2 "-110" "2S-EW"\n' for n in range(4))
    assert [conditions(board)[1:] for board in read("NUMBER 4\n" + lines)] == [
        ("W", "None"), ("S", "All"), ("E", "NS"), ("N", "EW"),
    ]  # fmt: skip


def test_a_lone_deal_tag_takes_its_conditions_from_its_number_or_place(read):
    boards = read(f'{TAG}\n{TAG}\n[Board "7"]\n{TAG}\n[Board "Extra"]\n[Dealer "n"]\n{TAG}')
    assert list(map(conditions, boards)) == [
        (1, "N", "None"), (2, "E", "NS"), (7, "S", "All"), (4, "N", "All"),
    ]  # fmt: skip


def test_values_are_inherited(read):
    boards = read(f'[Board "9"][Vulnerable "##Both"]{TAG}\n[Board "#"]\n[Deal "#"]\n')
    assert list(map(conditions, boards)) == [(9, "N", "All")] * 2
    assert deals_of(boards) == [DEAL] * 2


def test_comments_escapes_and_headings_hide_nothing_and_add_nothing(read):
    [board] = read(
        f'A title\n% PBN 2.1\n[Event "Only a heading"]\n\n{{\n\n[Deal "{OTHER}"]\n}}\n'
        f'[Event "a {{ ; \\"]\\" b"] ; [Dealer "S"] {{\n%[Dealer "E"]\n[North "Al "Ace" Lee"]\n'
        f'[Site "C:\\"]\n{{comment}}\n[ Dealer\n"W" ]\n{TAG}[Dealer "N"]\n[Contract "?"]\n'
    )
    assert (str(board.deal), board.dealer, board.contract) == (DEAL, Seat.WEST, None)


def test_boards_with_no_empty_line_between_them_are_all_read(read):
    boards = read(f'[Board "3"]\n{TAG}[Board "4"]\n[Deal "{OTHER}"]\n')
    assert [(board.number, str(board.deal)) for board in boards] == [(3, DEAL), (4, OTHER)]


@pytest.mark.parametrize(
    "section",
    [
        '[Play "S"]\nS6 SJ SQ SA\nD8 DA D2 D3\n- C2 - -\n*',
        '[Play "s"]\ns6! =1= sj $4 {a\n\nword} sq?? sa d8 da d2 d3 ; c4\n- c2 + -',
        '[Play "W"]\nSJ SQ SA S6\nDA D2 D3 D8\nC2\n[Note "1:lead"]',
    ],
)
def test_play_is_put_in_the_order_played(read, caplog, section):
    [board] = read(PLAYED + section)
    assert play_of(board) == "S6 SJ SQ SA D3 D8 DA D2 C2"
    assert not caplog.text


@pytest.mark.parametrize(
    ("rows", "kept", "cause"),
    [
        ("S6 H4 SQ SA", "S6", "line 5: trick 1: H4 is a revoke"),
        ("S6 ^R H4 SQ SA", "S6", "line 5: trick 1 has a revoke"),
        ("S6 SJ SQ SA\nD8 DA D2 D7", "S6 SJ SQ SA", "line 6: trick 2: East is to play, but D7"),
        ("S6 - SQ SA", "S6", "line 5: trick 1: West's card is not given"),
        ("S6 SZ", "S6", "line 5: 'SZ' is not a card"),
    ],
)
def test_faulty_play_is_kept_up_to_the_fault_with_a_warning(read, caplog, rows, kept, cause):
    text = f'{PLAYED}[Play "S"]\n{rows}'
    assert read(text, detail=Detail.DEAL)[0].play == ()
    assert not caplog.text
    assert play_of(read(text)[0]) == kept
    assert cause in caplog.text


@pytest.mark.parametrize("action", ["printall", "printoneline", "printcompact", "printpbn"])
def test_dealers_own_output_is_read_past_its_statistics(read, debian_dealer, action):
    script = (
        "produce 20 condition spades(east) > 7 action %s, "
        'frequency "hcp" (hcp(north), 0, 9), average "east" spades(east)'
    )
    expected = one_line_deals(debian_dealer("-s", 1, script=script % "printoneline"))
    boards = read(debian_dealer("-s", 1, script=script % action))
    assert deals_of(boards) == list(map(pbn_text, expected))


@pytest.mark.parametrize(
    ("command", "action"),
    [
        (["dealer"], "printall"),
        (["dealer"], "printoneline(hcp(north))"),
        (["dealer"], "printcompact(hcp(north))"),
        (["dealer"], 'csvrpt("a", deal, hcp(north))'),
        (["dealer"], "printpbn"),
        (["dealer"], "printall, printcompact, printoneline, printew"),
        (["deal", "-"], "printall"),
        (["deal", "-", "-o", "-"], "printall"),
    ],
)
def test_what_redouble_writes_reads_back_even_with_very_long_suits(read, redouble, command, action):
    rng = random.Random(5)
    deals = [random_deal(rng) for _ in range(6)]
    for seat in range(4):
        hands = ["AKQJT987654.32..", "3.AKQJT987654..2", "2..AKQJT9876543.", "..2.AKQJT9876543"]
        deals.append([hand.split(".") for hand in hands[seat:] + hands[:seat]])
    for deal in deals:
        out = redouble(*command, script=f"{predeal_text(deal)} produce 1 action {action}").out
        assert deals_of(read(out)) == [pbn_text(deal)]


def test_diagrams_keep_their_numbers_and_conditions(read, redouble):
    arguments = ["deal", "-n", 17, "--seed", 1, "-e", "dealer west hcp(north) > 5"]
    assert read(redouble(*arguments).out) == read(redouble(*arguments, "-o", "-").out)


def test_a_deal_that_is_listed_twice_counts_twice(read):
    assert deals_of(read(f"{DEAL}\n{DEAL}\n")) == [DEAL] * 2


@pytest.mark.parametrize("text", [f"{TAG}\n{TAG}", f"{DEAL}\n{DEAL}", "\n".join(LABELLED * 2)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(read, text, encoding, newline):
    saved = f"Café pairs, 1.2.2024\n\n{text.replace('T', '10').lower()}\x1a".replace("\n", newline)
    assert deals_of(read(saved.encode(encoding))) == [DEAL] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no deals"),
        ("Just words.\n", "has no deals"),
        (f"{DEAL}\n{DEAL.replace('Q73', 'A73')}", "line 2: the card SA is dealt twice"),
        (f"{DEAL}\n\n{DEAL[:-1]}", "line 3: the hands are uneven"),
        (f"{DEAL}\nN:Q7", "line 2: a deal is four hands"),
        (f"{DEAL}\n{DEAL[2:40]}", "line 2: a deal is four hands"),
        (f"{DEAL}\n{DEAL.replace('.', ',')}", "line 2: North's hand .* is not four suits"),
        (f"{DEAL}\n{TAG}", "line 2: here is a PBN tag"),
        (f"{TAG}\n{DEAL}", "line 3: .* outside a Deal tag"),
        (f"{TAG}\n{TAG[3:]}", "line 3: .* outside a Deal tag"),
        (f"{TAG}\n{TAG[:-5]}", "line 3: the file ends inside the tag"),
        (f'[Dealer "S"]\n\n{TAG}', "line 1: .* has no deal"),
        (f'{TAG}\n[Board "2"]\n[Deal "?"]', "line 3: .* has no deal"),
        (f'{TAG}[Vulnerable "some"]', "line 2: 'some' is not a vulnerability"),
        ("\n".join(LABELLED[:3]), "line 1: .* no hand for West"),
        ("\n".join(LABELLED[:3] + LABELLED), "line 4: North has a second hand"),
        ("   1.\nA K   Q\n2   3\n4   5\n6   7", "line 2: .* not one suit of four hands"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"boards,? {message}"):
        read(content)


@pytest.mark.parametrize("detail", [Detail.PLAY, Detail.ALL])
def test_a_contract_that_cannot_be_read_is_left_out(read, caplog, detail):
    [board] = read(f'{TAG}[Contract "8S"]', detail=detail)
    assert (board.contract, board.tags) == (None, {"Contract": "8S"})
    assert "boards, line 2: '8S' is not a contract" in caplog.text


def test_damaged_libraries_and_missing_files(read, tmp_path):
    record = library_bytes([random_deal(random.Random(1))])
    with pytest.raises(InputError, match="record 1 is cut short"):
        read(record + record[:9])
    with pytest.raises(InputError, match="record 1 has uneven hands"):
        read(record + bytes(26))
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        list(read_boards(tmp_path / "absent"))


@pytest.mark.parametrize("board", [f"{TAG}\n", f"{DEAL}\n"])
def test_standard_input_is_read_only_as_far_as_is_needed(monkeypatch, board):
    stream = io.BytesIO(board.encode() * 10_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert deals_of(islice(read_boards("-"), 3)) == [DEAL] * 3
    assert stream.tell() < 100_000


SAMPLES = [
    as_digits(random_deal(random.Random(1)), {(d, s): 6 for d in "NESW" for s in "SHDCN"}),
    f'{PLAYED}[Play "S"]\nS6 SJ SQ SA\n[OptimumResultTable "Declarer;Denomination;Result"]\nN S 6',
    "\n".join(LABELLED),
    f'PBN 0 0 0 0 "{DEAL}"\n{DEAL[2:]}:{"7" * 20}',
    "   1.\nA K  Q J  T 9  8 7\n-  -  -  -\n-  -  -  -\n2  3  4  5\n",
    library_bytes([random_deal(random.Random(1))] * 2),
]


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.integers(0, 200), st.integers(0, 9), st.binary(max_size=6))
def test_damage_gives_boards_or_an_input_error(tmp_path_factory, sample, start, cut, patch):
    data = sample.encode() if isinstance(sample, str) else sample
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data[:start] + patch + data[start + cut :])
    try:
        outcome = list(read_boards(path))
    except InputError as error:
        outcome = str(error).startswith(str(path))
    assert outcome
