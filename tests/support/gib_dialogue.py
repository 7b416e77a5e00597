"""Deals to give `redouble gib`, and readers of what it says."""

import re

# South has twelve top tricks in 7NT, and a two-way finesse in spades for the last.
NORTH, EAST = "KT2.432.5432.432", "8765.8765.876.65"
SOUTH, WEST = "AJ3.AKQ.AKQ.AKQJ", "Q94.JT9.JT9.T987"
RECORD = f"{NORTH}\n{EAST}\n{SOUTH}\n{WEST}\ns\n-\n"
OWN = f"{SOUTH}\ns\n-\n"
GRAND = "7n p p p\n"
# South is then on lead, with three spades left in each hand but East's.
TEN_TRICKS = """\
hj h2 h5 ha\nhk h9 h3 h6\nhq ht h4 h7\nda d9 d2 d6\ndk dt d3 d7\ndq dj d4 d8
ca c7 c2 c5\nck c8 c3 c6\ncq c9 c4 h8\ncj ct d5 s5\n"""
ENDING = RECORD + GRAND + TEN_TRICKS
FINESSED = ENDING + "s3 s4 st s6\n"
# Opposite a limit raise, it is close to a game.
CLOSE_CALL = "AQ875.K4.KJ6.952\ns\n-\n1s p 3s p\n"
GRAND_MADE = "Result: 7N by South, 13 tricks, made; N/S +1520"
GRAND_DOWN_TWO = "Result: 7N by South, 11 tricks, down 2; N/S -100"
GRAND_DOWN_THREE = "Result: 7N by South, 10 tricks, down 3; N/S -150"
CARD = r"[SHDC][2-9TJQKA]"


def said(result):
    return re.findall(r"^(?:I |Result|Double dummy:).*", result.out, re.MULTILINE)


def turns(result):
    """Each prompt for a call or card, with its answer."""
    return re.findall(r"for (\w: \S*)", result.out)
