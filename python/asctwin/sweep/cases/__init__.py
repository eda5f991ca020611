"""What a case is, how case files spell it, and the sizes that are worth a try."""
