"""The tree of files that users see: their uploads, their jobs' outputs, and public datasets."""
