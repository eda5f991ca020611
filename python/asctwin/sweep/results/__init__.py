"""What the sweep has found, and the forms in which it is told."""
