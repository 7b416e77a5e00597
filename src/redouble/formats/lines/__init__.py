"""Dealer's and Deal's layouts, which give a deal in a line or a few."""
