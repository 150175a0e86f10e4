"""Worked examples, and the sample datasets that they read."""
