"""Files as users see them: finding them, reading them as text, storing and paging them."""
