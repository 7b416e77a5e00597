"""Overrules the book where another call scores better on deals that fit the auction."""
