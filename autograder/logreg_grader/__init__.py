"""Staff only: builds the assignment and grades it. The sandbox imports this file, so keep it empty."""
