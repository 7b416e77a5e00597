"""The vocabulary of the game. Standard library only."""
