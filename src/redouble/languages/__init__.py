"""Script languages, each a front end to the same conditions."""
