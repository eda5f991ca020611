"""`asctwin test`: runs an operator over types and shapes, and compares it with a reference."""
