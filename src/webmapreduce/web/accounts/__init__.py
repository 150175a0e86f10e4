"""Who may use the site: users, their links, keys and tokens."""
