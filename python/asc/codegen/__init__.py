"""Runs a kernel's syntax tree. Python values fold as it goes, and run-time values leave statements with the builder."""
