"""From uploaded files to the few statements that a question needs. Nothing here runs student code."""
