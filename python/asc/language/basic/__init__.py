"""The table of the basic API."""
