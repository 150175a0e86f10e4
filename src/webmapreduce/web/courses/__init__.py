"""Courses: their people, datasets and shared configurations, and the live lab page."""
