"""The Blue Chip protocol, version 18, by which bridge programs play each other over TCP.

The robot can be a `client` at another program's table, or manage the `table` itself. Both exchange
`messages` over a `connection`.
"""
