"""A Django backend for SQLite whose writers queue."""
