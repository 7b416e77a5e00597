"""Tells a line in a player's words, from its playouts."""
