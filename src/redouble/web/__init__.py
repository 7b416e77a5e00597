"""The web app: a JSON API over the toolkit, and the pages that use it."""
