"""A stand-in for the program GIB, with its switches, its dialogue and its output.

`session` obeys each argument line, which `switches` parses, in one of three modes: `dialogue` bids
and plays, between the user's `answers` and the `robots`; `double_dummy` solves problems; `auctions`
describes calls. All of them read from a `console`, and share the notation in `display`.
"""
