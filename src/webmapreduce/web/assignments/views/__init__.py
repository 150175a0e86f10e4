"""An assignment's pages."""
