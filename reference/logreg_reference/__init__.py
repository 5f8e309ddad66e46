"""Staff only: the solution, the answer key, and the catalogue of mistakes and right styles."""
