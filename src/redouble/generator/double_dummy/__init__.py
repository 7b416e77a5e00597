"""Conditions with double-dummy terms, whose deals wait for the solver."""
