"""What an auction shows: in words, as a condition on the deal, and about the hidden hands."""
