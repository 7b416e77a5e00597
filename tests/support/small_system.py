"""A small system whose calls the tests can also work out for themselves."""

RULES = """\
system 1
define flat = shape(any 4333 + any 4432 + any 5332)
opening
  7NT "every honour" hcp == 37
  2C game artificial "strong" hcp >= 22
  1NT "15-17, balanced" hcp >= 15 and hcp <= 17 and flat
  1S "five spades" hcp >= 12 and S >= 5
  1H "five hearts" hcp >= 12 and H >= 5
  1C "no major" hcp >= 12
  1D "never reached" hcp >= 13 and D >= 6
  2S "weak, sound" vulnerable and hcp >= 8 and S == 6
  2S "weak" not vulnerable and hcp >= 5 and S == 6
  3S assumed "seven spades" S >= 7
after 1NT
  2C forcing artificial "Stayman" hcp >= 8 and (S == 4 or H == 4)
  3NT "enough for game" hcp + least(partner, hcp) >= 25
  3NT "a long minor" hcp >= 8 and (C >= 6 or D >= 6)
after 1NT 2C
  2H "four hearts" H >= 4
  2S "four spades" S >= 4
  2D artificial "no major"
after 1M
  4M "game" M >= 3 and hcp + least(partner, hcp) >= 25
  2M "a raise" M >= 3 and hcp >= 6
  1NT "points for each spade" hcp / S >= 4
general after ...
  X "takeout" not ours and last_level == 1 and hcp >= 14
"""
# The same calls, but its 1NT is weak.
WEAK_NOTRUMP = RULES.replace("15-17", "12-14").replace(">= 15 and hcp <= 17", ">= 12 and hcp <= 14")


def opening(hand, *, vulnerable=False):
    """The opening bid under RULES."""
    if hand.hcp >= 22:
        return "7NT" if hand.hcp == 37 else "2C"
    if 15 <= hand.hcp <= 17 and hand.pattern in ((4, 3, 3, 3), (4, 4, 3, 2), (5, 3, 3, 2)):
        return "1NT"
    if hand.hcp >= 12:
        return "1S" if len(hand.spades) >= 5 else "1H" if len(hand.hearts) >= 5 else "1C"
    return "2S" if len(hand.spades) == 6 and hand.hcp >= (8 if vulnerable else 5) else "P"


def saved(folder, text=RULES, name="small.rules"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name
