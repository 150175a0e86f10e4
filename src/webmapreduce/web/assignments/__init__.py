"""Assignments: their inputs, checking and handing in, and grades."""
