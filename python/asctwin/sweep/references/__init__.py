"""The functions that say what an operator should compute."""
