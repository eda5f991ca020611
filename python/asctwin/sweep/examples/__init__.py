"""The valid cases that a project carries, from which the search starts."""
