"""One function for each thing that a user does. Every front end calls these."""
