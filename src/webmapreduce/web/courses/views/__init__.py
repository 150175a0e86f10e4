"""A course's pages."""
