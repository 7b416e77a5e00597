"""Expressions over a deal, and what can be known of them before dealing."""
