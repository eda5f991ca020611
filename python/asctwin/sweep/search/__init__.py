"""The search for cases that take new paths, and what is made of those that fail."""
