"""The administrator's pages: running jobs, users and their quotas, registration keys, public datasets, courses."""
