"""One folder for each language, and building a program in any of them."""
