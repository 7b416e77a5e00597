"""A review of played boards, as text, JSON or HTML."""
