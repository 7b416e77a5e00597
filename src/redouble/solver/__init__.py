"""Double-dummy play and par."""
