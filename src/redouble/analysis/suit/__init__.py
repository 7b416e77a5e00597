"""Suit combinations: the best lines in one suit, their exact chances, and their words."""
