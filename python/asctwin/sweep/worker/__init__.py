"""The process in which an operator is loaded, and single cases are run and compared."""
