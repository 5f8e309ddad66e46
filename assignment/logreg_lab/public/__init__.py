"""The public Otter tests, one file for each question."""
