"""The searches behind the checker: for auctions that fit a pattern, and hands that fit a rule."""
