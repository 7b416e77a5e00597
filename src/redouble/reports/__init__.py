"""Results as text, JSON and charts, for any front end."""
