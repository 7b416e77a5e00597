"""One function for each thing that a user does. Every front end calls these.

A module's `__all__` has only the names from lower layers that it passes on to the front ends.
"""
