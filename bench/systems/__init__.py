"""The systems that run a job: wmr, and its peers."""
