"""Text in a script that is not closed on its line."""

import pytest

from redouble.languages.dealer.parser import parse_script
from redouble.languages.source import ScriptError, ScriptText


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        'title "Weak twos\nproduce 7\nhcp(north) > 5\naction printoneline',
        'TITLE “Weak twos  \nproduce 7\naction average "points" hcp(north)',
        'title "Weak twos\nproduce 7\n# The card is 3.5" long"\n',
        'title "Weak twos\nproduce 7 # 3.5"\n',
        'title\n"Weak twos\nproduce 7\naction printes "two\nlines"',
        'produce 7\ntitle "Weak twos',
    ],
)
def test_an_open_title_ends_with_its_line(text, newline):
    script = parse_script(source := ScriptText("s", text.replace("\n", newline)))
    assert (script.title, script.produce) == ("Weak twos", 7)
    (complaint,) = source.complaints
    assert "ends with its line" in complaint.message
    assert source.quote(complaint.places[0][1])[1:] == "Weak twos"


def test_open_labels_end_with_their_lines(redouble):
    script = 'produce 1 action average "cards\n13, average "suits\n4, average "seats" 4'
    result = redouble("dealer", "-v", script=script)
    assert result.out.splitlines() == ["cards: 13", "suits: 4", "seats: 4"]
    assert result.err.count("ends with its line") == 2


def test_text_still_runs_over_lines_as_in_dealer(redouble):
    result = redouble("dealer", "-v", script='produce 1 action printes("a\nb", \\n)')
    assert (result.out, "warning" in result.err) == ("a\nb\n", False)


def test_a_title_that_is_closed_on_a_later_line_runs_on():
    script = parse_script(source := ScriptText("s", 'title "Weak\ntwos"\nproduce 7'))
    assert (script.title, script.produce, source.warnings) == ("Weak\ntwos", 7, [])


def test_a_slip_after_an_open_title_is_the_one_reported():
    with pytest.raises(ScriptError, match=r"s:2:5: .*nort"):
        parse_script(ScriptText("s", 'title "Weak twos\nhcp(nort) > 5\naction average "a" 1'))
