"""A player's questions: which lead, which contract, and where the play went wrong."""
