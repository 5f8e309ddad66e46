"""Calling a student's function, here or in another process, and reporting what it did as plain data."""
