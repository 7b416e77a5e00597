"""Draws the deals that meet a condition, each as likely as any other.

`plan/` finds a fast way to draw them, `sources` cuts that into jobs, and a `run` takes the matches
in order. A bare condition comes in by `stream.matching_batches`, and a script by
`languages.dealer.running.plan_run`. docs/internals/generator-design.md has the method.
"""
