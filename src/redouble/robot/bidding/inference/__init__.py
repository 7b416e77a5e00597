"""What an auction shows: in words, as a condition on the deal, and about the hidden hands."""

from redouble.robot.bidding.inference.conditions import inferences as inferences
