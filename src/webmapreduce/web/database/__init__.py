"""The site's database: SQLite or PostgreSQL. On both, each transaction and each write runs alone."""
