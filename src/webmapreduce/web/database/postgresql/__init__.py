"""A Django backend for PostgreSQL that keeps SQLite's promises."""
