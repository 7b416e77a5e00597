"""GIB's libraries, hand records and double-dummy problems."""
