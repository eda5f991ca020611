"""Types, values, and the constructs of the language."""
