"""The site: Django apps, the HTTP API and the worker. Views and the API call the same functions."""
