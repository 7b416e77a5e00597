"""The one reading of an auction: how likely it makes each hand, and deals drawn by that."""
