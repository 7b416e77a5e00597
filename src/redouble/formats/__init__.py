"""Deals as text and as files."""
